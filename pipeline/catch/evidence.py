"""The picture's evidence of a contact of any kind is movement that ends."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.catch.curve import Curve
from pipeline.media.converter import fitted_size
from pipeline.media.index import Source, frame_showing
from pipeline.media.reader import FrameReader

_SIDE = 256
_PIXEL_NOISE = 6
_MOST_PIXEL_CHANGE = 50
_BLUR_SIZE = (13, 13)
_NEARBY_SIZE = (9, 9)
_FRAMES_COMPARED = 6
_JUDGED_FRAME = 2  # its position among the frames that are compared
_LEAST_STOP_SHARE = 0.15  # a stop keeps this share of its worth, however much goes on moving elsewhere
_NO_MOVEMENT = 1e-6


@dataclass(frozen=True, eq=False)
class _Movement:
    """A movement is the change from one picture to the next. Both arrays are (height, width)."""

    here: np.ndarray
    """It says how much moves at each place."""
    nearby: np.ndarray
    """This is the most that moves near each place."""


def stops(source: Source, size: tuple[int, int], start_s: float, end_s: float, or_slows: bool = False) -> Curve:
    """Return how much movement ends, somewhere in the picture, while each frame is on screen.

    A ball that is bobbled or dropped only slows. Anything swung also slows without a contact, so that is a choice.
    """
    index = source.index
    first, last = frame_showing(index.times_s, start_s), frame_showing(index.times_s, end_s)
    small = fitted_size(*size, index, _SIDE)
    pictures: list[np.ndarray] = []
    values: list[float] = []
    moved: list[_Movement] = []
    with FrameReader(source) as reader:
        for frame in range(first, last + 1):
            pictures = [*pictures[-1:], reader.picture(frame, small)]
            moved = [*moved, _movement(pictures[0], pictures[-1])][-_FRAMES_COMPARED:]
            if len(moved) == _FRAMES_COMPARED:
                values.append(_stop(moved) + (_slowing(moved) if or_slows else 0))
    first_judged = first + _JUDGED_FRAME
    return Curve(index.times_s[first_judged : first_judged + len(values)], np.array(values))


def _movement(before: np.ndarray, after: np.ndarray) -> _Movement:
    """Measure the change between two pictures."""
    red, green, blue = cv2.split(cv2.absdiff(before, after))
    strongest = cv2.max(cv2.max(red, green), blue)
    change = strongest.clip(_PIXEL_NOISE, _PIXEL_NOISE + _MOST_PIXEL_CHANGE) - np.float32(_PIXEL_NOISE)
    here = np.ascontiguousarray(cv2.blur(change, _BLUR_SIZE)[::2, ::2])
    return _Movement(here, nearby=cv2.dilate(here, np.ones(_NEARBY_SIZE, np.uint8)))


def _stop(moved: list[_Movement]) -> float:
    """Measure the movement that was under way, ends in the third of six frames, and goes on nowhere else."""
    earlier, _, now, _, soon, later = moved
    under_way = np.minimum(now.here, earlier.nearby)
    going_on = np.maximum(soon.nearby, later.nearby)
    ended = max(float((under_way - going_on).max()), 0)
    share_going_on = float(soon.nearby.max()) / max(float(now.here.max()), _NO_MOVEMENT)
    return ended * max(1 - share_going_on, _LEAST_STOP_SHARE)


def _slowing(moved: list[_Movement]) -> float:
    """Measure how much the fastest movement slows in the third of six frames."""
    _, before, now, after, soon, _ = (float(movement.here.max()) for movement in moved)
    return max(min(before, now) - min(after, soon), 0)
