"""A device's own count of time is put on the computer's monotonic clock."""

from collections import deque

_KEPT_S = 8
_JUMP_S = 0.05


class DeviceClock:
    """Data can arrive late but never early, so the least delay of the last few seconds is the true one.

    That ignores jitter, and follows a crystal that is 200 ppm off to within 2 ms.
    """

    def __init__(self) -> None:
        self._least: deque[tuple[int, float]] = deque(maxlen=_KEPT_S)
        """For each second of arrival, the least delay."""

    def reset(self) -> None:
        self._least.clear()

    def place(self, device_s: float, arrived_s: float) -> float:
        second, delay = int(arrived_s), arrived_s - device_s
        if self._least and self._least[-1][0] == second:
            self._least[-1] = second, min(self._least[-1][1], delay)
        else:
            delays = [least for _, least in self._least]
            if len(delays) > 2 and min(delays[-2:]) - min(delays) > _JUMP_S:  # the device lost time without saying so
                self._least = deque(list(self._least)[-2:], _KEPT_S)
            self._least.append((second, delay))
        return device_s + min(least for _, least in self._least)
