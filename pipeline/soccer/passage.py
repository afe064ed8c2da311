"""A passage is a stretch of play with its pass graphs, as replay, rhythms and models read it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.soccer.graph import Graphs, pass_graphs
from pipeline.soccer.match import NOBODY, MatchFacts, Positions
from pipeline.soccer.match_file import MatchFile
from pipeline.soccer.possessions import EPSILON_S, Possession

_STALE_AFTER_FRAMES, _STALE_AFTER_S = 2, 0.2
"""A frame stands for the moments after it until both of these have passed."""


@dataclass(frozen=True, eq=False)
class Passage:
    """A passage holds the frames of a stretch of play in or around one possession."""

    facts: MatchFacts
    possession: Possession
    first: int
    """This is the period's frame at which it starts."""
    times_s: np.ndarray
    ball: np.ndarray
    positions: Positions
    marking_m: float

    @cached_property
    def graphs(self) -> Graphs:
        return pass_graphs(self.positions.xy, self.marking_m)

    @property
    def team(self) -> int:
        """Return the one that attacks."""
        return self.possession.span.team

    @property
    def teams(self) -> list[int]:
        """Return the attacking team, and then the defending one."""
        return [self.team, 1 - self.team]

    def frames_at(self, times_s: np.ndarray) -> np.ndarray:
        """Return the latest frame at or before each time, or NOBODY where the data has a gap or has ended."""
        frames = self.times_s.searchsorted(times_s + EPSILON_S) - 1
        stale = (
            times_s - self.times_s[frames] > max(_STALE_AFTER_FRAMES / self.facts.rate_hz, _STALE_AFTER_S) + EPSILON_S
        )
        return np.where(stale | (frames < 0), NOBODY, frames)

    def track(self, player: int, values: np.ndarray) -> np.ndarray:
        """Return one player's (frames, ...) of `values`, which is (frames, 2, slots, ...). NaN while unseen."""
        frames, teams, slots = np.nonzero(self.positions.who == player)
        track = np.full((len(values), *values.shape[3:]), np.nan)
        track[frames] = values[frames, teams, slots]
        return track

    @cached_property
    def ball_for_replay(self) -> np.ndarray:
        """A ball that is known only at events glides between them. That looks ahead, so no model reads it."""
        moves = np.flatnonzero((np.diff(self.ball[:, :2], axis=0, prepend=np.inf) != 0).any(axis=1))
        moves = moves[~np.isnan(self.ball[moves, 0])]
        if not (self.facts.ball_from_events and len(moves)):
            return self.ball
        return np.stack([np.interp(self.times_s, self.times_s[moves], axis[moves], np.nan) for axis in self.ball.T], 1)


def read_passage(
    file: MatchFile,
    possession: Possession,
    start_s: float,
    end_s: float,
    marking_m: float,
    whole: Positions | None = None,
) -> Passage:
    """`whole` is the period's positions. Reading it once is quicker than opening the file for many passages."""
    period = file.period(possession.span.period)
    first, stop = period.times_s.searchsorted([start_s - EPSILON_S, end_s + EPSILON_S]).tolist()
    frames = slice(first, stop)
    positions = Positions(whole.who[frames], whole.xy[frames]) if whole else file.positions(period.number, frames)
    return Passage(file.facts, possession, first, period.times_s[frames], period.ball[frames], positions, marking_m)
