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
_LEAST_CHANCE = 0.25
_MOST_PEOPLE = 60
_SAME_PERSON_OVERLAP = 0.5


def find_people(pixels: np.ndarray) -> list[Box]:
    """Return the people in a (height, width, 3) RGB picture, the surest first."""
    maps = run_network("people", pixels)
    rows, columns = peaks(maps[CENTRE], _LEAST_CHANCE, _MOST_PEOPLE)
    left, top, right, bottom = np.exp(maps[LOG_REACH, rows, columns]) * REACH_UNIT_PX
    corners = np.column_stack([columns * STRIDE - left, rows * STRIDE - top, left + right, top + bottom])
    kept = cv2.dnn.NMSBoxes(corners.tolist(), maps[CENTRE, rows, columns].tolist(), 0, _SAME_PERSON_OVERLAP)
    return [Box(x + width / 2, y + height / 2, width, height) for x, y, width, height in corners[list(kept)].tolist()]
