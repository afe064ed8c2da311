"""A contact leaves two signs, which are measured over time: a sound that begins sharply, and movement that ends."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d
from scipy.signal import find_peaks

from pipeline.media import mel
from pipeline.media.converter import fitted_size
from pipeline.media.index import Source, frame_showing
from pipeline.media.reader import FrameReader
from pipeline.media.sound import read_sound

_APART_S = 0.25  # of two peaks that are closer than this, only the higher counts

# These are for the sound.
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

# These are for the picture.
_SIDE = 256
_PIXEL_NOISE = 6
_MOST_PIXEL_CHANGE = 50
_BLUR_SIZE = (13, 13)
_NEARBY_SIZE = (9, 9)
_FRAMES_COMPARED = 6
_JUDGED_FRAME = 2  # its position among the frames that are compared
_LEAST_STOP_SHARE = 0.15  # a stop keeps this share of its worth, however much goes on moving elsewhere
_NO_MOVEMENT = 1e-6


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

    def peaks(self, least: float) -> "Curve":
        if len(self) < 3:
            return self[:0]
        apart = max(round(_APART_S / np.median(np.diff(self.times_s))), 1)
        return self[find_peaks(self.values, height=least, distance=apart)[0]]


@dataclass(frozen=True, eq=False)
class _Movement:
    """A movement is the change from one picture to the next. Both arrays are (height, width)."""

    here: np.ndarray
    """It says how much moves at each place."""
    nearby: np.ndarray
    """This is the most that moves near each place."""


def _steps(seconds: float) -> int:
    return round(seconds / mel.HOP_S)


def _levels_db(source: Source) -> np.ndarray:
    """Return (steps, bands) levels, for which the sound is read a minute at a time."""
    duration_s = source.index.duration_s
    chunks = []
    for start_s in np.arange(0, duration_s, _CHUNK_S).tolist():
        length_s = min(_CHUNK_S, duration_s - start_s) + 2 * _CHUNK_MARGIN_S
        levels = mel.band_levels_db(read_sound(source, start_s - _CHUNK_MARGIN_S, length_s, mel.RATE))
        chunks.append(levels[_steps(_CHUNK_MARGIN_S) : -_steps(_CHUNK_MARGIN_S) - 1])
    return np.concatenate(chunks)


def onsets(source: Source) -> Curve:
    """Return how many dB the sound rises across most bands, which a tone or a vowel does not.

    The launch is left out.
    """
    levels = _levels_db(source)
    background = np.maximum(np.percentile(levels, _BACKGROUND_PERCENTILE, axis=0), levels.max() - _RANGE_DB)
    above = uniform_filter1d(np.maximum(levels - background, 0), _SMOOTHED_STEPS, axis=0)
    size = _steps(_RECENT_S)
    trailing_mean = uniform_filter1d(above, size, axis=0, origin=(size - 1) // 2)
    recent = np.pad(trailing_mean, ((_SMOOTHED_STEPS, 0), (0, 0)), "edge")[:-_SMOOTHED_STEPS]
    rise = np.sort(np.maximum(above - recent, 0), axis=1)[:, _MIDDLE_BANDS].mean(axis=1)
    rise[_with_tone(levels)] = 0
    rise[: _steps(_IGNORED_START_S)] = 0
    return Curve((np.arange(len(rise)) - 1) * mel.HOP_S, rise)


def _with_tone(levels_db: np.ndarray) -> np.ndarray:
    """Mark the (steps,) during one steady pitch far above the rest, or just after it: a machine launches then."""
    size = _steps(_TONE_S)
    low, high = minimum_filter1d(levels_db, size, axis=0), maximum_filter1d(levels_db, size, axis=0)
    steady = high - low < _TONE_STEADY_DB
    steady &= low > np.median(levels_db, axis=1, keepdims=True) + _TONE_ABOVE_OTHERS_DB
    steady &= (
        low > np.percentile(levels_db, _QUIET_PERCENTILE, axis=0) + _TONE_ABOVE_QUIET_DB
    )  # and no hum that never stops
    after = _steps(_LAUNCH_WITHIN_S)
    return maximum_filter1d(steady.any(axis=1), size + after, origin=after // 2)


def stops(source: Source, size: tuple[int, int], start_s: float, end_s: float, or_slows: bool = False) -> Curve:
    """Return how much movement ends, somewhere in the picture, while each frame is on screen.

    A ball that is bobbled or dropped only slows. Anything swung also slows without a contact, so that is a choice.
    """
    index = source.index
    first, last = frame_showing(index.times_s, start_s), frame_showing(index.times_s, end_s)
    small = fitted_size(*size, index, _SIDE)
    pictures: list[np.ndarray] = []
    values: list[float] = []
    moved: list[_Movement] = []
    with FrameReader(source) as reader:
        for frame in range(first, last + 1):
            pictures = [*pictures[-1:], reader.picture(frame, small)]
            moved = [*moved, _movement(pictures[0], pictures[-1])][-_FRAMES_COMPARED:]
            if len(moved) == _FRAMES_COMPARED:
                values.append(_stop(moved) + (_slowing(moved) if or_slows else 0))
    first_judged = first + _JUDGED_FRAME
    return Curve(index.times_s[first_judged : first_judged + len(values)], np.array(values))


def _movement(before: np.ndarray, after: np.ndarray) -> _Movement:
    """Measure the change between two pictures."""
    red, green, blue = cv2.split(cv2.absdiff(before, after))
    strongest = cv2.max(cv2.max(red, green), blue)
    change = strongest.clip(_PIXEL_NOISE, _PIXEL_NOISE + _MOST_PIXEL_CHANGE) - np.float32(_PIXEL_NOISE)
    here = np.ascontiguousarray(cv2.blur(change, _BLUR_SIZE)[::2, ::2])
    return _Movement(here, nearby=cv2.dilate(here, np.ones(_NEARBY_SIZE, np.uint8)))


def _stop(moved: list[_Movement]) -> float:
    """Measure the movement that was under way, ends in the third of six frames, and goes on nowhere else."""
    earlier, _, now, _, soon, later = moved
    under_way = np.minimum(now.here, earlier.nearby)
    going_on = np.maximum(soon.nearby, later.nearby)
    ended = max(float((under_way - going_on).max()), 0)
    share_going_on = float(soon.nearby.max()) / max(float(now.here.max()), _NO_MOVEMENT)
    return ended * max(1 - share_going_on, _LEAST_STOP_SHARE)


def _slowing(moved: list[_Movement]) -> float:
    """Measure how much the fastest movement slows in the third of six frames."""
    _, before, now, after, soon, _ = (float(movement.here.max()) for movement in moved)
    return max(min(before, now) - min(after, soon), 0)
