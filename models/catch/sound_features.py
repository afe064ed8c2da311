"""`catch` hears the shape of the contact's sound in detail, and the rest of the window in outline."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from pipeline.catch.attempts import WINDOW_BEFORE_S
from pipeline.media.mel import HOP_S

_KEY = round(WINDOW_BEFORE_S / HOP_S)
_SEARCH_S = (-0.1, 0.2)  # a key frame a little off, and the sound's travel time
_DETAIL_S = (-0.25, -0.1, -0.02, 0.01, 0.03, 0.06, 0.1, 0.15, 0.22, 0.3, 0.4)
_OUTLINE_S = (0.1, 0.3, 0.5, 0.7, 0.9, 1.1, 1.3, 1.5)


def _steps(times_s: tuple[float, ...], origin: int) -> list[int]:
    return [origin + round(time_s / HOP_S) for time_s in times_s]


def sound_features(levels_db: np.ndarray) -> np.ndarray:
    """Return features from a window's (steps, bands).

    Times count from the contact as it is heard, not as it was marked.
    """
    levels = np.maximum(levels_db, levels_db.max() - 80)
    bands = levels.reshape(len(levels), 8, -1).mean(axis=2)
    bands -= np.percentile(bands, 10, axis=0)
    loud = bands.mean(axis=1)
    rise = np.r_[np.zeros(4), loud[4:] - loud[:-4]]
    start, end = _steps(_SEARCH_S, _KEY)
    heard = start + int((rise + loud / 2)[start:end].argmax())
    peak = loud[heard - 2 : heard + 8].max()
    features: list[ArrayLike] = [[peak, rise[heard]], np.sort(rise[heard + 8 : heard + 60])[[-1, -5, -15]]]
    for first, last in pairwise(_steps(_DETAIL_S, heard - 2)):
        part = loud[first:last]
        features += [bands[first:last].mean(axis=0) - peak, [part.mean(), part.std(), np.abs(np.diff(part)).mean()]]
    after = loud[heard : heard + 60]
    features.append([(after > peak - fall).mean() for fall in (3, 6, 10, 15, 20, 30)] + [after.argmax()])
    for first, last in pairwise(_steps(_OUTLINE_S, _KEY)):
        features.append([loud[first:last].mean(), rise[first:last].max(), bands[first:last, 0].max()])
    return np.concatenate(features).astype(np.float32)
