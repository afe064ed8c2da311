"""A table's positions become metres from the centre spot, and must then lie on the pitch as a match does."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.errors import FileError
from pipeline.soccer.match import Pitch
from pipeline.soccer.reading.cleaning import OFF_PITCH_M
from pipeline.soccer.reading.tracking import BALL
from pipeline.soccer.table_units import GRIDS, UNITS_M, TableUnits

_MOST_JUDGED = 200_000
_FEWEST_PLACES = 10
"""With fewer distinct ones, the table is a diagram, whose extent says nothing."""
_STRAYS = 0.005
"""This is the share of positions at each end of an axis that is left out of its range."""

_WELL_OUTSIDE_M, _MOST_WELL_OUTSIDE = 8.0, 0.15
"""There is room here for substitutes, and for a stand-in value such as −9999."""
_PAST_THE_LINE_M = 2.0
_QUICK = 0.6
"""This is the quantile of its steps above which a ball is quick. A dead ball, which often lies outside, is slow."""
_LONGEST_STEP_M = 15.0
_BOTH_TEAMS = 21
_A_SIDE = 11
_CLEARLY_LONGER, _NEARLY_ALL = 1.2, 0.9
_LEAST_STRETCH = 0.5
"""This is the share of the pitch's length that both teams span, keepers included.

Real clips of 30 s have 0.68 or more.
"""
_OFF_THE_PITCH_M = 1.0
_EXCUSED_PLAYERS = 2
"""So many may be off the pitch for any length of time: to take a corner, to be treated, or on their way out."""
_SOME_PLAY_M = 60.0
"""The ball must have travelled so far for the players' places to say anything."""
_MOST_PLAYERS_OFF = 0.1
"""This is the limit on average, while the ball moves.

Eight real matches have at most 0.03, and 12 minutes in yards have 0.4.
"""
_LONG_FRAMES = 2500
_WHOLE_HALF_FRAMES = 15_000
_LEAST_REACH = 0.65
"""This is the share of the pitch's length, or of its width, that a long spell of play must cover."""
_DEGREES_ACROSS = 0.01
_SPOT_M = 2.5
_CLEARLY_CENTRED_M = 10.0
_ALIKE_AREA = 0.85
_RUN_OFF_M = 5.5

_IN_THE_WINDOW = "or use File ▸ Import a table with other units"


@dataclass(frozen=True)
class _Limit:
    """Once the ball has travelled so far, at most this share of its quick positions is so far outside the pitch."""

    travelled_m: float
    outside_m: float
    share: float


_BALL_LIMITS = (
    # About a minute of play. The worst such stretch in nine real matches has 0.08.
    _Limit(travelled_m=300, outside_m=7, share=0.1),
    # Five minutes. The worst has 0.046, and whole matches on a 120 × 80 grid have at least 0.087.
    _Limit(travelled_m=1500, outside_m=_PAST_THE_LINE_M, share=0.06),
    # A half. Whole matches have at most 0.013, and at least 0.026 if they are in yards.
    _Limit(travelled_m=9000, outside_m=_PAST_THE_LINE_M, share=0.022),
)


@dataclass(frozen=True, eq=False)
class _Play:
    """The play is where the players stand in an even sample of the ball's steps, in the table's own numbers."""

    ball_steps: np.ndarray
    """(steps, 2)"""
    xy: np.ndarray
    """(n, 2)"""
    players: np.ndarray
    """(n,) a number for the player at each position."""
    steps: np.ndarray
    """(n,) the step of the ball during which he stands there."""


@dataclass(frozen=True, eq=False)
class _Sample:
    """This is an even sample of a table's positions, in its own numbers."""

    xy: np.ndarray
    """(n, 2)"""
    ball: np.ndarray
    """(m, 2) all of the ball's positions in order of time, less those where it is said to be dead."""
    has_players: bool
    play: _Play
    team_extent: np.ndarray | None
    """(2,) how far the players usually stretch in x and in y, if nearly all of both teams are seen."""
    frames: int
    """This is the number of frames in the longest period."""


def in_metres(path: Path, rows: pl.DataFrame, units: TableUnits) -> tuple[pl.DataFrame, list[str]]:
    sample, notes = _sample(rows), []
    if len(sample.xy) and not _fits(sample, units):
        if not _are_axes_swapped(sample, units):
            raise FileError(path, _what_is_wrong(sample, units))
        units = replace(units, swap_axes=True)
        notes.append("Play runs from goal to goal along y, so x and y were swapped.")
    along, across = (pl.col("y"), pl.col("x")) if units.swap_axes else (pl.col("x"), pl.col("y"))
    (x_scale, y_scale), (x_shift, y_shift) = _scale_m(units).tolist(), _origin_m(units).tolist()
    height_m = pl.col("z") * UNITS_M[units.unit]
    return rows.with_columns(x=along * x_scale - x_shift, y=across * y_scale - y_shift, z=height_m), notes


