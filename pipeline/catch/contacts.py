"""Key frames are found from sound and motion. Nothing here is trained.

A sound is timed to a few milliseconds either way, so its key frame is the nearest one, not the one on screen.
"""

import numpy as np

from pipeline.catch.curve import Curve
from pipeline.catch.evidence import stops
from pipeline.catch.onsets import onsets, read_levels
from pipeline.catch.passes import LONGEST_SOUND_DELAY_S, Pass
from pipeline.media.index import Source, nearest_frame

_APART_S = 0.25  # of two contacts
_AUDIBLE_DB = 2.5
_CLEAR_DB = 5.0
_VISIBLE = 0.2
_UNSEEN_SUPPORT = 0.15
"""This is the share of the strongest movement that every sound is credited with, so that a hidden catch can
still win.
"""
_STRONG_SHARE = 0.45
"""This is the share of the best score from which a sound is strong."""
_TYPICAL_PERCENTILE = 90
"""A typical contact is measured at this percentile of the peaks, since many of the peaks are no contacts."""

# These are for a recording of one throw.
_EARLIEST_FLIGHT_SHARE, _LATEST_FLIGHT_SHARE = 0.6, 1.5  # the ball arrives between these shares of its flight time
_LATE_MARGIN_S = 0.4
_EARLY_MARGIN_S = 0.1
_SUPPORTED_SHARE = 0.25  # of the strongest movement; with less, only a loud sound is believed
_LOUD_DB = 1.5 * _CLEAR_DB
_PLAIN_MOVEMENT_SHARE = 0.5  # of the strongest movement, where the picture alone has to decide

# These are for a recording of many contacts.
_ECHO_WITHIN_S = 0.4
_ECHO_SHARE = 0.5  # a sound with less than this share of one nearby is no contact of its own
_SEEN_BEFORE_S, _SEEN_AFTER_S = 0.1, 0.15  # how far from a contact the movement that supports it may end
_LEAST_SUPPORT_SHARE = 0.03  # this share and the next two are of a typical contact's
_LEAST_SOUND_SHARE = 0.35
_LEAST_MOVEMENT_SHARE = 0.4
_GOOD_FIT_SHARE = 0.75  # of the fit of the best delay


def first_touch(source: Source, size: tuple[int, int], thrown: Pass | None) -> int:
    """Return the key frame of a recording of one throw. `size` is its upright width and height."""
    source = source.in_real_time
    return nearest_frame(source.index.times_s, _first_touch(source, size, onsets(read_levels(source)), thrown))


def every_contact(source: Source, size: tuple[int, int]) -> list[int]:
    """Return the frame of each contact in a recording of many."""
    source = source.in_real_time
    index = source.index
    times_s = _every_contact(onsets(read_levels(source)), stops(source, size, 0, index.duration_s), index.frame_s)
    return list(dict.fromkeys(nearest_frame(index.times_s, time_s) for time_s in times_s))


def _first_touch(source: Source, size: tuple[int, int], rise: Curve, thrown: Pass | None) -> float:
    """A sound counts by the movement that ends with it, and the first strong one wins: a bounce can be louder."""
    start_s, end_s, frame_s = 0.0, source.index.duration_s, source.index.frame_s
    least_delay_s, most_delay_s = 0.0, LONGEST_SOUND_DELAY_S
    if thrown and thrown.release_s is not None:
        start_s = thrown.release_s + thrown.flight_s * _EARLIEST_FLIGHT_SHARE
        end_s = thrown.release_s + thrown.flight_s * _LATEST_FLIGHT_SHARE + _LATE_MARGIN_S
        least_delay_s = most_delay_s = thrown.sound_delay_s
    seen = stops(source, size, start_s - _EARLY_MARGIN_S, end_s, or_slows=thrown is not None)
    heard = rise.within(start_s + least_delay_s, end_s + most_delay_s).peaks(_AUDIBLE_DB, _APART_S)
    spans = [(time_s - most_delay_s - 2 * frame_s, time_s - least_delay_s + frame_s) for time_s in heard.times_s]
    support = np.array([seen.highest(*span) for span in spans])
    strongest = seen.values.max(initial=0)
    if not len(heard) or (support.max() < _SUPPORTED_SHARE * strongest and heard.values.max() < _LOUD_DB):
        visible = seen.peaks(max(_PLAIN_MOVEMENT_SHARE * strongest, _VISIBLE), _APART_S)
        return float(visible.times_s[0]) if len(visible) else (start_s + min(end_s, source.index.duration_s)) / 2
    credited = support + _UNSEEN_SUPPORT * strongest + np.finfo(np.float32).resolution
    scores = heard.values * credited
    chosen = int((scores >= _STRONG_SHARE * scores.max()).argmax())
    heard_s = float(heard.times_s[chosen])
    if least_delay_s == most_delay_s:
        return heard_s - least_delay_s
    return heard_s - _delay_s(np.array([heard_s]), seen, frame_s)


def _every_contact(rise: Curve, seen: Curve, frame_s: float) -> list[float]:
    heard, visible = rise.peaks(_CLEAR_DB, _APART_S), seen.peaks(_VISIBLE, _APART_S)
    if not len(heard):
        return _near_typical(visible, _LEAST_MOVEMENT_SHARE).times_s.tolist()
    nearby = np.array([rise.highest(time_s - _ECHO_WITHIN_S, time_s + _ECHO_WITHIN_S) for time_s in heard.times_s])
    spans = [(time_s - LONGEST_SOUND_DELAY_S - _SEEN_BEFORE_S, time_s + _SEEN_AFTER_S) for time_s in heard.times_s]
    support = np.array([seen.highest(*span) for span in spans])
    stands_out = heard.values >= _ECHO_SHARE * nearby
    is_supported = support >= _LEAST_SUPPORT_SHARE * np.percentile(support, _TYPICAL_PERCENTILE)
    times_s = _near_typical(heard[stands_out & is_supported], _LEAST_SOUND_SHARE).times_s
    return (times_s - _delay_s(times_s, seen, frame_s)).tolist()


def _near_typical(peaks: Curve, least_share: float) -> Curve:
    """Keep the peaks that are higher than a share of a typical contact's."""
    if not len(peaks):
        return peaks
    return peaks[peaks.values > least_share * np.percentile(peaks.values, _TYPICAL_PERCENTILE)]


def _delay_s(heard_s: np.ndarray, seen: Curve, frame_s: float) -> float:
    """Return the sound's travel time, where the picture clearly shows the contacts earlier than they are heard."""
    if not (len(heard_s) and len(seen)):
        return 0
    delays_s = np.arange(0, LONGEST_SOUND_DELAY_S + frame_s, frame_s / 2)
    fit = np.interp(heard_s[:, None] - delays_s - frame_s / 2, seen.times_s, seen.values).mean(axis=0)
    latest_good = int((fit >= _GOOD_FIT_SHARE * fit.max()).argmax())
    if latest_good == 0 or fit.max() <= _VISIBLE:
        return 0
    return float(delays_s[latest_good]) + frame_s / 2  # the fit puts a contact halfway through its frame
