"""Key frames are found from sound and motion. Nothing here is trained.

A sound is timed to a few milliseconds either way, so its key frame is the nearest one, not the one on screen.
"""

import numpy as np

from pipeline.catch.evidence import Curve, onsets, stops
from pipeline.catch.passes import SOUND_M_S, Pass
from pipeline.media.index import Source, nearest_frame

_LONGEST_DELAY_S = 55 / SOUND_M_S
_AUDIBLE_DB = 2.5
_CLEAR_DB = 5.0
_VISIBLE = 0.2
_UNSEEN_SUPPORT = 0.15
"""This is the share of the strongest movement that every sound is credited with, so that a hidden catch can
still win.
"""
_STRONG_SHARE = 0.45
"""This is the share of the best score from which a sound is strong."""


def first_touch(source: Source, size: tuple[int, int], thrown: Pass | None) -> int:
    """Return the key frame of a recording of one throw. `size` is its upright width and height."""
    source = source.in_real_time
    return nearest_frame(source.index.times_s, _first_touch(source, size, onsets(source), thrown))


def every_contact(source: Source, size: tuple[int, int]) -> list[int]:
    """Return the frame of each contact in a recording of many."""
    source = source.in_real_time
    index = source.index
    times_s = _every_contact(onsets(source), stops(source, size, 0, index.duration_s), index.frame_s)
    return list(dict.fromkeys(nearest_frame(index.times_s, time_s) for time_s in times_s))


def _first_touch(source: Source, size: tuple[int, int], rise: Curve, thrown: Pass | None) -> float:
    """A sound counts by the movement that ends with it, and the first strong one wins: a bounce can be louder."""
    start_s, end_s, frame_s = 0.0, source.index.duration_s, source.index.frame_s
    delays_s = 0.0, _LONGEST_DELAY_S
    if thrown and thrown.release_s is not None:
        start_s, end_s = (thrown.release_s + thrown.flight_s * share for share in (0.6, 1.5))
        end_s, delays_s = end_s + 0.4, (thrown.sound_delay_s, thrown.sound_delay_s)
    seen = stops(source, size, start_s - 0.1, end_s, or_slows=thrown is not None)
    heard = rise.within(start_s + delays_s[0], end_s + delays_s[1]).peaks(_AUDIBLE_DB)
    spans = [(time_s - delays_s[1] - 2 * frame_s, time_s - delays_s[0] + frame_s) for time_s in heard.times_s]
    support = np.array([seen.highest(*span) for span in spans])
    strongest = seen.values.max(initial=0)
    if not len(heard) or (support.max() < strongest / 4 and heard.values.max() < 1.5 * _CLEAR_DB):
        visible = seen.peaks(max(strongest / 2, _VISIBLE))
        return float(visible.times_s[0]) if len(visible) else (start_s + min(end_s, source.index.duration_s)) / 2
    credited = support + _UNSEEN_SUPPORT * strongest + np.finfo(np.float32).resolution
    scores = heard.values * credited
    chosen = int((scores >= _STRONG_SHARE * scores.max()).argmax())
    heard_s = float(heard.times_s[chosen])
    if delays_s[0] == delays_s[1]:
        return heard_s - delays_s[0]
    return heard_s - _delay_s(np.array([heard_s]), seen, frame_s)


def _every_contact(rise: Curve, seen: Curve, frame_s: float) -> list[float]:
    heard, visible = rise.peaks(_CLEAR_DB), seen.peaks(_VISIBLE)
    if not len(heard):
        return (
            visible.times_s[visible.values > 0.4 * np.percentile(visible.values, 90)].tolist() if len(visible) else []
        )
    nearby = np.array([rise.highest(time_s - 0.4, time_s + 0.4) for time_s in heard.times_s])
    support = np.array([seen.highest(t - _LONGEST_DELAY_S - 0.1, t + 0.15) for t in heard.times_s])
    heard = heard[(heard.values >= nearby / 2) & (support >= 0.03 * np.percentile(support, 90))]
    times_s = heard.times_s[heard.values > 0.35 * np.percentile(heard.values, 90)] if len(heard) else heard.times_s
    return (times_s - _delay_s(times_s, seen, frame_s)).tolist()


def _delay_s(heard_s: np.ndarray, seen: Curve, frame_s: float) -> float:
    """Return the sound's travel time, where the picture clearly shows the contacts earlier than they are heard."""
    if not (len(heard_s) and len(seen)):
        return 0
    delays_s = np.arange(0, _LONGEST_DELAY_S + frame_s, frame_s / 2)
    fit = np.interp(heard_s[:, None] - delays_s - frame_s / 2, seen.times_s, seen.values).mean(axis=0)
    latest_good = int((fit >= 0.75 * fit.max()).argmax())
    if latest_good == 0 or fit.max() <= _VISIBLE:
        return 0
    return float(delays_s[latest_good]) + frame_s / 2  # the fit puts a contact halfway through its frame
