"""A table's times become seconds, by which players and ball must then move at the speeds of soccer."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.errors import FileError
from pipeline.soccer.reading.tracking import BALL
from pipeline.soccer.table_units import TIME_UNITS_S

_MOST_ROWS = 400_000
_FOLLOWED_PLAYERS = 8
_FEWEST_STEPS = 20
_CERTAIN_STEPS = 200
_BRISK = 0.9
"""This is the quantile of speed that is judged. Lower ones depend on how long the ball is dead."""
_PLAYER_M_S, _BALL_M_S = 4.0, 13.0
"""This is that quantile in real matches."""
_TOO_SLOW, _TOO_FAST = 0.3, 8.0
"""These are multiples of real pace."""
_SURELY_SOCCER = (0.5, 2.0)
_SLOW_STEP_S = 1.0
"""Frame numbers and milliseconds make steps at least this long."""
_FAST_STEP_S = 0.02
"""Minutes make steps shorter than this."""
_STEP_LIMITS_S = (0.004, 10.0)
"""Beyond these, only the speeds can make a rate believable."""
_LONGEST_PERIOD_S = 4 * 3600
_DAY_S = 24 * 3600
_MOST_SHARED_TIMES = 0.4

_UNIT_NAMES = {"ms": "milliseconds", "min": "minutes"}
_FIX = "Give --time-unit (s, ms or min) or --frame-rate, or use File ▸ Import a table with other units"


@dataclass(frozen=True)
class _Motion:
    """The motion says how a few objects move from each of their rows to the next, on the table's own clock."""

    steps: int
    step: float
    """This is the median time between rows."""
    pace: float | None
    """This is their speed as a multiple of that in a real match, or None if they hardly move."""
    shared_times: float
    """This is the share of steps that move without any time passing."""


def in_seconds(path: Path, rows: pl.DataFrame, tick_s: float | None) -> tuple[pl.DataFrame, list[str]]:
    """A `tick_s` that the user states is believed, so that no unusual table is shut out."""
    motion, notes = _motion(rows), []
    if motion.steps >= _FEWEST_STEPS and motion.shared_times > _MOST_SHARED_TIMES:
        cause = "as when times are rounded too far, or players share an id"
        raise FileError(path, f"has several positions for one player or ball at most of its times, {cause}")
    time, lengths = pl.col("time_s"), rows.group_by("period").agg(pl.col("time_s").max() - pl.col("time_s").min())
    longest = lengths.select(time.filter(time.is_finite()).max()).item() or 0.0
    if tick_s is None and (problem := _problem(motion, longest)):
        if not (unit := _certain_unit(motion)):
            raise FileError(path, f"has times that do not look like seconds: {problem}. {_likely(motion)}{_FIX}")
        tick_s = TIME_UNITS_S[unit]
        notes.append(f"The times were read as {_UNIT_NAMES[unit]}, since only then does play move at soccer's pace.")
    rows = rows.with_columns(time * (tick_s or 1.0))
    if rows.select(time.min() > _DAY_S).item():
        rows = rows.with_columns(time - time.min().over("period"))
        notes.append("The times are dates, so each period is counted from its first row.")
    return rows, notes


def _motion(rows: pl.DataFrame) -> _Motion:
    seen = rows.select("period", "time_s", "team", "player", "x", "y")
    if seen.height > _MOST_ROWS:  # the opening minutes say as much as the whole match
        seen = seen.filter(pl.col("time_s") <= seen["time_s"].quantile(_MOST_ROWS / seen.height))
    seen = seen.drop_nulls(["x", "y"])
    players = seen.filter(pl.col("team") != BALL)["player"].value_counts(name="rows")
    followed = players.sort("rows", "player", descending=True)["player"].head(_FOLLOWED_PLAYERS)
    if len(followed):
        chosen = seen.filter(pl.col("team") != BALL, pl.col("player").is_in(followed.implode()))
    else:
        chosen = seen.with_columns(player=pl.lit(""))
    one = ["period", "team", "player"]
    changes = chosen.sort(*one, "time_s").select(pl.col("time_s", "x", "y").diff().over(one)).drop_nulls().to_numpy()
    changes = changes[np.isfinite(changes).all(axis=1) & changes.any(axis=1)]
    times, distances_m = changes[:, 0], np.hypot(changes[:, 1], changes[:, 2])
    if not (timed := times > 0).any():
        return _Motion(len(times), 0.0, None, 1.0)
    speed = float(np.quantile(distances_m[timed] / times[timed], _BRISK))
    moves = timed.sum() >= _FEWEST_STEPS and speed > 0
    pace = speed / (_PLAYER_M_S if len(followed) else _BALL_M_S) if moves else None
    return _Motion(len(times), float(np.median(times[timed])), pace, float(1 - timed.mean()))


def _problem(motion: _Motion, longest_period: float) -> str:
    """Return why the times cannot be seconds, if they cannot."""
    if longest_period > _LONGEST_PERIOD_S:
        return f"a period would last {longest_period / 3600:,.1f} hours"
    if motion.pace is None:
        shortest_s, longest_s = _STEP_LIMITS_S
        is_odd = motion.step > 0 and not shortest_s <= motion.step <= longest_s
        return f"frames would be {motion.step:.3g} s apart" if is_odd else ""
    if motion.step >= _SLOW_STEP_S and motion.pace < _TOO_SLOW:
        return f"frames would be {motion.step:.3g} s apart, and play {1 / motion.pace:,.0f} times too slow"
    if motion.step < _FAST_STEP_S and motion.pace > _TOO_FAST:
        return f"there would be {1 / motion.step:,.0f} frames a second, and play {motion.pace:,.0f} times too fast"
    return ""


def _certain_unit(motion: _Motion) -> str | None:
    """No usual frame rate is within a factor of two of these units. Frames are never certain: 25 or 30 a second?"""
    slowest, fastest = _SURELY_SOCCER
    if motion.pace is None or motion.steps < _CERTAIN_STEPS:
        return None
    return next((unit for unit in _UNIT_NAMES if slowest < motion.pace / TIME_UNITS_S[unit] < fastest), None)


def _likely(motion: _Motion) -> str:
    if motion.step < _FAST_STEP_S:
        return "They may be minutes. "
    if motion.step > _STEP_LIMITS_S[1]:
        return "They may be milliseconds. "
    return "They may be frame numbers. " if motion.step >= _SLOW_STEP_S else ""
