"""A ball track is the ball's path on an even clock, which is what two sources of one match have in common."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from pipeline.soccer.match import Period

STEP_S = 0.2
_LONGEST_BRIDGE_S = 1.05
"""The ball is interpolated over steps up to this long, so that data at 1 Hz has a path too."""
_LONGEST_TRACK_S = 4 * 3600
_MOVING_M_S = 2.0

PHRASE_EVERY = 3
"""This is samples from the start of one phrase to the start of the next."""
_PHRASE_PLACES = 6
_PLACE_EVERY = 8
_CELL_M = 7.0
_CELLS = 16
"""There are so many cells along each axis, counted outwards from the middle of the pitch."""
_FEWEST_CELL_CHANGES = 3
_SHORT_S = 900
_NUDGE_M = 1.5


@dataclass(frozen=True, eq=False)
class Phrases:
    """Phrases are eight-second stretches of the ball's path, each coded as a number that mirroring does not change."""

    codes: np.ndarray
    starts: np.ndarray
    """This is the sample at which each begins."""


@dataclass(frozen=True, eq=False)
class BallTrack:
    """A track gives the ball's place in one period of one match, every `STEP_S` seconds."""

    match: str
    period: int
    start_s: float
    xy: np.ndarray
    """(samples, 2) float32, NaN where the ball is not seen."""

    @cached_property
    def moving(self) -> np.ndarray:
        """(2, samples) x and y while the ball moves, and NaN otherwise.

        A resting ball says little: every match has one on the centre spot and at the corners.
        """
        steps_m = np.linalg.norm(np.diff(self.xy, axis=0, prepend=self.xy[:1]), axis=1)
        return np.ascontiguousarray(np.where(steps_m >= _MOVING_M_S * STEP_S, self.xy.T, np.nan))

    @property
    def is_short(self) -> bool:
        return len(self.xy) * STEP_S < _SHORT_S

    @cached_property
    def phrases(self) -> Phrases:
        return _phrases(self.xy)

    def phrases_to_seek(self) -> Phrases:
        """A short clip has few, and noise can spoil them all, so it is also coded a little to each side."""
        if not self.is_short:
            return self.phrases
        nudged = [_phrases(self.xy + nudge, every=1) for nudge in product((-_NUDGE_M, 0, _NUDGE_M), repeat=2)]
        codes, starts = np.unique(np.hstack([(each.codes, each.starts) for each in nudged]), axis=1)
        return Phrases(codes, starts)


def _phrases(xy: np.ndarray, every: int = PHRASE_EVERY) -> Phrases:
    """Return those in which the ball is seen at every place, and travels."""
    along, across = np.minimum(np.floor(np.abs(xy) / _CELL_M), _CELLS - 1).T
    later = np.arange(_PHRASE_PLACES) * _PLACE_EVERY
    starts = np.arange(0, len(xy) - later[-1], every)
    cells = (along * _CELLS + across)[starts[:, None] + later]
    travels = (np.diff(cells, axis=1) != 0).sum(axis=1) >= _FEWEST_CELL_CHANGES
    telling = travels & ~np.isnan(cells).any(axis=1)
    digits = (_CELLS * _CELLS) ** np.arange(_PHRASE_PLACES, dtype=np.int64)
    return Phrases(cells[telling].astype(np.int64) @ digits, starts[telling])


def ball_track(match_id: str, period: Period, ball_from_events: bool) -> BallTrack:
    seen = ~np.isnan(period.ball[:, 0])
    times_s, xy = period.times_s[seen], period.ball[seen, :2]
    if not len(times_s):
        return BallTrack(match_id, period.number, 0.0, np.zeros((0, 2), np.float32))
    clock_s = np.arange(times_s[0], min(times_s[-1], times_s[0] + _LONGEST_TRACK_S) + STEP_S / 2, STEP_S)
    following = times_s.searchsorted(clock_s, "right").clip(max=len(times_s) - 1)
    unseen = times_s[following] - times_s[following - 1] > _LONGEST_BRIDGE_S
    if ball_from_events:  # it is stored at rest between events, but in truth travelled from one to the next
        events = np.diff(xy, axis=0, prepend=np.inf).any(axis=1)
        times_s, xy = times_s[events], xy[events]
    path = np.stack([np.interp(clock_s, times_s, axis) for axis in xy.T], axis=1).astype(np.float32)
    path[unseen] = np.nan
    return BallTrack(match_id, period.number, float(clock_s[0]), path)
