"""People are found in a picture by a small network."""

import cv2
import numpy as np

from pipeline.vision.networks import peaks, run_network
from pipeline.vision.tracks import Box

STRIDE = 8
"""A cell of the network's maps is so many pixels wide."""
# The network's maps are the chance of a person's centre, and how far their left, top, right and bottom lie from a cell.
CENTRE, LOG_REACH = 0, slice(1, 5)
MAPS = 5
REACH_UNIT_PX = 16
_LEAST_CHANCE = 0.33
_VOTERS, _NO_VOTES = (3, 3), 1e-9
_MOST_PEOPLE = 60
_SAME_PERSON_OVERLAP = 0.5


def find_people(pixels: np.ndarray) -> list[Box]:
    """Return the people in a (height, width, 3) RGB picture, the surest first."""
    maps = run_network("people", pixels)
    rows, columns = peaks(maps[CENTRE], _LEAST_CHANCE, _MOST_PEOPLE)
    left, top, right, bottom = _voted_edges(maps)[:, rows, columns]
    corners = np.column_stack([left, top, right - left, bottom - top])
    kept = cv2.dnn.NMSBoxes(corners.tolist(), maps[CENTRE, rows, columns].tolist(), 0, _SAME_PERSON_OVERLAP)
    return [Box(x + width / 2, y + height / 2, width, height) for x, y, width, height in corners[list(kept)].tolist()]


def _voted_edges(maps: np.ndarray) -> np.ndarray:
    """Return (4, rows, columns) edges in pixels. Each cell's neighbours have a say, which steadies a box."""
    down, across = np.indices(maps.shape[1:]) * STRIDE
    left, top, right, bottom = np.exp(maps[LOG_REACH]) * REACH_UNIT_PX
    votes = maps[CENTRE].astype(float) ** 2
    edges = (across - left, down - top, across + right, down + bottom)
    return np.array([cv2.blur(edge * votes, _VOTERS) for edge in edges]) / cv2.blur(votes, _VOTERS).clip(_NO_VOTES)
