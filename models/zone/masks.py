"""Masks name the parts of a window that an explanation can hide from a soccer model, and what stands in for them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from models.zone.windows import ZoneWindow
from pipeline.soccer.match import SIDE


@dataclass(frozen=True, eq=False)
class Shown:
    """A mask says which parts are shown in n variants of one window.

    What is hidden takes its usual value in training.
    """

    ball: np.ndarray
    """The array has a boolean for each of the n variants."""
    shape: np.ndarray
    """The array has a boolean for each of the n variants."""
    graph: np.ndarray
    """The array is (n, 2 sides, 11 players, PHASES, 8 metrics), or anything that broadcasts to it."""


Judge = Callable[[Shown], np.ndarray]
"""A judge gives (n,) probabilities of success."""


class Reads(NamedTuple):
    """These flags say which of the fields of `Shown` a model has any use for."""

    ball: bool
    shape: bool
    graph: bool


@runtime_checkable
class Explainable(Protocol):
    """An explainable soccer model judges a window with parts of it hidden."""

    reads: Reads
    evaluations: int
    """An explanation can afford so many variants of the graphs."""

    def judge(self, window: ZoneWindow) -> Judge: ...


def usual_by_rank(values: np.ndarray) -> np.ndarray:
    """Return (2, 11, 1, 8) each metric's mean from a team's lowest player to its highest.

    `values` is (n, 2, 11, moments, 8), NaN where a player is unseen. One mean for all would give a team
    of equals, which no model has ever seen.
    """
    seen = (~np.isnan(values)).sum(axis=2, keepdims=True)
    picks = ((np.arange(SIDE)[:, None, None] + 0.5) / SIDE * seen).astype(int)
    return np.nanmean(np.take_along_axis(np.sort(values, axis=2), picks, axis=2), axis=(0, 3), dtype=float)[:, :, None]


def stand_ins(values: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Return, for (2, 11, moments, 8), what is usual for each player's rank in the team. The unseen stay unseen."""
    unseen, ranks = np.isnan(values), values.argsort(axis=1).argsort(axis=1)
    picks = ((ranks + 0.5) / (~unseen).sum(axis=1, keepdims=True).clip(1) * SIDE).astype(int).clip(0, SIDE - 1)
    return np.where(unseen, np.nan, np.take_along_axis(usual, picks, axis=1)).astype(values.dtype)
