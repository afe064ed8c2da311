"""An explanation says why a model judged a possession as it did: by metric and team, and by player and moment."""

from dataclasses import dataclass
from itertools import product
from math import comb

import numpy as np

from models.shapley import attribute
from models.zone.features import PHASE_OF_COLUMN, PHASE_STARTS
from models.zone.masks import Explainable, Judge, Reads, Shown
from models.zone.windows import ZoneWindow
from pipeline.soccer.match import SIDE
from pipeline.soccer.metrics import METRICS, SIDES, metric_label

BESIDES_GRAPHS = ("Ball", "Team shape")
GROUPS = (*BESIDES_GRAPHS, *(f"{side.capitalize()}: {metric_label(metric)}" for side in SIDES for metric in METRICS))
_FAINTEST = 0.001
"""This is a probability. Scaling anything smaller up to a full glow would only show rounding."""
_GROUPS_NAMED = 3


@dataclass(frozen=True, eq=False)
class ZoneExplanation:
    """An explanation holds one window's SHAP values, in probability of success.

    `base` and `by_group` add up to `probability`.
    """

    probability: float
    base: float
    """This is the probability for a window that is usual in everything."""
    by_group: np.ndarray
    """The values are in the order of GROUPS."""
    by_player: np.ndarray
    """The values are (2, 11, PHASES) by the rhythm's rows. They add up to the same as the sixteen metrics."""
    players: np.ndarray
    """The (2, 11) array says which player each row is."""
    times_s: np.ndarray
    """These are the (167,) times of the rhythm's columns."""

    @property
    def shares(self) -> dict[str, float]:
        return dict(zip(GROUPS, np.abs(self.by_group).tolist(), strict=True))

    @property
    def players_matter(self) -> bool:
        return bool(np.abs(self.by_player).max() >= _FAINTEST)

    @property
    def on_rhythm(self) -> np.ndarray:
        """The (11, 167, 16) array holds each player's and moment's value, shared among the metrics by their size."""
        sizes = np.abs(self.by_group[len(BESIDES_GRAPHS) :]).reshape(2, 1, 1, -1)
        by_column = (self.by_player / np.bincount(PHASE_OF_COLUMN))[:, :, PHASE_OF_COLUMN, None]
        spread = by_column * sizes / np.maximum(sizes.sum(axis=3, keepdims=True), 1e-12)
        return spread.transpose(1, 2, 0, 3).reshape(SIDE, len(PHASE_OF_COLUMN), -1)

    def push(self, player: int, time_s: float) -> float:
        """Return the player's value at that time, from −1 to 1 of the largest, and 0 outside the window."""
        rows = np.argwhere(self.players == player)
        if not (self.players_matter and len(rows) and self.times_s[0] <= time_s <= self.times_s[-1]):
            return 0.0
        phase = PHASE_OF_COLUMN[self.times_s.searchsorted(time_s)]
        return float(self.by_player[*rows[0], phase] / np.abs(self.by_player).max())

    def __str__(self) -> str:
        largest = ", ".join(
            f"{GROUPS[n]} {self.by_group[n]:+.0%}" for n in np.argsort(-np.abs(self.by_group))[:_GROUPS_NAMED]
        )
        return f"Chance of success {self.probability:.0%}: {self.base:.0%} for a usual window, then above all {largest}"


def _among_parts(judge: Judge, reads: Reads) -> tuple[float, np.ndarray]:
    """Return the exact values of the ball, the team shape, and the graphs as a whole."""

    def shown(rows: np.ndarray) -> np.ndarray:
        every = np.ones((len(rows), len(reads)), bool)
        every[:, np.array(reads)] = rows
        return judge(Shown(every[:, 0], every[:, 1], every[:, 2].reshape(-1, 1, 1, 1, 1)))

    values = np.zeros(len(reads))
    base, values[np.array(reads)] = attribute(shown, sum(reads), 2 ** sum(reads))
    return base, values


def _within_graphs(judge: Judge, reads: Reads, cut: np.ndarray, evaluations: int) -> np.ndarray:
    """Return the graphs' value, divided among the true cells of `cut`.

    These are Owen values: each variant is judged with and without the other parts, under Shapley's weights,
    so every way of cutting the graphs adds up to the same total.
    """
    values = np.zeros(cut.shape)
    if not (reads.graph and cut.any()):
        return values
    others = list(product(*((False, True) if read else (False,) for read in (reads.ball, reads.shape))))
    weights = [1 / (sum(reads) * comb(sum(reads) - 1, sum(each))) for each in others]

    def shown(rows: np.ndarray) -> np.ndarray:
        graph = np.ones((len(rows), *cut.shape), bool)
        graph[:, cut] = rows
        judged = [judge(Shown(np.full(len(rows), ball), np.full(len(rows), shape), graph)) for ball, shape in others]
        return np.average(judged, axis=0, weights=weights)

    _base, values[cut] = attribute(shown, int(cut.sum()), evaluations)
    return values


def explain_zone(model: Explainable, window: ZoneWindow, by_player: bool = True) -> ZoneExplanation:
    judge, rhythm = model.judge(window), window.rhythm
    base, parts = _among_parts(judge, model.reads)
    every_metric = np.ones((2, 1, 1, len(METRICS)), bool)
    metrics = _within_graphs(judge, model.reads, every_metric, model.evaluations // (2 if by_player else 4))
    seen = np.logical_or.reduceat(rhythm.present, PHASE_STARTS, axis=2)[..., None]
    players_and_phases = seen if by_player else np.zeros_like(seen)
    players = _within_graphs(judge, model.reads, players_and_phases, model.evaluations)[..., 0]
    groups = np.r_[parts[: len(BESIDES_GRAPHS)], metrics.ravel()]
    return ZoneExplanation(base + float(parts.sum()), base, groups, players, rhythm.players, rhythm.times_s)