def _sample(rows: pl.DataFrame) -> _Sample:
    seen = rows.select("period", "time_s", "team", "player", "x", "y", "in_play").filter(
        pl.col("x").is_finite(), pl.col("y").is_finite()
    )
    frames = max(seen.group_by("period").agg(pl.col("time_s").n_unique())["time_s"], default=0)
    chosen = seen.sample(min(seen.height, _MOST_JUDGED), seed=0)
    ball = seen.filter(pl.col("team") == BALL, pl.col("in_play").fill_null(True)).sort("period", "time_s")
    players, xy = seen.filter(pl.col("team") != BALL), pl.col("x", "y")
    extents = players.group_by("period", "time_s").agg(xy.max() - xy.min(), pl.len())
    shows_both_teams = extents.select(pl.col("len").median().fill_null(0) >= _BOTH_TEAMS).item()
    return _Sample(
        xy=chosen.select(xy).to_numpy(),
        ball=ball.select(xy).to_numpy(),
        has_players=players.height > 0,
        play=_play(players, ball),
        team_extent=extents.select(xy.median()).to_numpy()[0] if shows_both_teams else None,
        frames=frames,
    )


def _play(players: pl.DataFrame, ball: pl.DataFrame) -> _Play:
    steps = ball.select("period", "time_s", dx=pl.col("x").diff(), dy=pl.col("y").diff()).drop_nulls()
    steps = steps.gather_every(players.height // _MOST_JUDGED + 1).with_row_index("step")
    has_no_substitutes = pl.len().over("step", "team") <= _A_SIDE
    standing = players.join(steps, on=["period", "time_s"]).filter(has_no_substitutes)
    return _Play(
        ball_steps=steps.select("dx", "dy").to_numpy(),
        xy=standing.select("x", "y").to_numpy(),
        players=standing.select(pl.struct("team", "player").rank("dense")).to_series().to_numpy(),
        steps=standing["step"].to_numpy(),
    )


def _size_m(pitch: Pitch) -> np.ndarray:
    return np.array([pitch.length_m, pitch.width_m])


def _scale_m(units: TableUnits) -> np.ndarray:
    return _size_m(units.pitch) / units.grid if units.grid else np.full(2, UNITS_M[units.unit])


def _origin_m(units: TableUnits) -> np.ndarray:
    return _size_m(units.pitch) / 2 if units.origin == "corner" else np.zeros(2)


def _lengths_m(xy: np.ndarray, units: TableUnits) -> np.ndarray:
    return (xy[..., ::-1] if units.swap_axes else xy) * _scale_m(units)


def _metres(xy: np.ndarray, units: TableUnits) -> np.ndarray:
    return _lengths_m(xy, units) - _origin_m(units)


def _range(xy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the least and the greatest x and y, less strays."""
    return np.quantile(xy, _STRAYS, axis=0), np.quantile(xy, 1 - _STRAYS, axis=0)


def _fits(sample: _Sample, units: TableUnits) -> bool:
    xy, pitch = _metres(sample.xy, units), units.pitch
    return not (
        np.mean(_outside_m(xy, pitch) > _WELL_OUTSIDE_M) > _MOST_WELL_OUTSIDE
        or _lies_across(sample, units)
        or _runs_past_the_lines(_metres(sample.ball, units), pitch)
        or _is_played_off_the_pitch(sample.play, units)
        or _is_too_small(sample, xy, pitch)
        or _is_shrunken(sample, xy, units)
    )


def _outside_m(xy: np.ndarray, pitch: Pitch) -> np.ndarray:
    return (np.abs(xy) - _size_m(pitch) / 2).max(axis=1)


def _lies_across(sample: _Sample, units: TableUnits) -> bool:
    """Say whether the teams, keepers included, stretch from touchline to touchline rather than from goal to goal."""
    if sample.team_extent is None:
        return False
    along_m, across_m = _lengths_m(sample.team_extent, units)
    return bool(across_m > max(_CLEARLY_LONGER * along_m, _NEARLY_ALL * units.pitch.width_m))


def _are_axes_swapped(sample: _Sample, units: TableUnits) -> bool:
    """Say whether that is certain. Positions on one side of zero could as well be measured from a corner."""
    turned = replace(units, swap_axes=True)
    least, most = _range(_metres(sample.xy, turned))
    surrounds_the_centre = (least < -_CLEARLY_CENTRED_M).all() and (most > _CLEARLY_CENTRED_M).all()
    too_long_for_the_width = max(-least[0], most[0]) > units.pitch.width_m / 2 + _PAST_THE_LINE_M
    runs_along_y = too_long_for_the_width or _lies_across(sample, units)
    return bool(surrounds_the_centre and runs_along_y and _fits(sample, turned))


def _runs_past_the_lines(ball: np.ndarray, pitch: Pitch) -> bool:
    """Say whether the ball is played outside too often for the stated pitch and unit to be right."""
    ball = ball[_outside_m(ball, pitch) < OFF_PITCH_M]
    steps_m = np.linalg.norm(np.diff(ball, axis=0), axis=1)
    travelled_m = steps_m[steps_m < _LONGEST_STEP_M].sum()
    if not (limits := [limit for limit in _BALL_LIMITS if travelled_m >= limit.travelled_m]):
        return False
    outside_m = _outside_m(ball[1:][steps_m >= np.quantile(steps_m, _QUICK)], pitch)
    return any(np.mean(outside_m > limit.outside_m) > limit.share for limit in limits)


def _is_played_off_the_pitch(play: _Play, units: TableUnits) -> bool:
    """Say whether several players are outside while the ball moves.

    Breaks and celebrations count for little that way.
    """
    steps_m = np.linalg.norm(_lengths_m(play.ball_steps, units), axis=1)
    steps_m[steps_m >= _LONGEST_STEP_M] = 0
    if steps_m.sum() < _SOME_PLAY_M:
        return False
    outside_m = _outside_m(_metres(play.xy, units), units.pitch)
    is_off = (outside_m > _OFF_THE_PITCH_M) & (outside_m < OFF_PITCH_M)
    shares = np.bincount(play.players[is_off], steps_m[play.steps[is_off]]) / steps_m.sum()
    return bool(np.sort(shares)[:-_EXCUSED_PLAYERS].sum() > _MOST_PLAYERS_OFF)


def _is_shrunken(sample: _Sample, xy: np.ndarray, units: TableUnits) -> bool:
    """Say whether two whole teams keep to the middle of the pitch, with no keeper ever near a goal."""
    if sample.team_extent is None or len(np.unique(xy[:, 0])) < _FEWEST_PLACES:
        return False
    along_m, _ = _lengths_m(sample.team_extent, units)
    keeps_to_the_middle = (np.abs(_range(xy)) < _LEAST_REACH * _size_m(units.pitch) / 2).all()
    return bool(keeps_to_the_middle and along_m < _LEAST_STRETCH * units.pitch.length_m)


def _is_too_small(sample: _Sample, xy: np.ndarray, pitch: Pitch) -> bool:
    if min(len(np.unique(axis)) for axis in xy.T) < _FEWEST_PLACES:
        return False
    least, most = _range(xy)
    if (most - least < _SPOT_M).all():
        # Only a ball at rest stays on one spot, and only for a while.
        return sample.has_players or sample.frames >= _LONG_FRAMES or _has_no_metres(sample.xy)
    return bool(sample.frames >= _WHOLE_HALF_FRAMES and (most - least < _LEAST_REACH * _size_m(pitch)).all())


def _has_no_metres(xy: np.ndarray) -> bool:
    """Say whether the numbers look like degrees, or like shares of the pitch."""
    least, most = _range(xy)
    return _are_degrees(xy) or bool((np.abs([least, most]) < _SPOT_M / 2).all())


def _are_degrees(xy: np.ndarray) -> bool:
    least, most = _range(xy)
    return bool((most - least < _DEGREES_ACROSS).all())


def _what_is_wrong(sample: _Sample, units: TableUnits) -> str:
    least, most = _range(sample.xy)
    found = f"has x from {least[0]:.5g} to {most[0]:.5g} and y from {least[1]:.5g} to {most[1]:.5g}"
    if _are_degrees(sample.xy):
        return f"{found}, which look like degrees of longitude and latitude; convert them to metres on the pitch"
    measure = f"a {units.grid[0]:g} × {units.grid[1]:g} grid" if units.grid else units.unit
    problem = f"{found}, which does not fit {measure} from the {units.origin} of a {units.pitch} pitch"
    general = f"Give its pitch, origin and unit (--pitch, --origin, --unit, --grid, --swap-axes), {_IN_THE_WINDOW}"
    if likely := _likeliest(sample, units):
        return f"{problem}. It would fit {' or '.join(map(_options, likely))}. {general}"
    return f"{problem}. {general}"


def _likeliest(sample: _Sample, stated: TableUnits) -> list[TableUnits]:
    """Return the usual units under which play fills the pitch best, with any that are too like them to tell apart."""
    plain = TableUnits(stated.pitch, "centre" if _straddles_zero(sample.xy) else "corner")
    usual = [*(replace(plain, unit=unit) for unit in UNITS_M), *(replace(plain, grid=grid) for grid in GRIDS)]
    fitting = [units for units in usual if _fits(sample, units)]
    others = [units for units in usual if units not in fitting]
    fitting += [replace(units, swap_axes=True) for units in others if _are_axes_swapped(sample, units)]
    ends, pitch = np.array(_range(sample.xy)), stated.pitch
    fitting = [units for units in fitting if _outside_m(_metres(ends, units), pitch).max() < _RUN_OFF_M] or fitting
    largest = max((_scale_m(units).prod() for units in fitting), default=0)  # a small enough unit fits anything
    return [units for units in fitting if _scale_m(units).prod() > _ALIKE_AREA * largest]


def _straddles_zero(xy: np.ndarray) -> bool:
    least, most = _range(xy)
    return bool((-least > most / 4).any())


def _options(units: TableUnits) -> str:
    scale = f"--grid {units.grid[0]:g}x{units.grid[1]:g}" if units.grid else f"--unit {units.unit}"
    return f"{scale} --origin {units.origin}" + (" --swap-axes" if units.swap_axes else "")
