"""Why a model judged a possession as it did: by metric and team, and by player and moment."""

from dataclasses import dataclass

import numpy as np

from models.shapley import attribute
from models.zone.features import PHASE_OF_COLUMN, PHASES
from models.zone.masks import Explainable, Judge, Shown
from models.zone.windows import ZoneWindow
from pipeline.soccer.match import SIDE
from pipeline.soccer.metrics import METRICS, SIDES, metric_label

BESIDES_GRAPHS = ("Ball", "Team shape")
GROUPS = (*BESIDES_GRAPHS, *(f"{side.capitalize()}: {metric_label(metric)}" for side in SIDES for metric in METRICS))


@dataclass(frozen=True, eq=False)
class ZoneExplanation:
    """Values are in probability of success. `base` and `by_group` add up to `probability`."""

    probability: float
    base: float
    """For a window that is average in everything."""
    by_group: np.ndarray
    """As in GROUPS."""
    by_player: np.ndarray
    """(2, 11, PHASES) by the rhythm's rows. With the ball and team shape, they too add up from `base`."""
    players: np.ndarray
    """(2, 11) whose each row is."""
    times_s: np.ndarray
    """(167,) of the rhythm's columns."""

    @property
    def shares(self) -> dict[str, float]:
        return dict(zip(GROUPS, np.abs(self.by_group).tolist(), strict=True))

    @property
    def on_rhythm(self) -> np.ndarray:
        """(11, 167, 16) each player's and moment's value, shared among the metrics by their size."""
        sizes = np.abs(self.by_group[len(BESIDES_GRAPHS) :]).reshape(2, 1, 1, -1)
        spread = (
            self.by_player[:, :, PHASE_OF_COLUMN, None] * sizes / np.maximum(sizes.sum(axis=3, keepdims=True), 1e-12)
        )
        return spread.transpose(1, 2, 0, 3).reshape(SIDE, len(PHASE_OF_COLUMN), -1)

    def push(self, player: int, time_s: float) -> float:
        """From −1 to 1 of the largest, and 0 outside the window."""
        rows = np.argwhere(self.players == player)
        if not (len(rows) and self.times_s[0] <= time_s <= self.times_s[-1]):
            return 0.0
        phase = PHASE_OF_COLUMN[self.times_s.searchsorted(time_s)]
        return float(self.by_player[*rows[0], phase] / max(np.abs(self.by_player).max(), 1e-12))

    def __str__(self) -> str:
        largest = ", ".join(f"{GROUPS[n]} {self.by_group[n]:+.0%}" for n in np.argsort(-np.abs(self.by_group))[:3])
        return f"Success {self.probability:.0%}: {self.base:.0%} for an average window, then above all {largest}"


def _attribute(judge: Judge, shape: tuple[int, ...], evaluations: int) -> tuple[float, np.ndarray]:
    """Over the ball, the team shape, and the graphs cut into `shape`."""

    def shown(rows: np.ndarray) -> np.ndarray:
        return judge(Shown(rows[:, 0], rows[:, 1], rows[:, 2:].reshape(-1, *shape)))

    return attribute(shown, 2 + int(np.prod(shape)), evaluations)


def explain_zone(model: Explainable, window: ZoneWindow, by_player: bool = True) -> ZoneExplanation:
    judge, players = model.judge(window), np.zeros((2, SIDE, PHASES))
    base, groups = _attribute(judge, (2, 1, 1, len(METRICS)), model.evaluations // (2 if by_player else 4))
    if by_player:
        players = _attribute(judge, (*players.shape, 1), model.evaluations)[1][2:].reshape(players.shape)
    return ZoneExplanation(base + groups.sum(), base, groups, players, window.rhythm.players, window.rhythm.times_s)
