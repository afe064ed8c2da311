"""The parts of a window that an explanation can hide from a soccer model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from models.zone.windows import ZoneWindow


@dataclass(frozen=True, eq=False)
class Shown:
    """For n variants of one window. What is hidden takes its mean over the training data."""

    ball: np.ndarray
    """(n,)"""
    shape: np.ndarray
    """(n,)"""
    graph: np.ndarray
    """(n, 2 sides, 11 players, PHASES, 8 metrics), or anything that broadcasts to it."""


Judge = Callable[[Shown], np.ndarray]
"""(n,) probabilities of success."""


class Explainable(Protocol):
    evaluations: int
    """How many variants it can judge in about a second."""

    def judge(self, window: ZoneWindow) -> Judge: ...
