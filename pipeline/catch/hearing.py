"""Contact sounds are told from crowd, wind and speech. Nothing here is trained.

Three measures of an onset, all in dB, are averaged: how suddenly it begins, how far it stands above the loud moments
around it at every pitch, and how far its peak stands above their mean level. The measures and the constants were chosen
on real drumstick hits under wind, street, babble and the speech of sixteen sets of recordings.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from pipeline.catch.onsets import Levels, onsets, read_levels, steps_in
from pipeline.media.index import Source

PLAIN = 0.5
"""A sound of this strength is plainly a contact."""
_PLAIN_DB = 14.0  # about one in fifty clips of 3 s with only noise and loud speech has an onset above this
_AUDIBLE_DB = 9.0  # nineteen in twenty hits are above this when their peak is 16 dB above the noise
_DB_PER_LOG_ODDS = 3.0  # the strength is then 0.16 for a sound that is just audible, and 0.9 at about 21 dB
_LEAST_RISE_DB = 1.5
_APART_S = 0.08
_ONSET_S = (-0.01, 0.015)  # this and the next three are spans of time about an onset
_BEFORE_S = (-0.035, -0.02)
_AFTER_S = (0.05, 0.12)
_AROUND_S = (-1.5, 1.5)
_HELD_SHARE, _HELD_TIMES_BEFORE = 0.5, 10  # a lasting sound keeps this share of its power, and so much more than before
_LOUD_PERCENTILE = 90
_QUIETEST_POWER = 1e-7
"""The surroundings count as at least this loud, 70 dB below full scale, so a faint tick in silence is no contact."""


@dataclass(frozen=True)
class ContactSound:
    """A contact sound may be a touch, a bounce or a clap. It is timed as the microphone heard it."""

    time_s: float
    strength: float
    """It says from 0 to 1 how plainly this is a contact."""


def contact_sounds(source: Source) -> list[ContactSound]:
    """Return the audible contacts in order of time. A machine's launch just after its warning tone is left out."""
    if source.sound is None:
        return []
    levels = read_levels(source)
    if not len(levels.peaks):
        return []
    sounds = []
    for time_s in onsets(levels).peaks(_LEAST_RISE_DB, _APART_S).times_s.tolist():
        step = steps_in(time_s) + 1  # the rise is highest one step after the sound begins
        if not _holds_on(levels, step) and (contact_db := _contact_db(levels, step)) >= _AUDIBLE_DB:
            sounds.append(ContactSound(time_s, float(expit((contact_db - _PLAIN_DB) / _DB_PER_LOG_ODDS))))
    return sounds


def _holds_on(levels: Levels, step: int) -> bool:
    """Say whether the onset at a step begins a lasting sound, such as a whistle or a word. A contact dies away."""
    before, after = levels.powers[_steps_between(step, _BEFORE_S)], levels.powers[_steps_between(step, _AFTER_S)]
    if not len(after):
        return False
    onset_power = levels.powers[_steps_between(step, _ONSET_S)].max()
    return bool(after.min() > max(_HELD_SHARE * onset_power, _HELD_TIMES_BEFORE * before.mean()))


def _contact_db(levels: Levels, step: int) -> float:
    """Measure how much the onset at a step is like a contact."""
    onset, around = _steps_between(step, _ONSET_S), _steps_between(step, _AROUND_S)
    onset_db = levels.bands_db[onset].max(axis=0)
    before_db = levels.bands_db[_steps_between(step, _BEFORE_S)].mean(axis=0)
    loud_db = np.percentile(levels.bands_db[around], _LOUD_PERCENTILE, axis=0)
    quietest_db = 10 * np.log10(_QUIETEST_POWER)
    suddenness_db = np.maximum(onset_db - np.maximum(before_db, quietest_db), 0).mean()
    standing_out_db = np.maximum(onset_db - np.maximum(loud_db, quietest_db), 0).mean()
    peak_power = max(levels.peaks[onset].max() ** 2, _QUIETEST_POWER)
    crest_db = 10 * np.log10(peak_power / max(levels.powers[around].mean(), _QUIETEST_POWER))
    return float(suddenness_db + standing_out_db + crest_db) / 3


def _steps_between(step: int, span_s: tuple[float, float]) -> slice:
    start_s, end_s = span_s
    return slice(max(step + steps_in(start_s), 0), step + steps_in(end_s))
