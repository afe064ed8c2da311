"""A scale that is a tenth too large shows in a short clip only by how often play runs past the lines.

The limits come from 30 s clips of real matches: one with players, two with players at each touch, and four with
the ball alone. `benchmarks.units` measures them.
"""

from pathlib import Path

import polars as pl

from pipeline.errors import FileError
from pipeline.soccer.match import SIDE, Pitch
from pipeline.soccer.reading.cleaning import OFF_PITCH_M
from pipeline.soccer.reading.tracking import BALL

_SPELL_S = 30
_PLAYER_OUTSIDE_M = 1.0
"""A third player was never over 0.5 m outside in one clip, and a second was over 1 m in about one clip of 50."""
_BALL_OUTSIDE_M = 2.0
"""A ball in play was further outside in one clip of 50."""
_DOUBTFUL_PLAYERS, _TOO_MANY_PLAYERS = 2, 3
_DOUBTFUL_SHARE, _CERTAIN_SHARE = 0.25, 0.5
"""These are shares of a table's spells."""

_LIKELY = "as when it is in yards (--unit yd) or on a 120 × 80 grid (--grid 120x80), or on a larger pitch (--pitch)"


def check_lines(path: Path, rows: pl.DataFrame, pitch: Pitch) -> list[str]:
    """Refuse rows, in metres and seconds, whose scale is certainly too large. Return a note if it may be."""
    time, is_ball = pl.col("time_s"), pl.col("team") == BALL
    past_m = pl.max_horizontal(pl.col("x").abs() - pitch.length_m / 2, pl.col("y").abs() - pitch.width_m / 2)
    rows = rows.filter(time.is_finite()).select("period", "time_s", "team", "player", "in_play", "owner", past_m=past_m)
    frames = _frames(rows)
    if frames.is_empty():
        return []
    outside = rows.filter(pl.col("past_m").is_between(_PLAYER_OUTSIDE_M, OFF_PITCH_M)).join(
        frames, on=["period", "time_s"]
    )
    players = outside.filter(~is_ball, ~pl.col("has_substitutes"))
    far_ball = outside.filter(is_ball, pl.col("past_m") > _BALL_OUTSIDE_M)
    spells = frames["spell"].n_unique()
    # A goal is celebrated off the pitch, so only a table that says when the ball is in play can be refused.
    if len(_spells_with(_TOO_MANY_PLAYERS, players.filter("is_said_in_play"))) > _CERTAIN_SHARE * spells:
        raise FileError(path, f"has several players outside a {pitch} pitch while the ball is in play, {_LIKELY}")
    doubtful = _spells_with(_DOUBTFUL_PLAYERS, players.filter("may_be_in_play"))
    doubtful |= set(far_ball.filter("may_be_in_play")["spell"])
    if len(doubtful) > _DOUBTFUL_SHARE * spells:
        return [f"Check the table's units: play runs further past the lines than it usually does, {_LIKELY}."]
    return []


def _frames(rows: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each frame, with its spell of about `_SPELL_S` and what the table says of it."""
    time, in_play, is_owned = pl.col("time_s"), pl.col("in_play"), pl.col("is_owned")
    frames = rows.group_by("period", "time_s").agg(
        in_play.min(),
        is_owned=pl.col("owner").is_not_null().any(),
        has_substitutes=pl.max_horizontal((pl.col("team") == team).sum() for team in (0, 1)) > SIDE,
    )
    since_s, length_s = time - time.min(), time.max() - time.min()
    spells = (length_s / _SPELL_S).round().clip(1)
    spell = (since_s / length_s * spells).fill_nan(0).floor().clip(upper_bound=spells - 1).over("period")
    return frames.select(
        "period",
        "time_s",
        "has_substitutes",
        spell=pl.struct("period", spell).rank("dense"),
        is_said_in_play=in_play.fill_null(False),
        may_be_in_play=in_play.fill_null(is_owned | ~is_owned.any()),
    )


def _spells_with(count: int, players: pl.DataFrame) -> set[int]:
    """Return the spells in which these rows hold at least so many different players."""
    counts = players.group_by("spell").agg(players=pl.struct("team", "player").n_unique())
    return set(counts.filter(pl.col("players") >= count)["spell"])
