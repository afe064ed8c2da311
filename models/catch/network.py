"""The catch paper's three networks share this base class."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from models.catch.masks import Judge, Shown
from models.network import Network
from pipeline.catch.windows import Window

_AT_ONCE = 32


class CatchNetwork[Inputs](Network[Inputs]):
    """A catch network can also judge a single window, whole or with parts hidden."""

    @abstractmethod
    def inputs_of(self, window: Window) -> Inputs:
        """Return the inputs of this window alone, as row 0."""

    @abstractmethod
    def masked(self, window: Window, other: Window | None) -> Callable[[list[Shown]], Any]:
        """Return a function that makes batches of one window with parts of it hidden, or taken from `other`."""

    def judge(self, window: Window, other: Window | None = None) -> Judge:
        batch = self.masked(window, other)

        def probabilities(variants: list[Shown]) -> np.ndarray:
            parts = [variants[start : start + _AT_ONCE] for start in range(0, len(variants), _AT_ONCE)]
            return np.concatenate([self.model.predict_on_batch(batch(part))[:, 0] for part in parts])

        return probabilities
