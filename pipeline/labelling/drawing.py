"""What was seen of an attempt's throw becomes overlays here, for views and exports alike."""

import numpy as np

from pipeline.catch.attempts import Attempt, Recording
from pipeline.media.overlays import Area, Figure, Flight, Framing, Overlay, Ring
from pipeline.store.project import Project
from pipeline.vision.tracks import Point, Track

_LINGERS_S = 1.0
"""A flight stays in sight this long after the ball's last place. A moving camera soon makes nonsense of it."""
_STEADY_S = 0.25
"""The view follows the athlete's place as averaged over about this long, so that it glides as a camera would."""
_HEADROOM = 2.0
"""The view is this many times the athlete's size, which leaves room for raised arms and the arriving ball."""


def throw_overlays(project: Project, attempt: Attempt) -> list[Overlay]:
    """Return the athlete, the ball's flights and the place of the touch, as far as they are known."""
    recording, is_suggested = project.recordings.by_id[attempt.recording], attempt.key_frame is None
    overlays: list[Overlay] = []
    if sighting := project.sightings.standing(attempt):
        sighted = project.sightings.with_tracks(sighting)
        if athlete := sighted.athlete:
            overlays.append(Figure(athlete.frames, _shares(athlete, recording), is_suggested, frames=athlete.span))
        for flight in sighted.flights:
            shown = range(flight.span.start, flight.span.stop + round(recording.frames_in(_LINGERS_S)))
            overlays.append(Flight(flight.frames, _shares(flight, recording), is_suggested, frames=shown))
    if (frame := project.suggestions.frame(attempt)) is not None and (place := project.sightings.ball_place(attempt)):
        overlays.append(ring_at(recording, frame, place, is_suggested))
    return overlays


def ring_at(recording: Recording, frame: int, place: Point, is_suggested: bool) -> Ring:
    return Ring(place.x / recording.width, place.y / recording.height, is_suggested, frames=range(frame, frame + 1))


def area_overlays(project: Project, recording: Recording) -> list[Overlay]:
    area = project.receiver_areas.of(recording.id)
    return [Area(recording.region_of(area))] if area else []


def athlete_framing(project: Project, attempt: Attempt) -> Framing | None:
    """Return a view that keeps the athlete in its middle, if the athlete was seen."""
    sighting = project.sightings.standing(attempt)
    athlete = project.sightings.with_tracks(sighting).athlete if sighting else None
    if athlete is None:
        return None
    recording, frames = project.recordings.by_id[attempt.recording], np.array(athlete.span)
    x, y, widths, heights = (np.interp(frames, athlete.frames, column) for column in _shares(athlete, recording).T)
    spread = recording.frames_in(_STEADY_S)
    centres = np.column_stack([_steadied(x, spread), _steadied(y, spread)])
    return Framing(athlete.span.start, centres, _HEADROOM * float(np.median(widths)), _HEADROOM * float(heights.max()))


def _shares(track: Track, recording: Recording) -> np.ndarray:
    return track.boxes / (*recording.size, *recording.size)


def _steadied(values: np.ndarray, spread: float) -> np.ndarray:
    """Average each value with its neighbours, by a bell curve of that spread. The ends are held."""
    reach = int(3 * spread)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / spread) ** 2)
    return np.convolve(np.pad(values, reach, mode="edge"), weights / weights.sum(), mode="valid")
