"""The pass graph and its eight metrics are worked out here, for every team in every frame."""

from dataclasses import dataclass

import numpy as np

from pipeline.soccer.metrics import METRICS

_ROUNDING_M = 2e-5  # of float32 at the far end of a pitch


@dataclass(frozen=True, eq=False)
class Graphs:
    """The graphs hold both teams' pass graphs, and their metrics, in each frame."""

    links: np.ndarray
    """(frames, 2, slots) bit j is set where the player can pass to slot j."""
    marked: np.ndarray
    """(frames, 2, slots)"""
    metrics: np.ndarray
    """(frames, 2, slots, 8) float32, 0 in an empty slot."""

    def edges(self, frame: int, team: int) -> list[tuple[int, int]]:
        masks = self.links[frame, team].tolist()
        return [(i, j) for i, mask in enumerate(masks) for j in range(i) if mask >> j & 1]


def pass_graphs(xy: np.ndarray, marking_m: float) -> Graphs:
    """`xy` is (frames, 2, slots, 2), NaN in an empty slot."""
    from pipeline.soccer.graph_kernel import fill_graphs  # only now, since numba is slow to load

    shape = xy.shape[:3]
    graphs = Graphs(np.zeros(shape, np.int32), np.zeros(shape, bool), np.zeros((*shape, len(METRICS)), np.float32))
    fill_graphs(xy.astype(np.float64, "C"), marking_m + _ROUNDING_M, graphs.links, graphs.marked, graphs.metrics)
    return graphs


def load_kernel() -> None:
    """Loading takes a moment from numba's cache, and some seconds the first time."""
    pass_graphs(np.zeros((1, 2, 1, 2)), 0.0)
