"""A device's own count of time is put on the computer's monotonic clock."""

from collections import deque
from typing import NamedTuple

_KEPT_S = 8
_JUMP_S = 0.05
_JUMP_LASTS_S = 2


class _LeastDelay(NamedTuple):
    second: int
    delay_s: float


class DeviceClock:
    """Data can arrive late but never early, so the least delay of the last few seconds is the true one.

    That ignores jitter, and follows a crystal that is 200 ppm off to within 2 ms.
    """

    def __init__(self) -> None:
        self._least: deque[_LeastDelay] = deque(maxlen=_KEPT_S)
        """It holds the least delay for each second of arrival."""

    def reset(self) -> None:
        self._least.clear()

    def place(self, device_s: float, arrived_s: float) -> float:
        second, delay_s = int(arrived_s), arrived_s - device_s
        if self._least and self._least[-1].second == second:
            self._least[-1] = _LeastDelay(second, min(self._least[-1].delay_s, delay_s))
        else:
            if self._has_lost_time():
                self._least = deque(list(self._least)[-_JUMP_LASTS_S:], _KEPT_S)
            self._least.append(_LeastDelay(second, delay_s))
        return device_s + min(least.delay_s for least in self._least)

    def _has_lost_time(self) -> bool:
        """A device can lose time without saying so, and then all that it gives comes later than before."""
        delays_s = [least.delay_s for least in self._least]
        return len(delays_s) > _JUMP_LASTS_S and min(delays_s[-_JUMP_LASTS_S:]) - min(delays_s) > _JUMP_S
