"""DVideo, the soccer paper's format, has a `.2d` file of positions and an `.ant` file of events for each half."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from pipeline.errors import FileError, SidelineError
from pipeline.soccer.match import Pitch
from pipeline.soccer.reading.tracking import BALL, Tracking, typed

PITCH = Pitch(110, 73.8)
_RATE_HZ = 30
_FIRST_TEAM_SLOTS = 14
_MOST_SLOTS = 30
_STOPPAGES = (12, 13, 14)  # offside, foul, goal
_RESTARTS = (9, 10, 11)  # goal kick, throw-in, corner
_CENTRE = np.array([PITCH.length_m, PITCH.width_m]) / 2
_ABSENT_AT_OR_BELOW = -100
"""Such a coordinate stands for a player who is not on the pitch."""
_EVENT_COLUMNS = 6
_FRAME, _PLAYER, _X, _Y, _ACTION = 0, 1, 2, 3, 4
"""These are the first columns of an `.ant` file. A `.2d` file also begins with the frame."""


def read_dvideo(positions: Sequence[Path], events: Sequence[Path]) -> Tracking:
    if len(positions) != len(events):
        given = f"{len(positions)} .2d and {len(events)} .ant"
        raise SidelineError(f"DVideo needs a .2d and an .ant file for each half, but was given {given}")
    for pair in zip(positions, events, strict=True):
        if len({_named_half(path) for path in pair} - {0}) > 1:
            raise FileError(pair[0], f"has no .ant file of its half; {pair[1].name} is of another")
    numbers = [_named_half(path) or number for number, path in enumerate(positions, start=1)]
    if len(set(numbers)) < len(numbers):
        raise SidelineError("Two .2d files are of the same half; import one match at a time")
    halves = [_half(*half) for half in zip(numbers, positions, events, strict=True)]
    roster = {str(slot): ("", str(slot)) for slot in range(1, _MOST_SLOTS + 1)}
    notes = ("The ball is not tracked. Replay moves it between events; models see its last known position.",)
    return Tracking(positions[0].stem, "DVideo", ("home", "away"), PITCH, pl.concat(halves), roster, notes)


def _named_half(path: Path) -> int:
    """The paper's files carry T1 or T2 in their names. Other names give 0."""
    found = re.search(r"T([1-4])(?!\d)", path.stem)
    return int(found[1]) if found else 0


def _numbers(path: Path) -> np.ndarray:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # an empty file is refused below
            values = np.loadtxt(path, ndmin=2, encoding="utf-8-sig")
    except ValueError as error:
        raise FileError(path, f"is not rows of numbers of one length ({str(error).split(';')[0]})") from None
    if not values.size:
        raise FileError(path, "is empty")
    return values


def _in_play_after(actions: np.ndarray) -> np.ndarray:
    """Say it for each event. The files do not say when the ball went out, so all the wait before a restart is dead."""
    before_restart = np.append(np.isin(actions[1:], _RESTARTS), False)
    return ~np.isin(actions, _STOPPAGES) & ~before_restart


def _half(period: int, positions: Path, events: Path) -> pl.DataFrame:
    table, log = _numbers(positions), _numbers(events)
    slots, spare = divmod(table.shape[1] - 1, 2)
    if spare or not 0 < slots <= _MOST_SLOTS or not np.isfinite(table[:, _FRAME]).all():
        raise FileError(positions, f"needs a frame number, then x and y for up to {_MOST_SLOTS} players, in each row")
    if log.shape[1] != _EVENT_COLUMNS or not ((log[:, _PLAYER] >= 1) & (log[:, _PLAYER] <= slots)).all():
        raise FileError(events, f"needs frame, player (1 to {slots}), x, y, action and success in each row")
    frames, log = table[:, _FRAME], log[np.argsort(log[:, _FRAME], kind="stable")]
    times_s = (frames - frames.min()) / _RATE_HZ
    xy = table[:, 1:].reshape(-1, 2)
    xy = np.where((xy <= _ABSENT_AT_OR_BELOW).any(axis=1, keepdims=True), np.nan, xy - _CENTRE)
    slot = np.tile(np.arange(1, slots + 1), len(frames))
    players = pl.DataFrame(
        {
            "time_s": times_s.repeat(slots),
            "team": slot > _FIRST_TEAM_SLOTS,
            "player": slot,
            "x": xy[:, 0],
            "y": xy[:, 1],
        }
    ).with_columns(pl.col("player").cast(pl.String))
    latest = log[:, _FRAME].searchsorted(frames, "right") - 1
    begun, event = latest >= 0, log[latest[latest >= 0]]
    in_play, player = _in_play_after(log[:, _ACTION])[latest[begun]], event[:, _PLAYER].astype(int)
    is_touch = (event[:, _FRAME] == frames[begun]) & ~np.isin(event[:, _ACTION], _STOPPAGES)
    ball = pl.DataFrame(
        {
            "time_s": times_s[begun],
            "x": event[:, _X] - _CENTRE[0],
            "y": event[:, _Y] - _CENTRE[1],
            "in_play": in_play,
            "owner": player > _FIRST_TEAM_SLOTS,
            "toucher": pl.Series(player.astype(str)).set(pl.Series(~is_touch), None),
        }
    ).with_columns(team=BALL)
    return pl.concat(typed(rows.with_columns(period=period)) for rows in (players, ball))
