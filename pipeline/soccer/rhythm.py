"""The visual rhythm shows every player's metrics over a window, as an image of 16 channels."""

from dataclasses import dataclass

import numpy as np

from pipeline.soccer.match import NOBODY, SIDE
from pipeline.soccer.metrics import METRICS, SIDES
from pipeline.soccer.passage import Passage

COLUMNS = 167
CHANNELS = tuple(f"{side} {metric}" for side in SIDES for metric in METRICS)
_ROUNDING_S = 1e-6


@dataclass(frozen=True, eq=False)
class Rhythm:
    """A rhythm is a stretch of play as an image of players, moments and metrics."""

    values: np.ndarray
    """(11, 167, 16) float32, not scaled: the attackers' metrics, then the defenders'."""
    players: np.ndarray
    """(2, 11) whose each row is, from their own goal forward, or NOBODY. Attackers first."""
    present: np.ndarray
    """(2, 11, 167)"""
    times_s: np.ndarray
    """(167,)"""


def visual_rhythm(passage: Passage, start_s: float, span_s: float) -> Rhythm:
    times_s = np.linspace(start_s, start_s + span_s, COLUMNS)
    frames = np.where(times_s <= passage.possession.end_s + _ROUNDING_S, passage.frames_at(times_s), NOBODY)
    values = np.zeros((SIDE, COLUMNS, len(SIDES), len(METRICS)), np.float32)
    players, present = np.full((2, SIDE), NOBODY), np.zeros((2, SIDE, COLUMNS), bool)
    for side, team in enumerate(passage.teams):
        who = np.where(frames[:, None] == NOBODY, NOBODY, passage.positions.who[frames, team])
        column, slot = np.nonzero(who != NOBODY)
        ids, identity, seen = np.unique(who[column, slot], return_inverse=True, return_counts=True)
        direction = passage.possession.direction if team == passage.team else -passage.possession.direction
        forward = passage.positions.xy[frames[column], team, slot, 0] * direction
        kept = np.argsort(-seen, kind="stable")[:SIDE]
        mean_forward = np.bincount(identity, forward, len(ids)) / seen
        kept = kept[np.argsort(mean_forward[kept], kind="stable")]
        row_of = np.full(len(ids), NOBODY)
        row_of[kept], players[side, : len(kept)] = np.arange(len(kept)), ids[kept]
        row, column, slot = (array[row_of[identity] != NOBODY] for array in (row_of[identity], column, slot))
        values[row, column, side] = passage.graphs.metrics[frames[column], team, slot]
        present[side, row, column] = True
    return Rhythm(values.reshape(SIDE, COLUMNS, -1), players, present, times_s)
