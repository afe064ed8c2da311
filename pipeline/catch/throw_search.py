"""The search finds a recording's throws, from what is seen and what is heard.

`size` is always the recording's upright width and height.
"""

from dataclasses import replace

from pipeline.catch.candidates import Candidate, Weighing
from pipeline.catch.hearing import contact_sounds
from pipeline.catch.passes import Pass
from pipeline.catch.sighting import Sighted, seen_throws
from pipeline.catch.throws import Hints, Throw
from pipeline.media.index import FrameIndex, Source, frame_showing
from pipeline.progress import Progress

_EARLIEST_FLIGHT_SHARE, _LATEST_FLIGHT_SHARE = 0.7, 1.4
"""A machine's ball arrives between these shares of its flight time, which allows for drag and a wrong distance."""
_APPROACH_S = 0.3  # so much of the flight is looked at before the earliest arrival
_AFTERMATH_S = 0.3  # and so much after the latest


def lone_throw(source: Source, size: tuple[int, int], hints: Hints, progress: Progress | None = None) -> Throw | None:
    """Return the throw of a short clip, if it has one. A take from the rig always has."""
    source = source.in_real_time
    if hints.thrown:
        return _throw_of_take(source, size, hints, hints.thrown, progress)
    weighing = _weighing(source, size, hints, None, progress)
    chosen = _first_sure_or_best(weighing.throws())
    return _described(chosen, weighing.sighted) if chosen else None


def every_throw(source: Source, size: tuple[int, int], hints: Hints, progress: Progress | None = None) -> list[Throw]:
    """Return the throws of a long recording in order of time, with those that are confirmed already."""
    weighing = _weighing(source.in_real_time, size, hints, None, progress)
    return [_described(candidate, weighing.sighted) for candidate in weighing.throws()]


def _weighing(
    source: Source, size: tuple[int, int], hints: Hints, frames: range | None, progress: Progress | None
) -> Weighing:
    sighted = seen_throws(source, size, hints, frames, progress)
    return Weighing(source.index, size, hints, sighted, contact_sounds(source))


def _throw_of_take(
    source: Source, size: tuple[int, int], hints: Hints, thrown: Pass, progress: Progress | None
) -> Throw:
    """The machine did throw, so the faintest sign will do. With none, the ball is taken to arrive when it was due."""
    index = source.index
    earliest_s, due_s, latest_s = _arrival_s(thrown, index)
    arrivals = _frames_between(index, earliest_s, latest_s)
    looked_at = _frames_between(index, earliest_s - _APPROACH_S, latest_s + _AFTERMATH_S)
    weighing = _weighing(source, size, hints, looked_at, progress)
    in_time = [candidate for candidate in weighing.candidates() if candidate.frame in arrivals]
    chosen = _first_sure_or_best(in_time) or Candidate(frame_showing(index.times_s, due_s))
    return _described(chosen, weighing.sighted)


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


def _described(candidate: Candidate, sighted: Sighted) -> Throw:
    if candidate.seen and candidate.seen.frame == candidate.frame:
        return replace(candidate.seen, strength=candidate.strength)
    return replace(sighted.throw_at(candidate.frame), strength=candidate.strength)
