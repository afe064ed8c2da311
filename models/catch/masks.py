"""Masks name the parts of a window that an explanation can hide from a model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from pipeline.catch.attempts import WINDOW_BEFORE_S
from pipeline.catch.windows import Window

MOMENTS_S = np.array([-0.5, -0.15, 0.1, 0.3, 0.6, 0.9, 1.2, 1.5])
"""These are the moments' edges, counted from the key frame."""
MOMENTS = len(MOMENTS_S) - 1
REGIONS = (3, 4)
"""The picture is divided into so many rows and columns."""


@dataclass(frozen=True, eq=False)
class Shown:
    """A mask says which parts of a window a model is shown.

    What is hidden comes from another attempt, or is silent and still.
    """

    sound: np.ndarray
    """The sound is shown or hidden for each of the MOMENTS."""
    picture: np.ndarray
    """The picture is shown or hidden for each of the MOMENTS."""
    regions: np.ndarray
    """The array has the shape REGIONS."""

    def sound_steps(self, steps: int) -> np.ndarray:
        """Return (steps,) whether the sound is shown, over the whole window."""
        return self.sound[_moment(np.linspace(-WINDOW_BEFORE_S, MOMENTS_S[-1], steps))]

    def pixels(self, offsets_s: np.ndarray, height: int, width: int) -> np.ndarray:
        """Return (offsets, height, width) whether each pixel is shown."""
        rows, columns = (np.arange(size) * count // size for size, count in zip((height, width), REGIONS, strict=True))
        return self.picture[_moment(offsets_s), None, None] & self.regions[rows][:, columns]

    def cells(self, offsets_s: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Return (offsets, rows, columns) whether each cell of a moving grid is shown.

        Their (offsets, rows, columns, 2) `places` are shares of the picture's width and height.
        """
        counts = np.array(REGIONS)
        regions = (places[..., ::-1] * counts).clip(0, counts - 1).astype(int)
        return self.picture[_moment(offsets_s), None, None] & self.regions[regions[..., 0], regions[..., 1]]


EVERYTHING = Shown(np.ones(MOMENTS, bool), np.ones(MOMENTS, bool), np.ones(REGIONS, bool))


def _moment(offsets_s: np.ndarray) -> np.ndarray:
    return (MOMENTS_S.searchsorted(offsets_s, "right") - 1).clip(0, MOMENTS - 1)


Judge = Callable[[list[Shown]], np.ndarray]
"""A judge gives the probability of a catch for each variant."""


@runtime_checkable
class Explainable(Protocol):
    """An explainable catch model judges one window, whole or with parts hidden, for explanations and live verdicts."""

    threshold: float

    def inputs_of(self, window: Window) -> object:
        """Return the inputs of this window alone, as row 0, without a look at any cache."""

    def judge(self, window: Window, other: Window | None = None) -> Judge: ...
