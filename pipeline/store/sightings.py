"""A sighting is what the picture shows of an attempt's throw. It is kept apart from people's labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pipeline.catch.attempts import Attempt, BallMark
from pipeline.catch.throws import Fate, Throw
from pipeline.store.attempt_fields import ball_from_json, ball_to_json
from pipeline.store.database import Database
from pipeline.store.mirror import Mirror
from pipeline.store.recordings import Recordings
from pipeline.store.suggestions import Suggestions
from pipeline.store.tracks import StoredTrack, Subject, Tracks
from pipeline.vision.tracks import Point, Track

SAME_THROW_S = 0.5
"""Key frames this close are about one throw. No receiver takes two balls in less."""
_COLUMNS = ("attempt", "recording", "frame", "ball_x", "ball_y", "fate", "quadrant", "movements", "through")
_FATES = {fate.value: fate for fate in Fate}


@dataclass(frozen=True, slots=True)
class Sighting:
    """A sighting holds the facts of a `Throw`. Its tracks are stored with all others."""

    attempt: str
    recording: str
    frame: int
    place: Point | None
    fate: Fate
    quadrant: str
    movements: tuple[str, ...]
    through: BallMark | None = None
    """The attempt had this mark when its ball was followed."""


@dataclass(frozen=True, eq=False)
class Sighted:
    """This is a sighting together with its tracks."""

    sighting: Sighting
    flights: tuple[Track, ...] = ()
    athlete: Track | None = None

    @classmethod
    def of(cls, attempt: Attempt, throw: Throw) -> "Sighted":
        place = throw.place and Point(float(throw.place.x), float(throw.place.y))
        facts = int(throw.frame), place, throw.fate, throw.quadrant, throw.movements
        return cls(Sighting(attempt.id, attempt.recording, *facts, attempt.ball), throw.flights, throw.athlete)

    @property
    def tracks(self) -> list[StoredTrack]:
        followed = [(Subject.BALL, flight) for flight in self.flights]
        if self.athlete:
            followed.append((Subject.PERSON, self.athlete))
        recording, attempt = self.sighting.recording, self.sighting.attempt
        return [StoredTrack(recording, subject, track, attempt) for subject, track in followed]


def place_in(flights: Sequence[Track], frame: int) -> Point | None:
    """Return where the ball is in a frame, if one of its flights covers that frame."""
    return next((flight.box_at(frame).centre for flight in flights if frame in flight.span), None)


class Sightings:
    """This store holds a sighting for each attempt that has been looked at, and says whether it still stands."""

    def __init__(self, database: Database, recordings: Recordings, suggestions: Suggestions, tracks: Tracks) -> None:
        self._database, self._recordings, self._suggestions, self._tracks = database, recordings, suggestions, tracks
        self._mirror = Mirror(database, self._read)

    @property
    def by_attempt(self) -> dict[str, Sighting]:
        return self._mirror.by_key

    def _read(self) -> dict[str, Sighting]:
        rows = self._database.rows(f"SELECT {', '.join(_COLUMNS)} FROM sightings")
        return {
            attempt: Sighting(
                attempt,
                recording,
                frame,
                place=None if x is None else Point(x, y),
                fate=_FATES[fate],
                quadrant=quadrant,
                movements=tuple(movements.split("+")) if movements else (),
                through=ball_from_json(through),
            )
            for attempt, recording, frame, x, y, fate, quadrant, movements, through in rows
        }

    def put(self, sighted: Sequence[Sighted]) -> None:
        """Store each in place of whatever its attempt had."""
        sightings = {each.sighting.attempt: each.sighting for each in sighted}
        with self._database.transaction():
            self.remove(sightings)
            self._database.insert_rows("sightings", _COLUMNS, map(_row, sightings.values()))
            self._tracks.add(track for each in sighted for track in each.tracks)
            self.by_attempt.update(sightings)

    def remove(self, attempt_ids: Collection[str]) -> None:
        with self._database.transaction():
            self._database.delete("sightings", "attempt", attempt_ids)
            self._tracks.remove_of(attempt_ids)
            for id_ in attempt_ids:
                self.by_attempt.pop(id_, None)

    def with_tracks(self, sighting: Sighting) -> Sighted:
        stored = self._tracks.of_attempt(sighting.attempt)
        flights = tuple(each.track for each in stored if each.subject is Subject.BALL)
        athlete = next((each.track for each in stored if each.subject is Subject.PERSON), None)
        return Sighted(sighting, flights, athlete)

    def standing(self, attempt: Attempt) -> Sighting | None:
        """Return its sighting, unless its key frame has since gone to another throw or another ball was pointed out."""
        sighting = self.by_attempt.get(attempt.id)
        if sighting is None or sighting.through != attempt.ball:
            return None
        frame = self._suggestions.frame(attempt)
        if frame == sighting.frame:
            return sighting
        recording = self._recordings.by_id[attempt.recording]
        is_near = frame is not None and abs(frame - sighting.frame) <= recording.frames_in(SAME_THROW_S)
        return sighting if is_near else None

    def ball_place(self, attempt: Attempt) -> Point | None:
        """Return where the ball is at the key frame, marked or else suggested. A person's word comes first."""
        frame = self._suggestions.frame(attempt)
        if attempt.ball and attempt.ball.frame == frame:
            return attempt.ball.place
        if frame is None or (sighting := self.standing(attempt)) is None:
            return None
        return sighting.place if sighting.frame == frame else place_in(self.with_tracks(sighting).flights, frame)

    def quadrant(self, attempt: Attempt) -> str:
        """Return where the ball arrived: as a person says, else as the rig aimed it, else as the picture shows."""
        return attempt.quadrant or self.own_quadrant(attempt)

    def own_quadrant(self, attempt: Attempt) -> str:
        """Return the quadrant that it has without a person's word."""
        if attempt.thrown:
            return attempt.thrown.quadrant
        sighting = self.standing(attempt)
        return sighting.quadrant if sighting else ""


def _row(sighting: Sighting) -> tuple[object, ...]:
    return (
        sighting.attempt,
        sighting.recording,
        sighting.frame,
        *(sighting.place or (None, None)),
        sighting.fate.value,
        sighting.quadrant,
        "+".join(sighting.movements),
        ball_to_json(sighting.through),
    )
