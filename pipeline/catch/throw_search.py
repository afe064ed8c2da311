"""The search finds a recording's throws, from what is seen and what is heard.

`size` is always the recording's upright width and height.
"""

from dataclasses import replace

from pipeline.catch.aftermath import AFTERMATH_S
from pipeline.catch.candidates import Candidate, Weighing
from pipeline.catch.hearing import contact_sounds
from pipeline.catch.passes import Pass
from pipeline.catch.sighting import Sight
from pipeline.catch.throws import Hints, Throw
from pipeline.media.index import FrameIndex, Source, frame_showing
from pipeline.progress import Progress
from pipeline.vision.scene import Scene, Watcher, watch

_EARLIEST_FLIGHT_SHARE, _LATEST_FLIGHT_SHARE = 0.7, 1.4
"""A machine's ball arrives between these shares of its flight time, which allows for drag and a wrong distance."""
_MARGIN_S = 0.3  # so much is looked at before the earliest arrival, and it takes as much to recognise the latest


def lone_throw(source: Source, size: tuple[int, int], hints: Hints, progress: Progress | None = None) -> Throw | None:
    """Return the throw of a short clip, if it has one. A take from the rig always has."""
    source, progress = source.in_real_time, progress or Progress()
    if hints.thrown:
        scene = watch(source, size, frames_of_take(hints.thrown, source.index), progress)
        return _machines_throw(_weighing(source, size, hints, scene), hints.thrown)
    weighing = _weighing(source, size, hints, watch(source, size, range(len(source.index)), progress))
    chosen = _first_sure_or_best(weighing.throws())
    return _described(chosen, weighing.sight) if chosen else None


def every_throw(source: Source, size: tuple[int, int], hints: Hints, progress: Progress | None = None) -> list[Throw]:
    """Return the throws of a long recording in order of time, with those that are confirmed already."""
    source = source.in_real_time
    weighing = _weighing(source, size, hints, watch(source, size, range(len(source.index)), progress or Progress()))
    return [_described(candidate, weighing.sight) for candidate in weighing.throws()]


def throw_of_take(source: Source, size: tuple[int, int], hints: Hints, watcher: Watcher) -> Throw:
    """Return what `lone_throw` would of a take from the rig, with a watcher that has seen some of it already."""
    assert hints.thrown
    scene = watcher.scene(source, size, frames_of_take(hints.thrown, source.index))
    return _machines_throw(_weighing(source, size, hints, scene), hints.thrown)


def frames_of_take(thrown: Pass, index: FrameIndex) -> range:
    """Return the frames that can show a machine's ball arrive, and what becomes of it."""
    earliest_s, _, latest_s = _arrival_s(thrown, index)
    return _frames_between(index, earliest_s - _MARGIN_S, latest_s + AFTERMATH_S)


def arrived_by_s(thrown: Pass, index: FrameIndex) -> float:
    """Return how long a take must be to show its key frame, however late the ball comes."""
    _, _, latest_s = _arrival_s(thrown, index)
    return latest_s + _MARGIN_S


def _weighing(source: Source, size: tuple[int, int], hints: Hints, scene: Scene) -> Weighing:
    return Weighing(source.index, size, hints, Sight(scene, hints), contact_sounds(source))


def _machines_throw(weighing: Weighing, thrown: Pass) -> Throw:
    """The machine did throw, so the faintest sign will do. With none, the ball is taken to arrive when it was due."""
    index = weighing.index
    earliest_s, due_s, latest_s = _arrival_s(thrown, index)
    arrivals = _frames_between(index, earliest_s, latest_s)
    in_time = [candidate for candidate in weighing.candidates() if candidate.frame in arrivals]
    chosen = _first_sure_or_best(in_time) or Candidate(frame_showing(index.times_s, due_s))
    return _described(chosen, weighing.sight)


def _arrival_s(thrown: Pass, index: FrameIndex) -> tuple[float, float, float]:
    """Return the earliest time at which a machine's ball may arrive, the likeliest and the latest."""
    if thrown.release_s is None:
        return 0, index.duration_s / 2, index.duration_s
    earliest_s = thrown.release_s + _EARLIEST_FLIGHT_SHARE * thrown.flight_s
    return earliest_s, thrown.release_s + thrown.flight_s, thrown.release_s + _LATEST_FLIGHT_SHARE * thrown.flight_s


def _frames_between(index: FrameIndex, start_s: float, end_s: float) -> range:
    return range(frame_showing(index.times_s, start_s), frame_showing(index.times_s, end_s) + 1)


def _first_sure_or_best(candidates: list[Candidate]) -> Candidate | None:
    first_sure = next((candidate for candidate in candidates if candidate.is_sure), None)
    return first_sure or max(candidates, key=lambda candidate: candidate.rank, default=None)


def _described(candidate: Candidate, sight: Sight) -> Throw:
    if candidate.seen and candidate.seen.frame == candidate.frame:
        return replace(candidate.seen, strength=candidate.strength)
    return replace(sight.throw_at(candidate.frame), strength=candidate.strength)
