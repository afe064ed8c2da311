"""A ball in flight is found by how it moves against the pictures around it, whatever its size, colour or shape."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.vision.camera import Picture
from pipeline.vision.networks import peaks, run_network

NEIGHBOURS = (-3, -1, 1, 3)
"""The network compares a picture with those that lie so many before and after it."""
CHANNELS = 3 + 3 * len(NEIGHBOURS) + 1
_HALVED_GREY = 64
STRIDE = 4
"""A cell of the network's maps is so many pixels wide."""
# These are the network's maps. The first two are chances, and the others hold where a ball is.
FLYING, TOUCH, OFFSET, LOG_SIZE = 0, 1, slice(2, 4), 4
MAPS = 5
_LEAST_HEAT = 0.24
_SHARPENING = 2.5
"""The loss that the network learns by makes it hedge. Its odds, raised to this power, are about the true ones."""
_MOST_SPOTS = 6


@dataclass(frozen=True, eq=False)
class Spot:
    """A spot is a place in one picture where a ball may be in flight."""

    place: np.ndarray
    """This is its (2,) centre in pixels."""
    size: float
    """This is its diameter."""
    flying: float
    """This is the chance that a ball is in free flight here, which it still is as it is first touched."""
    touch: float
    """This is the chance that someone first touches it now, if it is a ball."""


def laid_over(pixels: np.ndarray, matrix: np.ndarray, middle: np.ndarray) -> np.ndarray:
    """Move a neighbouring picture onto the middle one, which shows through where the neighbour does not reach."""
    height, width, _ = middle.shape
    return cv2.warpAffine(pixels, matrix[:2], (width, height), dst=middle.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def network_input(middle: np.ndarray, aligned: Sequence[np.ndarray]) -> np.ndarray:
    """Return (height, width, CHANNELS) signed bytes: a picture, and how its neighbours differ from it.

    The last channel shows what is there only now. It alone puts a flying ball among the ten strongest places.
    """
    colours = (middle // 2).astype(np.int8) - _HALVED_GREY
    differences = [cv2.subtract(each, middle, dtype=cv2.CV_8S) for each in aligned]
    only_now = cv2.cvtColor(
        cv2.min(cv2.absdiff(aligned[0], middle), cv2.absdiff(aligned[-1], middle)), cv2.COLOR_RGB2GRAY
    )
    return cv2.merge([colours, *differences, np.minimum(only_now, np.iinfo(np.int8).max).astype(np.int8)])


def find_spots(middle: Picture, neighbours: Sequence[Picture]) -> list[Spot]:
    """Return a picture's spots. Where its shot has no such neighbour, the picture itself stands in."""
    aligned = [laid_over(each.pixels, each.to(middle), middle.pixels) for each in neighbours]
    maps = run_network("ball", network_input(middle.pixels, aligned))
    spots = []
    for row, column in zip(*peaks(maps[FLYING], _LEAST_HEAT, _MOST_SPOTS), strict=True):
        cell = maps[:, row, column].astype(float)
        for_it, against_it = cell[FLYING] ** _SHARPENING, (1 - cell[FLYING]) ** _SHARPENING
        spots.append(
            Spot(
                place=(np.array([column, row]) + cell[OFFSET]) * STRIDE,
                size=float(np.exp(cell[LOG_SIZE])),
                flying=for_it / (for_it + against_it),
                touch=cell[TOUCH],
            )
        )
    return spots
