"""Overlays are what is shown over a recording's pictures. They are plain values, so views and exports share them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, eq=False)
class Overlay:
    """An overlay shows on every frame, unless it names some."""

    frames: range | None = field(default=None, kw_only=True)

    def shows_on(self, frame: int) -> bool:
        return self.frames is None or frame in self.frames


@dataclass(frozen=True)
class Badge(Overlay):
    """A badge is a few words in the top left corner. Several stand one under the other."""

    text: str


@dataclass(frozen=True, eq=False)
class Pushes(Overlay):
    """This overlay tints each region of the picture by how it pushes a prediction."""

    by_region: np.ndarray
    """These are (rows, columns) changes in probability."""


Painter = Callable[[np.ndarray, Sequence[Overlay], int], np.ndarray]
"""A painter draws overlays into the RGB picture of a frame. Exports are handed one, since drawing takes Qt."""

SIMULATED = Badge("Simulated")


def marking(is_simulated: bool) -> list[Overlay]:
    """Return the overlays that must go with a recording wherever it shows."""
    return [SIMULATED] if is_simulated else []
