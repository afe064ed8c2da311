"""An example is a crop and the maps that a network should make of it."""

from typing import NamedTuple

import numpy as np


class Example(NamedTuple):
    """Both `maps` and `weights` are (maps, rows, columns). A cell of weight 0 teaches nothing."""

    pixels: np.ndarray
    maps: np.ndarray
    weights: np.ndarray


def bump(cells: int, column: float, row: float, spread_across: float, spread_down: float) -> np.ndarray:
    """Return a (cells, cells) bell that is 1 in the cell nearest to a place. All values are in cells."""
    down, across = np.ogrid[:cells, :cells]
    distances = ((across - round(column)) / spread_across) ** 2 + ((down - round(row)) / spread_down) ** 2
    return np.exp(-distances / 2).astype(np.float32)
