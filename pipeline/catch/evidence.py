"""A contact leaves two signs, which are measured over time: a sound that begins sharply, and movement that ends."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d
from scipy.signal import find_peaks

from pipeline.catch.window_pictures import fitted_size
from pipeline.media import mel
from pipeline.media.index import Source, frame_showing
from pipeline.media.reader import FrameReader
from pipeline.media.sound import read_sound

_APART_S = 0.25
_CHUNK_S = 60
_RECENT_S = 0.15
_TONE_S = 0.25
_LAUNCH_WITHIN_S = 0.3
_SIDE = 256
_PIXEL_NOISE = 6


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


def _steps(seconds: float) -> int:
    return round(seconds / mel.HOP_S)


def _levels_db(source: Source) -> np.ndarray:
    """Return (steps, bands) levels, for which the sound is read a minute at a time."""
    duration_s, margin_s = source.index.duration_s, 0.05
    chunks = []
    for start_s in np.arange(0, duration_s, _CHUNK_S).tolist():
        length_s = min(_CHUNK_S, duration_s - start_s) + 2 * margin_s
        levels = mel.band_levels_db(read_sound(source, start_s - margin_s, length_s, mel.RATE))
        chunks.append(levels[_steps(margin_s) : -_steps(margin_s) - 1])
    return np.concatenate(chunks)


def onsets(source: Source) -> Curve:
    """Return how many dB the sound rises across most bands, which a tone or a vowel does not.

    The launch is left out.
    """
    levels = _levels_db(source)
    above = np.maximum(levels - np.maximum(np.percentile(levels, 30, axis=0), levels.max() - 75), 0)
    above, size = uniform_filter1d(above, 3, axis=0), _steps(_RECENT_S)
    recent = np.pad(uniform_filter1d(above, size, axis=0, origin=(size - 1) // 2), ((3, 0), (0, 0)), "edge")[:-3]
    rise = np.sort(np.maximum(above - recent, 0), axis=1)[:, 6:-4].mean(axis=1)
    rise[_with_tone(levels)] = rise[: _steps(0.05)] = 0
    return Curve((np.arange(len(rise)) - 1) * mel.HOP_S, rise)


def _with_tone(levels_db: np.ndarray) -> np.ndarray:
    """Mark the (steps,) during one steady pitch far above the rest, or just after it: a machine launches then."""
    size = _steps(_TONE_S)
    low, high = minimum_filter1d(levels_db, size, axis=0), maximum_filter1d(levels_db, size, axis=0)
    steady = (high - low < 3) & (low > np.median(levels_db, axis=1, keepdims=True) + 20)
    steady &= low > np.percentile(levels_db, 10, axis=0) + 15  # and no hum that never stops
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
    moved: list[tuple[np.ndarray, np.ndarray]] = []
    with FrameReader(source) as reader:
        for frame in range(first, last + 1):
            pictures = [*pictures[-1:], reader.picture(frame, small)]
            moved = [*moved[-5:], _movement(pictures[0], pictures[-1])]
            if len(moved) == 6:
                values.append(_stop(moved) + (_slowing(moved) if or_slows else 0))
    return Curve(index.times_s[first + 2 : first + 2 + len(values)], np.array(values))


def _movement(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Measure the change between two pictures."""
    red, green, blue = cv2.split(cv2.absdiff(before, after))
    change = cv2.max(cv2.max(red, green), blue).clip(_PIXEL_NOISE, _PIXEL_NOISE + 50) - np.float32(_PIXEL_NOISE)
    here = np.ascontiguousarray(cv2.blur(change, (13, 13))[::2, ::2])
    return here, cv2.dilate(here, np.ones((9, 9), np.uint8))


def _stop(moved: list[tuple[np.ndarray, np.ndarray]]) -> float:
    """Measure the movement that was under way, ends in the third of six frames, and goes on nowhere else."""
    (_, earlier), _, (now, _), _, (_, soon), (_, later) = moved
    ended = max(float((np.minimum(now, earlier) - np.maximum(soon, later)).max()), 0)
    return ended * max(1 - float(soon.max()) / max(float(now.max()), 1e-6), 0.15)


def _slowing(moved: list[tuple[np.ndarray, np.ndarray]]) -> float:
    """Measure how much the fastest movement slows in the third of six frames."""
    fastest = [float(here.max()) for here, _ in moved]
    return max(min(fastest[1:3]) - min(fastest[3:5]), 0)
