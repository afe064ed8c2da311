"""This module finds the periods of different matches that show the same play.

Names, rates, clocks and the way round that the pitch lies all differ between sources, so only the ball's path is
compared. Phrases that two periods share suggest how their clocks line up, and the paths then confirm or deny it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.soccer.ball_track import PHRASE_EVERY, STEP_S, BallTrack

_MIRRORS = np.array([(1, 1), (-1, -1), (1, -1), (-1, 1)], np.float32)
_FEWEST_SHARED_PHRASES = 3
_MOST_USES_OF_A_PHRASE = 64
_MOST_SUGGESTIONS = 12
"""This is the limit for one period. Copies beyond these are still found from their own side, or through each other."""

_CLOSE_M = 1.5
_CLOSE_SHARE, _CLOSE_S = 0.8, 6.0
"""Two exports of one source are close nearly always, so a short clip is enough."""
_NEAR_M = 5.0
_NEAR_SHARE, _NEAR_S = 0.5, 30.0
"""Two providers are only near each other, which takes longer to tell from chance."""
_SPLICED_S = 45.0
"""Copies with pieces cut out are close for only a part of the time at any one offset."""


@dataclass(frozen=True)
class Overlap:
    """An overlap is two periods that show the same play."""

    ours: BallTrack
    theirs: BallTrack
    offset_s: float
    """Added to a time of ours, it gives theirs, to within a sample."""
    steady: bool
    """This says whether that holds throughout, as it does unless pieces were cut out and the clock closed up."""

    def reversed(self) -> "Overlap":
        return Overlap(self.theirs, self.ours, -self.offset_s, self.steady)


def find_overlaps(ours: Sequence[BallTrack], theirs: Sequence[BallTrack]) -> Iterator[Overlap]:
    if not theirs:
        return
    index = _PhraseIndex(theirs)
    for track in ours:
        found: set[BallTrack] = set()
        for other, lag in index.suggestions(track):
            if other not in found and (overlap := _confirm(track, other, lag)):
                found.add(other)
                yield overlap


class _PhraseIndex:
    """The index holds every phrase of many tracks, sorted so that one look-up finds all uses of a phrase."""

    def __init__(self, tracks: Sequence[BallTrack]) -> None:
        codes = np.concatenate([track.phrases.codes for track in tracks])
        order = np.argsort(codes, kind="stable")
        self._tracks, self._codes = tracks, codes[order]
        self._starts = np.concatenate([track.phrases.starts for track in tracks])[order]
        self._track_of = np.arange(len(tracks)).repeat([len(track.phrases.codes) for track in tracks])[order]

    def suggestions(self, track: BallTrack) -> list[tuple[BallTrack, int]]:
        """Return tracks of other matches, each with the lag in samples at which it shares many phrases.

        The best is first.
        """
        sought = track.phrases_to_seek()
        codes, starts = sought.codes, sought.starts
        firsts = self._codes.searchsorted(codes)
        uses = np.minimum(self._codes.searchsorted(codes, "right") - firsts, _MOST_USES_OF_A_PHRASE)
        rows = np.arange(uses.sum()) + (firsts - (np.cumsum(uses) - uses)).repeat(uses)
        foreign = np.array([other.match != track.match for other in self._tracks])[self._track_of[rows]]
        others, lags = self._track_of[rows][foreign], (self._starts[rows] - starts.repeat(uses))[foreign]
        _, examples, votes = np.unique(lags * len(self._tracks) + others, return_index=True, return_counts=True)
        best = np.argsort(-votes, kind="stable")[:_MOST_SUGGESTIONS]
        best = examples[best[votes[best] >= _FEWEST_SHARED_PHRASES]]
        return [(self._tracks[others[row]], int(lags[row])) for row in best]


def _confirm(ours: BallTrack, theirs: BallTrack, rough_lag: int) -> Overlap | None:
    def nearness(lag: int, mirror: np.ndarray) -> float:
        return float(np.maximum(_NEAR_M - _distances_m(ours, theirs, lag, mirror), 0).sum())

    mirror = max(_MIRRORS, key=lambda mirror: nearness(rough_lag, mirror))
    rough_m = _distances_m(ours, theirs, rough_lag, mirror)
    if (rough_m <= _NEAR_M).sum() * STEP_S < min(_NEAR_S, _NEAR_SHARE * len(rough_m) * STEP_S):
        return None
    lag = max(range(rough_lag - PHRASE_EVERY, rough_lag + PHRASE_EVERY + 1), key=lambda lag: nearness(lag, mirror))
    distances_m = _distances_m(ours, theirs, lag, mirror)
    compared_s = len(distances_m) * STEP_S
    close_s, near_s = ((distances_m <= reach_m).sum() * STEP_S for reach_m in (_CLOSE_M, _NEAR_M))
    steady = close_s >= max(_CLOSE_S, _CLOSE_SHARE * compared_s) or near_s >= max(_NEAR_S, _NEAR_SHARE * compared_s)
    if not steady and close_s < _SPLICED_S:
        return None
    return Overlap(ours, theirs, theirs.start_s + lag * STEP_S - ours.start_s, bool(steady))


def _distances_m(ours: BallTrack, theirs: BallTrack, lag: int, mirror: np.ndarray) -> np.ndarray:
    """Return the distances between the two balls, at the samples where both are moving."""
    first, end = max(0, -lag), min(len(ours.xy), len(theirs.xy) - lag)
    along, across = ours.moving[:, first:end] * mirror[:, None] - theirs.moving[:, first + lag : end + lag]
    squares = along**2 + across**2
    return np.sqrt(squares[~np.isnan(squares)])
