"""`catch` sees how much moves, and where that is from the point of contact, through the window."""

import cv2
import numpy as np

STEP_S = 0.04
OFFSETS_S = np.r_[np.arange(-8, 38) * STEP_S, 1.5]
SIDE = 192
_KEY = 8
_NOISE = 6
_ZONES = ((0, 4), (3, 7), (6, 10), (9, 13), (12, 17), (16, 22), (21, 28), (27, 34), (33, 40), (39, 46), (43, 46))
"""Each zone is a range of steps.

They overlap, so that a key frame a few frames off changes little, and are finest near the touch.
"""


def changes(pictures: np.ndarray) -> np.ndarray:
    """Return (steps − 1, height, width) the change from each grey picture to the next, less noise and exposure."""
    change = np.abs(np.diff(pictures.astype(np.int16), axis=0)).astype(np.float32)
    return np.maximum(change - _NOISE - 2 * np.median(change[:, ::4, ::4], axis=(1, 2), keepdims=True), 0)


def _quantiles(profiles: np.ndarray, shares: tuple[float, ...]) -> np.ndarray:
    """Return (shares, steps) positions along (steps, positions)."""
    running = profiles.cumsum(axis=1)
    return np.stack([(running < share * running[:, -1:]).sum(axis=1) for share in shares])


def _contact(change: np.ndarray) -> tuple[int, int]:
    """Return where most moves up to the key frame, as x and y."""
    around = cv2.GaussianBlur(change[_KEY - 3 : _KEY + 1].sum(axis=0), (0, 0), 5)
    y, x = divmod(int(around.argmax()), around.shape[1])
    return x, y


def laid_over(change: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """Return `change` in the shape of `onto`, moved so that their points of contact meet."""
    shift = np.c_[np.eye(2), np.subtract(_contact(onto), _contact(change))]
    return np.stack([cv2.warpAffine(each, shift, onto.shape[:0:-1]) for each in change])


def motion_features(change: np.ndarray) -> np.ndarray:
    """Return a window's features, from the `changes` of grey pictures at OFFSETS_S."""
    x, y = _contact(change)
    rows, columns = change.sum(axis=2), change.sum(axis=1)
    energy, moving = np.log1p(rows.sum(axis=1)), rows.sum(axis=1) > 20
    top, middle, bottom = (_quantiles(rows, (0.1, 0.5, 0.9)) - y) * moving
    left, centre, right = (_quantiles(columns, (0.1, 0.5, 0.9)) - x) * moving
    peak = np.log1p([cv2.blur(each, (5, 5)).max() for each in change])
    near = np.log1p(change[:, max(y - 16, 0) : y + 17, max(x - 16, 0) : x + 17].sum(axis=(1, 2)))
    below = np.log1p(rows[:, y + 16 :].sum(axis=1))
    both = np.r_[False, moving[1:] & moving[:-1]]
    falling, sideways = np.diff(middle, prepend=0) * both, np.abs(np.diff(centre, prepend=0)) * both
    levels = [energy, energy - energy[_KEY - 3 : _KEY + 1].max(), peak, near, below]
    series = np.stack([*levels, top, middle, bottom, bottom - top, np.abs(centre), right - left, falling, sideways])
    pooled = [pool(series[:, first:last], axis=1) for first, last in _ZONES for pool in (np.mean, np.max)]
    since = [series[:, first:].max(axis=1) for first in (_KEY + 6, _KEY + 16, _KEY + 27)]
    return np.concatenate(pooled + since).astype(np.float32)
