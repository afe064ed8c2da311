"""Slow motion is a video that a phone filmed at a high rate and stored to play at an ordinary one."""

import math
import re
from collections.abc import Mapping

_CAPTURE_RATE_TAG = re.compile(r"capture[._-]fps$", re.IGNORECASE)
"""This matches Android's com.android.capture.fps, and the tags of that form that other cameras and apps write."""
_LOWEST_CAPTURE_RATE = 90  # ordinary videos carry the tag too, and play below their 30 or 60 in poor light
_LEAST_SLOWDOWN = 1.5
_ROUNDING = 0.03  # a nominal 30 frames a second is really 29.97, or 30.05
_SAME_LENGTH = 0.2  # the share by which the sound's length may differ from the picture's


def slowdown_of(tags: Mapping[str, str], frame_s: float) -> float:
    """Return how many seconds the file takes to play one real second. It is 1 unless the file is slow motion."""
    rate = _capture_rate(tags)
    slowdown = rate * frame_s
    if rate < _LOWEST_CAPTURE_RATE or slowdown < _LEAST_SLOWDOWN:
        return 1.0
    return float(round(slowdown)) if math.isclose(slowdown, round(slowdown), rel_tol=_ROUNDING) else slowdown


def sound_stretch_of(slowdown: float, picture_s: float, sound_s: float) -> float:
    """Android slows the sound with the picture. A sound track as short as the real event was left at real speed."""
    return slowdown if math.isclose(sound_s * slowdown, picture_s, rel_tol=_SAME_LENGTH) else 1.0


def _capture_rate(tags: Mapping[str, str]) -> float:
    text = next((value for name, value in tags.items() if _CAPTURE_RATE_TAG.search(name)), "")
    try:
        rate = float(text)
    except ValueError:
        return 0
    return rate if math.isfinite(rate) else 0
