"""Sound is measured as levels in bands of pitch, on the mel scale."""

from functools import cache

import numpy as np

RATE = 24_000
HOP_S = 0.005
BANDS = 32
_WINDOW = 384
_LOWEST_HZ = 100
_MEL_CORNER_HZ = 700  # the mel scale is nearly linear below this pitch, and logarithmic above
_SILENT_POWER = 1e-10


@cache
def _filters() -> np.ndarray:
    """Return (bins, BANDS) triangles, evenly spaced in mel from 100 Hz up."""
    mels = np.log1p(np.fft.rfftfreq(_WINDOW, 1 / RATE) / _MEL_CORNER_HZ)
    edges = np.linspace(np.log1p(_LOWEST_HZ / _MEL_CORNER_HZ), mels[-1], BANDS + 2)
    return np.stack([np.interp(mels, edges[n : n + 3], (0, 1, 0)) for n in range(BANDS)], axis=1).astype(np.float32)


def band_levels_db(samples: np.ndarray) -> np.ndarray:
    """Return (steps, BANDS) levels from samples at RATE. Step n is centred n × HOP_S from the start."""
    pieces = np.lib.stride_tricks.sliding_window_view(np.pad(samples, _WINDOW // 2), _WINDOW)[:: round(HOP_S * RATE)]
    power = np.abs(np.fft.rfft(pieces * np.hanning(_WINDOW).astype(np.float32))) ** 2
    return 10 * np.log10(power @ _filters() / _WINDOW + _SILENT_POWER)
