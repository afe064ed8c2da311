"""A curve holds a measure of sound or movement over time."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import find_peaks


@dataclass(frozen=True, eq=False)
class Curve:
    """A curve is a measure at increasing times. Both arrays are (steps,)."""

    times_s: np.ndarray
    values: np.ndarray

    def __len__(self) -> int:
        return len(self.times_s)

    def __getitem__(self, kept: np.ndarray | slice) -> "Curve":
        return Curve(self.times_s[kept], self.values[kept])

    def within(self, start_s: float, end_s: float) -> "Curve":
        return self[slice(*self.times_s.searchsorted([start_s, end_s]))]

    def highest(self, start_s: float, end_s: float) -> float:
        return float(self.within(start_s, end_s).values.max(initial=0))

    def peaks(self, least: float, apart_s: float) -> "Curve":
        """Of two peaks that are closer than `apart_s`, only the higher counts."""
        if len(self) < 3:
            return self[:0]
        apart = max(round(apart_s / np.median(np.diff(self.times_s))), 1)
        return self[find_peaks(self.values, height=least, distance=apart)[0]]
