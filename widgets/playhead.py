"""A playhead keeps the moment that every view of one recording or possession shows."""

import time

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from pipeline.media.index import frame_showing

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
_TICK_MS = 8


class Playhead(QObject):
    """The playhead is the current frame among `times_s`, which moves with the wall clock in play."""

    moved = Signal()
    """It went to another frame."""
    ticked = Signal()
    """`time_s` advanced in play, perhaps within a frame."""
    restarted = Signal()
    """Play began, ended, jumped or changed speed: sound must follow."""
    finished = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.times_s = np.zeros(1)
        self.frame = 0
        self.time_s = 0.0
        self.speed = 1.0
        self.loop_s: tuple[float, float] | None = None
        self._origin = (0.0, 0.0)
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def load(self, times_s: np.ndarray, frame: int = 0) -> None:
        self.times_s = times_s
        self.seek(frame)

    def seek(self, frame: int) -> None:
        self.frame = min(max(frame, 0), len(self.times_s) - 1)
        self.time_s = float(self.times_s[self.frame])
        self.moved.emit()
        if self.playing:
            self._restart()

    def seek_time(self, time_s: float) -> None:
        self.seek(frame_showing(self.times_s, time_s))

    def step(self, frames: int) -> None:
        self.pause()
        self.seek(self.frame + frames)

    def play(self) -> None:
        start_s, end_s = self._span_s
        if self.time_s >= end_s or (self.loop_s and self.time_s < start_s):
            self.seek_time(start_s)
        self._timer.start()
        self._restart()

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self.time_s = float(self.times_s[self.frame])
            self.restarted.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]
        self._restart()

    @property
    def is_in_loop(self) -> bool:
        """This says whether there is a loop, and the frame is one of those that it plays."""
        if self.loop_s is None:
            return False
        first, last = (frame_showing(self.times_s, time_s) for time_s in self.loop_s)
        return first <= self.frame <= last

    @property
    def _span_s(self) -> tuple[float, float]:
        first, last = float(self.times_s[0]), float(self.times_s[-1])
        return (max(self.loop_s[0], first), min(self.loop_s[1], last)) if self.loop_s else (first, last)

    def _restart(self) -> None:
        self._origin = (time.perf_counter(), self.time_s)
        self.restarted.emit()

    def _tick(self) -> None:
        began, began_at_s = self._origin
        start_s, end_s = self._span_s
        time_s = began_at_s + (time.perf_counter() - began) * self.speed
        if time_s > end_s and self.loop_s:
            self.seek_time(start_s)
            return
        self.time_s = min(time_s, end_s)
        if (frame := frame_showing(self.times_s, self.time_s)) != self.frame:
            self.frame = frame
            self.moved.emit()
        self.ticked.emit()
        if time_s > end_s:
            self.pause()
            self.finished.emit()


def clock_text(time_s: float, decimals: int = 0) -> str:
    """Return a time as minutes and seconds, such as `1:05.25`."""
    minutes, seconds = divmod(round(max(time_s, 0), decimals), 60)
    width = decimals + 3 if decimals else 2
    return f"{minutes:.0f}:{seconds:0{width}.{decimals}f}"
