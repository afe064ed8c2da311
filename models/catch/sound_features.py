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
BACKGROUND_PERCENTILE = 10
"""A band's background is this percentile of its levels over the window."""
_RANGE_DB = 80
_BANDS = 8
_RISE_STEPS = 4
_ONSET_STEPS = 2
"""The contact's sound is taken to begin so many steps before the one at which it is found."""
_CONTACT_STEPS = 8
_AFTERMATH_STEPS = 60
_LATER_RISE_RANKS = [-1, -5, -15]
"""The largest, fifth largest and fifteenth largest rise after the contact are features."""
_FALLS_DB = (3, 6, 10, 15, 20, 30)
"""For each, a feature says how much of the aftermath is within that of the peak."""


def _steps(times_s: tuple[float, ...], origin: int) -> list[int]:
    return [origin + round(time_s / HOP_S) for time_s in times_s]


def sound_features(levels_db: np.ndarray) -> np.ndarray:
    """Return features from a window's (steps, bands).

    Times count from the contact as it is heard, not as it was marked.
    """
    levels = np.maximum(levels_db, levels_db.max() - _RANGE_DB)
    bands = levels.reshape(len(levels), _BANDS, -1).mean(axis=2)
    bands -= np.percentile(bands, BACKGROUND_PERCENTILE, axis=0)
    loud = bands.mean(axis=1)
    rise = np.r_[np.zeros(_RISE_STEPS), loud[_RISE_STEPS:] - loud[:-_RISE_STEPS]]
    start, end = _steps(_SEARCH_S, _KEY)
    heard = start + int((rise + loud / 2)[start:end].argmax())
    onset, contact_end, aftermath_end = heard - _ONSET_STEPS, heard + _CONTACT_STEPS, heard + _AFTERMATH_STEPS
    peak = loud[onset:contact_end].max()
    later_rises = np.sort(rise[contact_end:aftermath_end])[_LATER_RISE_RANKS]
    features: list[ArrayLike] = [[peak, rise[heard]], later_rises]
    for first, last in pairwise(_steps(_DETAIL_S, onset)):
        part = loud[first:last]
        features += [bands[first:last].mean(axis=0) - peak, [part.mean(), part.std(), np.abs(np.diff(part)).mean()]]
    after = loud[heard:aftermath_end]
    features.append([(after > peak - fall).mean() for fall in _FALLS_DB] + [after.argmax()])
    for first, last in pairwise(_steps(_OUTLINE_S, _KEY)):
        features.append([loud[first:last].mean(), rise[first:last].max(), bands[first:last, 0].max()])
    return np.concatenate(features).astype(np.float32)
