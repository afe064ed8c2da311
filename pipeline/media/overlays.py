"""Overlays are what is shown over a recording's pictures. They are plain values, so views and exports share them.

Places and sizes are shares of the picture's width and height, from its top left corner.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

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


@dataclass(frozen=True, eq=False)
class _Followed(Overlay):
    seen_in: np.ndarray
    """These are (n,) increasing frame numbers."""
    boxes: np.ndarray
    """These are its (n, 4) boxes in those frames: the centre's x and y, the width and the height."""
    is_suggested: bool


class Flight(_Followed):
    """A flight is drawn as a ball's path."""


class Figure(_Followed):
    """A figure is drawn as a box that moves with a person."""


@dataclass(frozen=True, eq=False)
class Ring(Overlay):
    """A ring marks one place, such as that of a touch."""

    x: float
    y: float
    is_suggested: bool


class Region(NamedTuple):
    """A region is an upright part of a picture of any size."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Area(Overlay):
    """This overlay outlines the receiver's area."""

    region: Region


@dataclass(frozen=True, eq=False)
class Framing:
    """A framing is a part of the picture that moves with someone, for a view to zoom in on."""

    first_frame: int
    centres: np.ndarray
    """These are its (n, 2) centres, one a frame."""
    width: float
    height: float

    def centre_at(self, frame: int) -> tuple[float, float]:
        """Before and after its frames, it rests at its ends."""
        x, y = self.centres[min(max(frame - self.first_frame, 0), len(self.centres) - 1)].tolist()
        return x, y


Painter = Callable[[np.ndarray, Sequence[Overlay], int], np.ndarray]
"""A painter draws overlays into the RGB picture of a frame. Exports are handed one, since drawing takes Qt."""

SIMULATED = Badge("Simulated")


def marking(is_simulated: bool) -> list[Overlay]:
    """Return the overlays that must go with a recording wherever it shows."""
    return [SIMULATED] if is_simulated else []
