"""The camera is followed from picture to picture: how it moves, where the video cuts, and which frames only repeat."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

# A picture's change is the largest difference in grey levels, averaged over a patch as small as a distant ball.
_PATCH = (4, 4)
_NOISE = 8
_MOST_CHANGE_OF_A_REPEAT = 25  # an encoder that codes the same picture afresh changes it by up to this much
_REPEAT_SHARE = 0.2  # of the change before it; with more, a small change is slow movement

_MOST_CORNERS = 120
_CORNER_QUALITY = 0.01
_CORNERS_ACROSS = 16  # corners stand apart by this share of the picture, so that no one person holds most of them
_FLOW_WINDOW = (15, 15)
_FLOW_LEVELS = 3
_AGREEING_PX = 1.0
_FEWEST_AGREEING = 8
_MOST_ZOOM = 0.25  # from one picture to the next; a fit with more has gone wrong

# Two pictures belong to different shots if, with the camera's motion taken out, much of them still differs.
_CUT_SIZE = (64, 48)
_CUT_LEVELS = 16
_CUT_SHARE, _CUT_TIMES = 0.3, 2
# A cut within one scene changes only the people, so it is known by how suddenly it comes.
_JUMP_SHARE = 0.05
_JUMP_TIMES = 3.5
_RECENT_PICTURES = 5


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """A viewpoint says where the camera looks in one picture."""

    shot: int
    """Shots are counted from 0, and each cut starts another."""
    to_shot: np.ndarray
    """This (3, 3) matrix takes a place in the picture to the same place in the first picture of its shot."""

    def to(self, other: "Viewpoint") -> np.ndarray:
        """Return the (3, 3) matrix that takes a place in this picture to the same place in another of its shot."""
        return other._from_shot @ self.to_shot

    @cached_property
    def _from_shot(self) -> np.ndarray:
        return np.linalg.inv(self.to_shot)


@dataclass(frozen=True, eq=False)
class Picture:
    """A picture is a frame that differs from the one before it."""

    frame: int
    pixels: np.ndarray
    """These are (height, width, 3) RGB bytes."""
    viewpoint: Viewpoint

    def to(self, other: "Picture") -> np.ndarray:
        return self.viewpoint.to(other.viewpoint)


def moved(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Return (..., 2) points as a (3, 3) matrix of the camera's motion moves them."""
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def follow_camera(frames: Iterable[tuple[int, np.ndarray]]) -> Iterator[Picture]:
    """Yield the pictures among numbered RGB frames of one size. A frame that repeats the last picture is left out."""
    viewpoint = Viewpoint(0, np.eye(3))
    last_grey, last_change = None, 0
    recent_shares: deque[float] = deque(maxlen=_RECENT_PICTURES)
    for frame, pixels in frames:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        if last_grey is not None:
            change = int(cv2.blur(cv2.absdiff(last_grey, grey), _PATCH).max())
            if _is_repeat(change, last_change):
                continue
            last_change = change
            step = _step_back(last_grey, grey)
            share = _differing_share(last_grey, grey, step)
            if _is_cut(share, recent_shares):
                viewpoint = Viewpoint(viewpoint.shot + 1, np.eye(3))
            else:
                viewpoint = Viewpoint(viewpoint.shot, viewpoint.to_shot @ step)
            recent_shares.append(share)
        last_grey = grey
        yield Picture(frame, pixels, viewpoint)


def _is_repeat(change: int, last_change: int) -> bool:
    return change <= max(_NOISE, min(_REPEAT_SHARE * last_change, _MOST_CHANGE_OF_A_REPEAT))


def _step_back(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Return the shift, turn and zoom that take `after` onto `before`. Without enough to go by, the camera stood."""
    step = np.eye(3)
    halved = cv2.pyrDown(after)  # corners are found four times as fast there, and need no exact place
    corners = cv2.goodFeaturesToTrack(halved, _MOST_CORNERS, _CORNER_QUALITY, max(halved.shape) / _CORNERS_ACROSS)
    if corners is None or len(corners) < _FEWEST_AGREEING:
        return step
    corners = corners * 2
    earlier, _, _ = cv2.calcOpticalFlowPyrLK(
        after, before, corners, corners.copy(), winSize=_FLOW_WINDOW, maxLevel=_FLOW_LEVELS
    )
    matrix, agrees = cv2.estimateAffinePartial2D(corners, earlier, ransacReprojThreshold=_AGREEING_PX)
    if matrix is not None and agrees.sum() >= _FEWEST_AGREEING and abs(np.hypot(*matrix[0, :2]) - 1) <= _MOST_ZOOM:
        step[:2] = matrix
    return step


def _differing_share(before: np.ndarray, after: np.ndarray, step: np.ndarray) -> float:
    """Return the share of the picture that has changed, apart from the camera's motion."""
    height, width = before.shape
    aligned = cv2.warpAffine(after, step[:2], (width, height), dst=before.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    small_before, small_after = (
        cv2.resize(each, _CUT_SIZE, interpolation=cv2.INTER_AREA) for each in (before, aligned)
    )
    difference = small_after.astype(np.int16) - small_before
    difference = difference - np.median(difference)  # a change of exposure is no cut
    return float((np.abs(difference) > _CUT_LEVELS).mean())


def _is_cut(share: float, recent_shares: Sequence[float]) -> bool:
    """A camera that is swung about changes much in every picture, so a cut must also stand out from those before it."""
    if len(recent_shares) < _RECENT_PICTURES:
        return share > _CUT_SHARE
    if share > _CUT_SHARE:
        return share > _CUT_TIMES * float(np.median(recent_shares))
    return share > max(_JUMP_SHARE, _JUMP_TIMES * max(recent_shares))
