"""The monitor gives the operator the devices' health, their levels and the live picture."""

import ctypes
import math
import multiprocessing
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from pipeline.rig.feed import Stamped
from pipeline.rig.takes import count_drops

WAVE_BLOCKS = 500
_PREVIEW_SIDE = 960
_PREVIEW_EVERY_S = 0.03
_SLOTS = 3


@dataclass(frozen=True)
class Health:
    """The health says how the camera and the microphone are doing."""

    camera_problem: str = "The camera is starting"
    microphone_problem: str = ""
    size: tuple[int, int] = (0, 0)
    rate: float = 0.0
    """This is the rate that the camera really gives."""
    dropped: int = 0
    peaks: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """Each peak is the loudest sample of one of the last blocks of sound."""
    unchanged_s: float = 0.0
    """For this long, every picture has been exactly the same."""


class Preview:
    """The preview holds the newest picture in shared memory. Slots rotate so that a reader is not overwritten."""

    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pixels = context.RawArray(ctypes.c_uint8, _SLOTS * _PREVIEW_SIDE**2 * 3)
        self._header = context.RawArray(ctypes.c_int64, 3)  # the newest picture's number, height and width

    def _slot(self, number: int, height: int, width: int) -> np.ndarray:
        slots = np.ctypeslib.as_array(self._pixels).reshape(_SLOTS, -1)
        return slots[number % _SLOTS, : height * width * 3].reshape(height, width, 3)

    def put(self, bgr: np.ndarray) -> None:
        import cv2

        step = math.ceil(max(bgr.shape) / _PREVIEW_SIDE)
        picture, number = bgr[::step, ::step], self.number + 1
        cv2.cvtColor(picture, cv2.COLOR_BGR2RGB, self._slot(number, *picture.shape[:2]))
        self._header[:] = [number, *picture.shape[:2]]

    @property
    def number(self) -> int:
        return self._header[0]

    def picture(self) -> np.ndarray:
        """Return a copy of the newest picture, as (height, width, 3) RGB."""
        return self._slot(*self._header).copy()


class Monitor:
    """The monitor listens to both feeds, and sums them up as their `Health`."""

    def __init__(self, preview: Preview) -> None:
        self._preview, self._previewed_s = preview, 0.0
        self._peaks: deque[float] = deque(maxlen=WAVE_BLOCKS)
        self._times_s: list[float] = []
        self._size, self._rate, self._dropped = (0, 0), 0.0, 0
        self._changed_s = self._unchanged_s = 0.0

    def __call__(self, item: Stamped) -> None:
        if item.is_sound:
            self._peaks.append(float(np.abs(item.data).max()))
            return
        self._size = item.data.shape[1], item.data.shape[0]
        if not item.is_repeat:
            self._changed_s = item.time_s
        self._unchanged_s = item.time_s - self._changed_s
        self._times_s.append(item.time_s)
        if (span_s := item.time_s - self._times_s[0]) >= 1:
            self._rate = (len(self._times_s) - 1) / span_s
            self._dropped += count_drops(np.array(self._times_s))
            self._times_s = [item.time_s]
        if abs(item.time_s - self._previewed_s) >= _PREVIEW_EVERY_S:
            self._previewed_s = item.time_s
            self._preview.put(item.data)

    def health(self, camera_problem: str, microphone_problem: str) -> Health:
        peaks = np.array(self._peaks.copy(), np.float32)
        return Health(
            camera_problem, microphone_problem, self._size, self._rate, self._dropped, peaks, self._unchanged_s
        )
