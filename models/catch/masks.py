"""The parts of a window that an explanation can hide from a model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pipeline.catch.attempts import WINDOW_BEFORE_S
from pipeline.catch.windows import Window

MOMENTS_S = np.array([-0.5, -0.15, 0.1, 0.3, 0.6, 0.9, 1.2, 1.5])
"""Their edges, from the key frame."""
MOMENTS = len(MOMENTS_S) - 1
REGIONS = (3, 4)
"""Rows and columns."""


@dataclass(frozen=True, eq=False)
class Shown:
    """Which parts of a window a model is shown. What is hidden comes from another attempt, or is silent and still."""

    sound: np.ndarray
    """(MOMENTS,)"""
    picture: np.ndarray
    """(MOMENTS,)"""
    regions: np.ndarray
    """REGIONS"""

    def sound_steps(self, steps: int) -> np.ndarray:
        """(steps,) over the whole window."""
        return self.sound[_moment(np.linspace(-WINDOW_BEFORE_S, MOMENTS_S[-1], steps))]

    def pixels(self, offsets_s: np.ndarray, height: int, width: int) -> np.ndarray:
        """(offsets, height, width)"""
        rows, columns = (np.arange(size) * count // size for size, count in zip((height, width), REGIONS, strict=True))
        return self.picture[_moment(offsets_s), None, None] & self.regions[rows][:, columns]


EVERYTHING = Shown(np.ones(MOMENTS, bool), np.ones(MOMENTS, bool), np.ones(REGIONS, bool))


def _moment(offsets_s: np.ndarray) -> np.ndarray:
    return (MOMENTS_S.searchsorted(offsets_s, "right") - 1).clip(0, MOMENTS - 1)


Judge = Callable[[list[Shown]], np.ndarray]
"""The probability of a catch, for each."""


class Explainable(Protocol):
    """What explanations and live verdicts need of a catch model: it judges one window, whole or with parts hidden."""

    threshold: float

    def inputs_of(self, window: Window) -> object:
        """Return the inputs of this window alone, as row 0, without a look at any cache."""

    def judge(self, window: Window, other: Window | None = None) -> Judge: ...
