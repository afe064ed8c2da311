"""A few claps in front of the camera tell how late the sound is against the picture."""

import numpy as np

from pipeline.errors import SidelineError
from pipeline.rig.feed import Stamped

LISTEN_S = 7.0
_REACH_S = 0.4
_AGREE_S = 0.025
_LEAST_READINGS = 10
_LEAST_CLAPS = 3
_AGREEING_SHARE = 0.6
_LOUDEST_OVER_CLAP = 3  # no sound is more than so many times louder than a clap
_CLAP_OVER_USUAL = 6  # a clap is more than so many times louder than the usual sound


class ClapListener:
    """The listener notes how loud the sound is and how much the picture moves, while someone claps."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._peaks: list[tuple[float, float]] = []
        self._motion: list[tuple[float, float]] = []
        self._previous: np.ndarray | None = None

    def __call__(self, item: Stamped) -> None:
        if item.is_sound:
            loudest = int(np.abs(item.data).argmax())
            self._peaks.append((item.time_s + loudest / self._rate, abs(float(item.data[loudest]))))
            return
        small = item.data[::4, ::4, 1].astype(np.float32)
        if self._previous is not None:
            self._motion.append((item.time_s, float(np.square(small - self._previous).mean())))
        self._previous = small

    def late_s(self) -> float:
        """Hands meet in the frame after which their movement falls most."""
        if len(self._peaks) < _LEAST_READINGS or len(self._motion) < _LEAST_READINGS:
            raise SidelineError("Calibration needs both the camera and the microphone")
        (heard_s, level), (seen_s, motion) = np.array(self._peaks).T, np.array(self._motion).T
        loud = heard_s[level > max(level.max() / _LOUDEST_OVER_CLAP, _CLAP_OVER_USUAL * np.median(level))]
        fall, offsets = -np.diff(motion), []
        for clap_s in loud[np.diff(loud, prepend=-np.inf) > _REACH_S]:
            if len(near := np.flatnonzero(np.abs(seen_s[:-1] - clap_s) < _REACH_S)):
                offsets.append(clap_s - seen_s[near[fall[near].argmax()]])
        if len(offsets) < _LEAST_CLAPS:
            raise SidelineError(
                f"{len(offsets)} claps were heard, and {_LEAST_CLAPS} are needed. Clap harder, a second apart."
            )
        agreeing = [offset for offset in offsets if abs(offset - np.median(offsets)) < _AGREE_S]
        if len(agreeing) < max(_LEAST_CLAPS, _AGREEING_SHARE * len(offsets)):
            raise SidelineError("The claps disagree. Keep both hands in view, and hold them still after each clap.")
        # On average they met half a frame before the picture that shows it.
        return round(float(np.mean(agreeing) + np.median(np.diff(seen_s)) / 2), 3)
