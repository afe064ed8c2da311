"""A track says where one person or ball is in the picture, frame by frame."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Point(NamedTuple):
    """A point is a place in the upright picture, in pixels from its top left corner."""

    x: float
    y: float


class Box(NamedTuple):
    """A box is an upright rectangle in the picture, given by its centre and its size in pixels."""

    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return Point(self.x, self.y)

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def right(self) -> float:
        return self.x + self.width / 2

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + self.height / 2

    def moved(self, matrix: np.ndarray) -> "Box":
        """Return it as a (3, 3) matrix that shifts, zooms and hardly turns would move it."""
        x, y, _ = (matrix @ (self.x, self.y, 1)).tolist()
        across, down = np.abs(matrix.diagonal()[:2]).tolist()
        return Box(x, y, self.width * across, self.height * down)

    def distance_to(self, point: Point) -> float:
        """Return how many pixels the point lies outside the box, which is 0 for a point inside it."""
        aside = max(abs(point.x - self.x) - self.width / 2, 0)
        above_or_below = max(abs(point.y - self.y) - self.height / 2, 0)
        return float(np.hypot(aside, above_or_below))


@dataclass(frozen=True, eq=False)
class Track:
    """A track holds a box for each frame in which its person or ball was seen. It has at least one."""

    frames: np.ndarray
    """These are (n,) increasing frame numbers. They need not follow one another."""
    boxes: np.ndarray
    """These are (n, 4) boxes, each with the fields of `Box`."""

    def __len__(self) -> int:
        return len(self.frames)

    @property
    def span(self) -> range:
        """Return the frames from its first to its last."""
        return range(int(self.frames[0]), int(self.frames[-1]) + 1)

    def box_at(self, frame: float) -> Box:
        """Return the box between its neighbours in time. Before and after the track, its ends stand in."""
        return Box(*(float(np.interp(frame, self.frames, column)) for column in self.boxes.T))
