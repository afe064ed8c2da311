"""A feed reads a device without pause on its own thread, keeps a pre-roll, and opens it again when it fails."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from pipeline.errors import SidelineError, describe
from pipeline.rig.clock import DeviceClock

SILENT_S = 0.8
_RETRY_S = 0.5
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    """A reading is a picture or a block of sound, as its device gives it."""

    data: np.ndarray
    """This is a (height, width, 3) BGR picture, or (samples,) float32."""
    device_s: float
    """It says when it was complete, by the device's own count."""
    length_s: float = 0.0
    after_loss: bool = False
    may_repeat: bool = False
    """It says whether a working camera can give exactly the picture that it gave before."""


class PictureTimes:
    """Pictures are timed by the camera while its times advance. Some cameras give none, and arrival must then do."""

    def __init__(self) -> None:
        self._stamp_s = -math.inf
        self.from_device = True

    def place(self, stamp_s: float | None) -> tuple[float, bool]:
        """Return the picture's time, and whether that is on another clock than the last picture's."""
        was_from_device = self.from_device
        if stamp_s is not None and stamp_s > self._stamp_s:
            self.from_device, time_s = True, stamp_s
        else:
            self.from_device, time_s = False, time.perf_counter()
        if stamp_s is not None:
            self._stamp_s = stamp_s
        return time_s, self.from_device != was_from_device


@dataclass(frozen=True)
class Stamped:
    """A stamped item is a picture or a block of sound that has been placed in time."""

    data: np.ndarray
    time_s: float
    """It says when it began, on the monotonic clock."""
    is_sound: bool
    is_repeat: bool = False
    """It says whether it is exactly the picture before it."""


Device = Callable[[], Generator[Reading]]
"""Calling a device opens and reads it, or raises SidelineError."""
Listener = Callable[[Stamped], None]


class Feed:
    """A feed passes all that a device gives to its listeners, and says when the device has failed."""

    def __init__(self, name: str, device: Device, keep_s: float, late_s: float = 0) -> None:
        self._name, self._device, self._keep_s, self._late_s = name, device, keep_s, late_s
        self._lock = threading.Lock()
        self._kept: deque[Stamped] = deque()
        self._listeners: list[Listener] = []
        self._alive_s = -np.inf
        self._cause = f"The {name} is starting"
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str:
        """Say what is wrong, if anything. It is judged here, since a dead device can block the reader."""
        return self._cause if time.monotonic() - self._alive_s > SILENT_S else ""

    def listen(self, listener: Listener, since_s: float = np.inf) -> None:
        """Add a listener, which first gets what is kept from `since_s` on."""
        with self._lock:
            for item in self._kept:
                if item.time_s >= since_s:
                    listener(item)
            self._listeners.append(listener)

    def forget(self, listener: Listener) -> None:
        with self._lock:
            self._listeners.remove(listener)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(1)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with closing(self._device()) as readings:
                    self._read(readings)
            except Exception as error:
                if not isinstance(error, SidelineError | OSError):
                    log.exception("The %s failed", self._name)
                self._cause, self._alive_s = describe(error), -np.inf
            self._closed.wait(_RETRY_S)

    def _read(self, readings: Generator[Reading]) -> None:
        clock, opened_s = DeviceClock(), time.monotonic()
        previous: np.ndarray | None = None
        for reading in readings:
            now_s, is_sound = time.monotonic(), reading.data.ndim == 1
            if self._closed.is_set():
                return
            if reading.after_loss:
                clock.reset()
            # A sensor always has noise: the same picture again and again is a driver repeating its last one.
            # So the first picture after opening proves nothing.
            before, previous = previous, reading.data[::4]
            is_repeat = not is_sound and before is not None and np.array_equal(before, previous)
            if is_sound or reading.may_repeat or not (before is None or is_repeat):
                self._alive_s, self._cause = now_s, f"The {self._name} has stopped sending"
                time_s = clock.place(reading.device_s, now_s) - reading.length_s - self._late_s
                self._pass_on(Stamped(reading.data, time_s, is_sound, is_repeat))
            elif before is None:
                opened_s = now_s
            elif now_s - max(self._alive_s, opened_s) > SILENT_S:
                raise SidelineError(f"The {self._name} is frozen on one picture")

    def _pass_on(self, item: Stamped) -> None:
        with self._lock:
            self._kept.append(item)
            while item.time_s - self._kept[0].time_s > self._keep_s:
                self._kept.popleft()
            for listener in self._listeners:
                listener(item)
