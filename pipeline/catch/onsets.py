"""An onset is a sound that begins sharply."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from pipeline.catch.curve import Curve
from pipeline.media import mel
from pipeline.media.index import Source
from pipeline.media.sound import read_sound

_STEP_SAMPLES = round(mel.HOP_S * mel.RATE)
_CHUNK_S = 60
_CHUNK_MARGIN_S = 0.05
_BACKGROUND_PERCENTILE = 30
_RANGE_DB = 75  # anything further below the loudest level counts as silence
_SMOOTHED_STEPS = 3
_RECENT_S = 0.15
_MIDDLE_BANDS = slice(6, -4)  # of the bands in the order of their rise, without those that rise least and most
_IGNORED_START_S = 0.05
_TONE_S = 0.25
_TONE_STEADY_DB = 3
_TONE_ABOVE_OTHERS_DB = 20
_TONE_ABOVE_QUIET_DB = 15
_QUIET_PERCENTILE = 10
_LAUNCH_WITHIN_S = 0.3


@dataclass(frozen=True, eq=False)
class Levels:
    """Levels say how loud a recording is in each step of `mel.HOP_S`."""

    bands_db: np.ndarray
    """These are (steps, bands) levels."""
    peaks: np.ndarray
    """These are the (steps,) largest samples, without their sign."""
    powers: np.ndarray
    """These are the (steps,) mean squares of the samples."""


def steps_in(seconds: float) -> int:
    return round(seconds / mel.HOP_S)


def read_levels(source: Source) -> Levels:
    """Measure a recording's sound, which is read a minute at a time."""
    duration_s, margin = source.index.duration_s, steps_in(_CHUNK_MARGIN_S)
    bands_db, peaks, powers = [], [], []
    for start_s in np.arange(0, duration_s, _CHUNK_S).tolist():
        length_s = min(_CHUNK_S, duration_s - start_s) + 2 * _CHUNK_MARGIN_S
        samples = read_sound(source, start_s - _CHUNK_MARGIN_S, length_s, mel.RATE)
        bands_db.append(mel.band_levels_db(samples)[margin : -margin - 1])
        by_step = samples[margin * _STEP_SAMPLES :][: len(bands_db[-1]) * _STEP_SAMPLES].reshape(-1, _STEP_SAMPLES)
        peaks.append(np.abs(by_step).max(axis=1))
        powers.append(np.square(by_step).mean(axis=1))
    return Levels(np.concatenate(bands_db), np.concatenate(peaks), np.concatenate(powers))


def onsets(sound: Levels) -> Curve:
    """Return how many dB the sound rises across most bands, which a tone or a vowel does not.

    The launch is left out.
    """
    levels = sound.bands_db
    background = np.maximum(np.percentile(levels, _BACKGROUND_PERCENTILE, axis=0), levels.max() - _RANGE_DB)
    above = uniform_filter1d(np.maximum(levels - background, 0), _SMOOTHED_STEPS, axis=0)
    size = steps_in(_RECENT_S)
    trailing_mean = uniform_filter1d(above, size, axis=0, origin=(size - 1) // 2)
    recent = np.pad(trailing_mean, ((_SMOOTHED_STEPS, 0), (0, 0)), "edge")[:-_SMOOTHED_STEPS]
    rise = np.sort(np.maximum(above - recent, 0), axis=1)[:, _MIDDLE_BANDS].mean(axis=1)
    rise[_with_tone(levels)] = 0
    rise[: steps_in(_IGNORED_START_S)] = 0
    return Curve((np.arange(len(rise)) - 1) * mel.HOP_S, rise)


def _with_tone(levels_db: np.ndarray) -> np.ndarray:
    """Mark the (steps,) during one steady pitch far above the rest, or just after it: a machine launches then."""
    size = steps_in(_TONE_S)
    low, high = minimum_filter1d(levels_db, size, axis=0), maximum_filter1d(levels_db, size, axis=0)
    steady = high - low < _TONE_STEADY_DB
    steady &= low > np.median(levels_db, axis=1, keepdims=True) + _TONE_ABOVE_OTHERS_DB
    steady &= (
        low > np.percentile(levels_db, _QUIET_PERCENTILE, axis=0) + _TONE_ABOVE_QUIET_DB
    )  # and no hum that never stops
    after = steps_in(_LAUNCH_WITHIN_S)
    return maximum_filter1d(steady.any(axis=1), size + after, origin=after // 2)
