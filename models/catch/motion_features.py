"""`catch` sees how much moves, and where that is from the point of contact, through the window."""

import cv2
import numpy as np

STEP_S = 0.04
OFFSETS_S = np.r_[np.arange(-8, 38) * STEP_S, 1.5]
SIDE = 192
_KEY = 8
"""The key frame is at this step."""
_NOISE = 6
"""A change of up to so many grey levels counts as none."""
_EXPOSURE_STRIDE = 4
"""The change of exposure is measured on pixels that lie so far apart."""
_AT_THE_TOUCH = slice(_KEY - 3, _KEY + 1)
_CONTACT_BLUR_PX = 5
_PEAK_BLUR_PX = (5, 5)
_NEAR_PX = 16
_LEAST_MOTION = 20
"""A step whose changes add up to no more than this is still, and has no place or speed."""
_EDGES_AND_MIDDLE = (0.1, 0.5, 0.9)
_LATE_STEPS = (_KEY + 6, _KEY + 16, _KEY + 27)
"""The greatest value from each of these steps to the end is a feature."""
_ZONES = ((0, 4), (3, 7), (6, 10), (9, 13), (12, 17), (16, 22), (21, 28), (27, 34), (33, 40), (39, 46), (43, 46))
"""Each zone is a range of steps.

They overlap, so that a key frame a few frames off changes little, and are finest near the touch.
"""


def changes(pictures: np.ndarray) -> np.ndarray:
    """Return (steps − 1, height, width) the change from each grey picture to the next, less noise and exposure."""
    change = np.abs(np.diff(pictures.astype(np.int16), axis=0)).astype(np.float32)
    exposure = np.median(change[:, ::_EXPOSURE_STRIDE, ::_EXPOSURE_STRIDE], axis=(1, 2), keepdims=True)
    return np.maximum(change - _NOISE - 2 * exposure, 0)


def _quantiles(profiles: np.ndarray, shares: tuple[float, ...]) -> np.ndarray:
    """Return (shares, steps) positions along (steps, positions)."""
    running = profiles.cumsum(axis=1)
    return np.stack([(running < share * running[:, -1:]).sum(axis=1) for share in shares])


def _contact(change: np.ndarray) -> tuple[int, int]:
    """Return where most moves up to the key frame, as x and y."""
    around = cv2.GaussianBlur(change[_AT_THE_TOUCH].sum(axis=0), (0, 0), _CONTACT_BLUR_PX)
    y, x = divmod(int(around.argmax()), around.shape[1])
    return x, y


def laid_over(change: np.ndarray, onto: np.ndarray) -> np.ndarray:
    """Return `change` in the shape of `onto`, moved so that their points of contact meet."""
    shift = np.c_[np.eye(2), np.subtract(_contact(onto), _contact(change))]
    _, height, width = onto.shape
    return np.stack([cv2.warpAffine(each, shift, (width, height)) for each in change])


def motion_features(change: np.ndarray) -> np.ndarray:
    """Return a window's features, from the `changes` of grey pictures at OFFSETS_S."""
    x, y = _contact(change)
    rows, columns = change.sum(axis=2), change.sum(axis=1)
    energy, moving = np.log1p(rows.sum(axis=1)), rows.sum(axis=1) > _LEAST_MOTION
    top, middle, bottom = np.where(moving, _quantiles(rows, _EDGES_AND_MIDDLE) - y, 0)
    left, centre, right = np.where(moving, _quantiles(columns, _EDGES_AND_MIDDLE) - x, 0)
    peak = np.log1p([cv2.blur(each, _PEAK_BLUR_PX).max() for each in change])
    near_rows, near_columns = (slice(max(at - _NEAR_PX, 0), at + _NEAR_PX + 1) for at in (y, x))
    near = np.log1p(change[:, near_rows, near_columns].sum(axis=(1, 2)))
    below = np.log1p(rows[:, y + _NEAR_PX :].sum(axis=1))
    keeps_moving = np.r_[False, moving[1:] & moving[:-1]]
    falling = np.where(keeps_moving, np.diff(middle, prepend=0), 0)
    sideways = np.where(keeps_moving, np.abs(np.diff(centre, prepend=0)), 0)
    levels = [energy, energy - energy[_AT_THE_TOUCH].max(), peak, near, below]
    series = np.stack([*levels, top, middle, bottom, bottom - top, np.abs(centre), right - left, falling, sideways])
    pooled = [pool(series[:, first:last], axis=1) for first, last in _ZONES for pool in (np.mean, np.max)]
    since = [series[:, first:].max(axis=1) for first in _LATE_STEPS]
    return np.concatenate(pooled + since).astype(np.float32)
