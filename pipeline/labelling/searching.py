"""Searching looks through recordings for throws. It only reads the project, and `suggesting` stores what it finds.

The code that sees and hears is imported where it is used, since loading it would slow every start.
"""

import json
import time
from collections.abc import Collection, Generator, Sequence
from concurrent.futures import CancelledError, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline.catch.attempts import Attempt, BallMark, Recording, by_recording
from pipeline.catch.throws import Confirmed, Hints, Throw
from pipeline.errors import FileError, describe
from pipeline.files import digest
from pipeline.labelling.suggesting import Found, Suggested, is_marked, is_one_throw
from pipeline.media.index import Source
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.searches import Searched, Sought
from pipeline.store.sightings import SAME_THROW_S, Sighted, place_in
from pipeline.threads import in_threads

_DELIVER_EVERY_S = 1.0  # the window lists its attempts afresh at each delivery
_REPORT_EVERY_S = 0.25
_FOLLOWED_S = 2.0
"""Following one marked throw takes about as long as searching so much of a recording."""
_FEWEST_TO_LEARN_FROM = 3
"""Fewer confirmed throws than this say too little about the others to be worth minutes of searching."""


@dataclass(frozen=True)
class Request:
    """A request says what to look for, and where."""

    recordings: Collection[str] | None = None
    """These are ids, and None stands for all."""
    sought: Sought = Sought.THROW
    again: bool = False
    """If this is set, a recording is searched even if nothing has changed since its last search."""


@dataclass
class PassedOver:
    """This says which of the requested recordings were not searched."""

    searched_before: int = 0
    problems: list[str] = field(default_factory=list)
    """There is a line for each recording that could not be read."""


@dataclass(frozen=True)
class Search:
    """A search looks through one recording. It holds all that it needs, so any thread can run it."""

    recording: Recording
    source: Source
    searched: Searched
    hints: Hints
    is_one_throw: bool

    @classmethod
    def of(cls, project: Project, recording: Recording, attempts: Sequence[Attempt], sought: Sought) -> "Search":
        """`attempts` are all that the recording has."""
        confirmed = (Confirmed(frame, project.sightings.ball_place(each)) for frame, each in _marked(attempts))
        hints = Hints(
            thrown=next((attempt.thrown for attempt in attempts if attempt.thrown), None),
            receiver_area=project.receiver_areas.of(recording.id),
            confirmed=tuple(confirmed),
        )
        source, searched = project.recordings.source(recording.id), _as_now(project, recording, attempts, sought)
        return cls(recording, source, searched, hints, is_one_throw(recording, attempts))

    @property
    def frames(self) -> float:
        return self.recording.frames

    @property
    def doing(self) -> str:
        return f"Finding {self.searched.sought}s in {self.recording.name}"

    def run(self, progress: Progress) -> Suggested:
        throws = self._contacts() if self.searched.sought is Sought.CONTACT else self._throws(progress)
        return Suggested([Found(self.searched, throws)])

    def _throws(self, progress: Progress) -> list[Throw]:
        from pipeline.catch.throw_search import every_throw, lone_throw

        if not self.is_one_throw:
            return every_throw(self.source, self.recording.size, self.hints, progress)
        throw = lone_throw(self.source, self.recording.size, self.hints, progress)
        return [throw] if throw else []

    def _contacts(self) -> list[Throw]:
        from pipeline.catch.contacts import every_contact, first_touch

        source, size = self.source, self.recording.size
        frames = [first_touch(source, size, self.hints.thrown)] if self.is_one_throw else every_contact(source, size)
        return [Throw(frame, strength=0) for frame in frames]


@dataclass(frozen=True)
class Following:
    """Following finds the ball and the athlete of an attempt whose key frame a person has marked."""

    recording: Recording
    source: Source
    attempt: Attempt
    key_frame: int

    @property
    def frames(self) -> float:
        return self.recording.frames_in(_FOLLOWED_S)

    @property
    def doing(self) -> str:
        return f"Following the ball in {self.recording.name}"

    def run(self, _: Progress) -> Suggested:
        return Suggested(sighted=[Sighted.of(self.attempt, self._throw())])

    def _throw(self) -> Throw:
        """It is always a throw at the key frame. A ball that was pointed out decides which flight leads there."""
        from pipeline.catch.sighting import throw_at

        if ball := self.attempt.ball:
            throw = follow_ball(self.source, self.recording.size, ball)
            if throw.frame == self.key_frame:
                return throw
            if throw.flights and abs(throw.frame - self.key_frame) <= self.recording.frames_in(SAME_THROW_S):
                return replace(throw, frame=self.key_frame, place=place_in(throw.flights, self.key_frame))
        return replace(throw_at(self.source, self.recording.size, self.key_frame), frame=self.key_frame)


def follow_ball(source: Source, size: tuple[int, int], ball: BallMark, _: Progress | None = None) -> Throw:
    """Return the throw of the ball that a person pointed out. It takes about a second."""
    from pipeline.catch.sighting import throw_through

    return throw_through(source, size, ball.frame, ball.place)


