"""Features summarise a window: the ball, the teams' shape, and the pass graphs.

They hold up with players out of view.
"""

import numpy as np

from models.zone.windows import PITCH_LENGTH_M, ZoneWindow
from pipeline.soccer.match import SIDE
from pipeline.soccer.metrics import METRICS
from pipeline.soccer.rhythm import COLUMNS, Rhythm

PHASES = 3
"""The window is divided into so many equal parts."""
PHASE_OF_COLUMN = np.arange(COLUMNS) * PHASES // COLUMNS
PHASE_STARTS = PHASE_OF_COLUMN.searchsorted(np.arange(PHASES))
_GOAL = np.array([PITCH_LENGTH_M / 2, 0])
_SPEED_SPANS = (2, 5, 10)
"""The ball's forward speed is taken over so many samples: the window's last fifth, its last half, and all of it."""
_AT_THE_BALL_M = 10
_EARLY, _LATE = slice(3), slice(-3, None)

_SIDES = ("attack", "defence")
_OF_THE_BALL = (
    *("x_start", "x_end", "x_mean", "x_max", "x_min", "from_middle_start", "from_middle_end", "to_goal_end"),
    *("forward_speed_last_fifth", "forward_speed_last_half", "forward_speed"),
    *("y_range", "speed_mean", "speed_max", "speed_end"),
)
_OF_A_SHAPE = ("depth", "ahead_of_ball", "length", "width", "nearest_to_ball", "within_10_m", "share_ahead")
_OF_A_METRIC = ("mean", "spread", "least", "greatest", "trend")
FEATURE_NAMES = {
    "ball": [f"ball_{name}" for name in _OF_THE_BALL],
    "shape": [f"{side}_{name}_{when}" for when in ("late", "change") for side in _SIDES for name in _OF_A_SHAPE],
    "graph": [f"{side}_{metric}_{name}" for side in _SIDES for metric in METRICS for name in _OF_A_METRIC],
}
"""These name each view's columns, in the order in which the functions below give them."""


def ball_features(window: ZoneWindow) -> np.ndarray:
    x, y = window.ball.T
    speed = np.linalg.norm(np.diff(window.ball, axis=0), axis=1) / np.diff(window.times_s)
    forward = [(x[-1] - x[-1 - back]) / (window.times_s[-1] - window.times_s[-1 - back]) for back in _SPEED_SPANS]
    where = [x[0], x[-1], x.mean(), x.max(), x.min(), abs(y[0]), abs(y[-1]), np.linalg.norm(window.ball[-1] - _GOAL)]
    return np.array([*where, *forward, np.ptp(y), speed.mean(), speed.max(), speed[-2:].mean()], np.float32)


def _mean(values: np.ndarray, axis: int) -> np.ndarray:
    """NumPy's nanmean is several times slower on arrays this small, and warns when nobody is in view."""
    seen = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.where(seen, values, 0).sum(axis) / seen.sum(axis)


def shape_features(window: ZoneWindow) -> np.ndarray:
    xy = window.players
    from_ball, centre = xy - window.ball[:, None, None], _mean(xy, 2)
    ahead_m, to_ball = from_ball[..., 0], np.linalg.norm(from_ball, axis=3)
    spread = np.sqrt(_mean(np.square(xy - centre[:, :, None]), 2))
    where = [centre[..., 0], _mean(ahead_m, 2), spread[..., 0], spread[..., 1]]
    at_ball = [
        np.fmin.reduce(to_ball, axis=2),
        (to_ball < _AT_THE_BALL_M).sum(axis=2),
        _mean(np.heaviside(ahead_m, 0), 2),
    ]
    series = np.stack([*where, *at_ball], axis=2)
    early, late, whole = (_mean(series[part], 0) for part in (_EARLY, _LATE, slice(None)))
    late = np.where(np.isnan(late), whole, late)
    return np.nan_to_num(np.stack([late, late - early])).ravel().astype(np.float32)


def by_side(rhythm: Rhythm) -> np.ndarray:
    """Return the rhythm's values as (2, 11, 167, 8), with NaN where a player is unseen."""
    values = rhythm.values.reshape(SIDE, COLUMNS, 2, len(METRICS)).transpose(2, 0, 1, 3)
    return np.where(rhythm.present[..., None], values, np.nan)


def player_means(rhythm: Rhythm) -> np.ndarray:
    """Return means of shape (2, 11, PHASES, 8), with NaN where a player is unseen for a whole phase."""
    totals = np.add.reduceat(np.nan_to_num(by_side(rhythm)), PHASE_STARTS, axis=2)
    with np.errstate(invalid="ignore"):
        return totals / np.add.reduceat(rhythm.present, PHASE_STARTS, axis=2, dtype=np.float32)[..., None]


def graph_features(means: np.ndarray) -> np.ndarray:
    """Return (n, 16 × 5) from n `player_means`: for each channel its level, spread, least, greatest and trend."""
    seen = ~np.isnan(means)
    values, counts = np.where(seen, means, 0), seen.sum(axis=2).clip(1)
    level = values.sum(axis=2) / counts
    spread = np.sqrt((np.square(values - level[:, :, None]) * seen).sum(axis=2) / counts)
    filled = np.where(seen, means, level[:, :, None])
    least, greatest = filled.min(axis=2), filled.max(axis=2)
    phases = seen.any(axis=2)
    summaries = [each.sum(axis=2) / phases.sum(axis=2).clip(1) for each in (level, spread, least, greatest)]
    trend = (level[:, :, -1] - level[:, :, 0]) * phases[:, :, -1] * phases[:, :, 0]
    return np.stack([*summaries, trend], axis=3).reshape(len(means), -1).astype(np.float32)
