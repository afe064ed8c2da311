"""Cleaning takes the faults out of a period's positions, and counts them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from pipeline.soccer.match import SIDE, Pitch

OFF_PITCH_M = 20.0
FROZEN_S = 20.0
FROZEN_TO_THE_END_S = 8.0
_UNDERGROUND_M = -5
_MOSTLY_STILL = 0.5

LeftOut = Counter[str]
"""This counts the positions that were left out, by cause."""


@dataclass(frozen=True, eq=False)
class Sightings:
    """(n,) arrays, sorted by `who` and then by `frame`. The ball is the last `who`."""

    who: np.ndarray
    frame: np.ndarray
    xyz: np.ndarray

    def __getitem__(self, kept: np.ndarray) -> "Sightings":
        return Sightings(self.who[kept], self.frame[kept], self.xyz[kept])

    @property
    def still(self) -> np.ndarray:
        """(n,) whether each repeats the position before it."""
        same = (np.diff(self.who) == 0) & (self.xyz[1:, :2] == self.xyz[:-1, :2]).all(axis=1)
        return np.r_[False, same][: len(self.who)]


def clean(who: np.ndarray, frame: np.ndarray, xyz: np.ndarray, pitch: Pitch, left_out: LeftOut) -> Sightings:
    """The result is the same whatever the order of the rows, and however often one is repeated."""
    seen = np.isfinite(xyz[:, :2]).all(axis=1) & ~(xyz[:, 2] < _UNDERGROUND_M)  # some providers park a lost ball there
    near = (np.abs(xyz[:, :2]) <= np.array([pitch.length_m, pitch.width_m]) / 2 + OFF_PITCH_M).all(axis=1)
    left_out["far off the pitch"] += int((seen & ~near).sum())
    rows = np.flatnonzero(seen & near)
    sightings = Sightings(who, frame, xyz)[rows[np.lexsort((frame[rows], who[rows]))]]
    new = (np.diff(sightings.who, prepend=-1) != 0) | (np.diff(sightings.frame, prepend=-1) != 0)
    group = np.cumsum(new)
    conflicting = np.isin(group, group[~new & ~sightings.still])
    left_out["in conflict with another row for the same object and time"] += int(conflicting.sum())
    left_out["repeated"] += int((~new & ~conflicting).sum())
    return sightings[new & ~conflicting]


def without_frozen(
    players: Sightings, times_s: np.ndarray, ever_moves: np.ndarray, team_of: np.ndarray, left_out: LeftOut
) -> Sightings:
    """Some systems go on reporting a player where he left the pitch, or before he came on."""
    still = players.still
    if not len(still) or still.mean() > _MOSTLY_STILL:  # a drill or a diagram, in which standing still means nothing
        return players
    firsts = np.flatnonzero(~still)
    lasts = np.r_[firsts[1:], len(still)] - 1
    limit_s = np.where(players.frame[lasts] == len(times_s) - 1, FROZEN_TO_THE_END_S, FROZEN_S)
    stood_s, spell_of = times_s[players.frame[lasts]] - times_s[players.frame[firsts]], np.cumsum(~still) - 1
    frozen = (stood_s >= limit_s)[spell_of]
    side = players.frame * 2 + team_of[players.who]
    frozen &= (ever_moves[players.who] & still) | (np.bincount(side)[side] > SIDE)
    left_out["of players frozen in place"] += int(frozen.sum())
    return players[~frozen]