def search(root: Path, request: Request, progress: Progress) -> PassedOver:
    """Deliver `Suggested`s: first for the recordings that are due, then for marked attempts that have no tracks."""
    passed_over = PassedOver()
    with Project(root, writable=False) as project:
        looks = _plan(project, request, passed_over)
    waiting, delivered_s = Suggested(), 0.0
    with closing(_results(looks, passed_over.problems, progress)) as results:
        for result in results:
            waiting = Suggested(waiting.found + result.found, waiting.sighted + result.sighted)
            if waiting and time.monotonic() - delivered_s > _DELIVER_EVERY_S:
                progress.deliver(waiting)
                waiting, delivered_s = Suggested(), time.monotonic()
    if waiting:
        progress.deliver(waiting)
    passed_over.problems = list(dict.fromkeys(passed_over.problems))
    return passed_over


def can_learn_more(project: Project, recording_id: str, attempts: Sequence[Attempt]) -> bool:
    """Say whether enough key frames were confirmed since a recording's last search to improve its other suggestions.

    It takes twice as many each time, so that a practice of a hundred throws is searched only a few times.
    """
    last = project.searches.by_recording.get(recording_id)
    if last is None or last.sought is not Sought.THROW or not any(map(project.suggestions.pending, attempts)):
        return False
    return len(_marked(attempts)) >= max(2 * last.confirmed, _FEWEST_TO_LEARN_FROM)


def _marked(attempts: Sequence[Attempt]) -> list[tuple[int, Attempt]]:
    """Return those that have a key frame, each after it, in order of time."""
    marked = [(attempt.key_frame, attempt) for attempt in attempts if attempt.key_frame is not None]
    return sorted(marked, key=lambda pair: (pair[0], pair[1].id))


def _as_now(project: Project, recording: Recording, attempts: Sequence[Attempt], sought: Sought) -> Searched:
    """Return what would be remembered of a search that began now."""
    marks = [(frame, attempt.ball) for frame, attempt in _marked(attempts)]
    hints = digest(json.dumps([project.receiver_areas.of(recording.id), marks]))
    return Searched(recording.id, sought, hints, len(marks))


def _is_due(project: Project, recording: Recording, attempts: Sequence[Attempt], sought: Sought) -> bool:
    last = project.searches.by_recording.get(recording.id)
    if last and last.sought is Sought.CONTACT:
        return False  # someone chose contacts for this recording, which the default must not undo
    return last != _as_now(project, recording, attempts, sought)


def _lacks_tracks(project: Project, attempt: Attempt) -> bool:
    sighting = project.sightings.standing(attempt)
    return sighting is None or sighting.frame != attempt.key_frame


def _plan(project: Project, request: Request, passed_over: PassedOver) -> list[Search | Following]:
    attempts_in = by_recording(project.attempts.by_id.values())
    wanted = project.recordings.by_id if request.recordings is None else set(request.recordings)
    searches: list[Search] = []
    followings: list[Following] = []
    for recording in (each for each in project.recordings.by_id.values() if each.id in wanted):
        attempts = attempts_in[recording.id]
        try:
            if not is_marked(recording, attempts):
                if request.again or _is_due(project, recording, attempts, request.sought):
                    searches.append(Search.of(project, recording, attempts, request.sought))
                else:
                    passed_over.searched_before += 1
            if request.sought is Sought.THROW:
                followings += [
                    Following(recording, project.recordings.source(recording.id), attempt, frame)
                    for frame, attempt in _marked(attempts)
                    if _lacks_tracks(project, attempt)
                ]
        except (FileError, OSError) as error:
            passed_over.problems.append(describe(error))
    return [*searches, *followings]


class _Gauge(Progress):
    """A gauge holds the progress of a look in another thread, for the job's own thread to report."""

    def __init__(self, look: Search | Following) -> None:
        self.look = look
        self.fraction = 0.0
        self.is_abandoned = False

    def report(self, fraction: float, text: str) -> None:
        if self.is_abandoned:  # or Ctrl+C would wait for the end of a long recording
            raise CancelledError
        self.fraction = fraction


def _results(looks: Sequence[Search | Following], problems: list[str], progress: Progress) -> Generator[Suggested]:
    """Run the looks side by side, and yield their results in order. While one takes long, empty results are yielded."""
    gauges = [_Gauge(look) for look in looks]
    all_frames, done_frames = sum(look.frames for look in looks), 0.0
    running = in_threads(lambda gauge: gauge.look.run(gauge), gauges, Progress(), "")
    try:
        for number, (gauge, future) in enumerate(running, start=1):
            while True:
                fraction = (done_frames + gauge.fraction * gauge.look.frames) / all_frames
                progress.report(fraction, f"{gauge.look.doing}, {number} of {len(looks)}")
                if wait([future], _REPORT_EVERY_S).done:
                    break
                yield Suggested()
            done_frames += gauge.look.frames
            try:
                yield future.result()
            except FileError as error:
                problems.append(str(error))
    finally:
        for gauge in gauges:
            gauge.is_abandoned = True
