"""Landmarks are short codes for moments of a recording, many of which another encoding of it shares exactly."""

from dataclasses import dataclass

import numpy as np

from pipeline.media.index import Source, frame_showing
from pipeline.media.reader import FrameReader
from pipeline.media.sound import read_sound

STEP_S = 1 / 60

_SOUND_RATE = 6000
_SOUND_WINDOW = 2048
"""A third of a second is far longer than a step, so it hardly matters where a trimmed copy's steps fall."""
_SOUND_BITS = 28
_BAND_EDGES = np.round(np.geomspace(250, 2700, _SOUND_BITS + 2) * _SOUND_WINDOW / _SOUND_RATE).astype(int)
_SOUND_LAG_STEPS = 6
_SOUND_CHUNK_STEPS = 3600
_TAPER = np.hanning(_SOUND_WINDOW).astype(np.float32)
_WINDOWS_AT_ONCE = 64
"""So many fit the processor's cache, and are transformed three times as fast as a whole chunk's."""
_QUIETEST_POWER = 1e-6
"""A band below this holds rounding noise, which no copy shares. It is about that of 16-bit sound."""

_GRID = 12
_PICTURE_STEPS = 2
"""A picture is taken at every second step."""
_PICTURE_LAG = 4
_NOISE = 1.5
"""A change of fewer grey levels than this, averaged over a cell of the grid, is the encoder's."""
_PICTURE_BITS = 24
_CODES_A_PICTURE = 3
_DIRECTIONS = np.random.default_rng(0).normal(size=(_CODES_A_PICTURE, 2 * _GRID**2, _PICTURE_BITS)).astype(np.float32)
_KIND_SHIFT = 32
"""The bits above this keep sound's codes and each of the pictures' apart."""


@dataclass(frozen=True, eq=False)
class Landmarks:
    """These are the codes of a stretch of one recording."""

    steps: np.ndarray
    """(n,) when each is, in steps of STEP_S from the recording's start."""
    codes: np.ndarray
    """(n,) 64-bit integers."""

    def __len__(self) -> int:
        return len(self.steps)

    @classmethod
    def joined(cls, parts: list["Landmarks"]) -> "Landmarks":
        nothing = np.zeros(0, np.int64)
        steps, codes = [part.steps for part in parts], [part.codes for part in parts]
        return cls(np.concatenate([nothing, *steps]), np.concatenate([nothing, *codes]))


def sound_landmarks(source: Source) -> Landmarks:
    """Each bit says whether a band gained on its neighbour, as in Haitsma and Kalker's audio fingerprint (2002)."""
    if source.sound is None:
        return Landmarks.joined([])
    steps = int(source.index.duration_s / STEP_S)
    firsts = range(0, steps, _SOUND_CHUNK_STEPS)
    return Landmarks.joined([_sound_chunk(source, first, min(_SOUND_CHUNK_STEPS, steps - first)) for first in firsts])


def _sound_chunk(source: Source, first_step: int, steps: int) -> Landmarks:
    length_s = (steps + _SOUND_LAG_STEPS) * STEP_S + _SOUND_WINDOW / _SOUND_RATE
    samples = read_sound(source, first_step * STEP_S, length_s, _SOUND_RATE, coarsely=True)
    windows = np.lib.stride_tricks.sliding_window_view(samples, _SOUND_WINDOW)[:: round(STEP_S * _SOUND_RATE)]
    windows = windows[: steps + _SOUND_LAG_STEPS]
    power = np.concatenate(
        [_band_power(some) for some in np.array_split(windows, len(windows) // _WINDOWS_AT_ONCE + 1)]
    )
    lead = np.diff(power, axis=1)
    bits = lead[_SOUND_LAG_STEPS:] > lead[:-_SOUND_LAG_STEPS]
    is_audible = power.min(axis=1) > _QUIETEST_POWER
    kept = np.flatnonzero(is_audible[_SOUND_LAG_STEPS:] & is_audible[:-_SOUND_LAG_STEPS])
    return Landmarks(first_step + kept, bits[kept] @ (1 << np.arange(_SOUND_BITS)))


def _band_power(windows: np.ndarray) -> np.ndarray:
    """Return (windows, bands) power from (windows, _SOUND_WINDOW) samples."""
    spectra = np.fft.rfft(windows * _TAPER)
    return np.add.reduceat(np.abs(spectra[:, : _BAND_EDGES[-1]]) ** 2, _BAND_EDGES[:-1], axis=1)


def picture_landmarks(source: Source, start_s: float, end_s: float) -> Landmarks:
    """Each bit says on which side of a random plane the change before and after a moment lies.

    Changes that are nearly alike give the same bits, and stillness gives no code.
    """
    reach_s = 2 * _PICTURE_LAG * _PICTURE_STEPS * STEP_S
    last_step = int(min(end_s + reach_s, source.index.duration_s) / STEP_S)
    steps = np.arange(round(start_s / STEP_S), last_step, _PICTURE_STEPS)
    if len(steps) <= 2 * _PICTURE_LAG:
        return Landmarks.joined([])
    cells = grey_pictures(source, steps * STEP_S, _GRID).reshape(len(steps), -1)
    change = cells[_PICTURE_LAG:] - cells[:-_PICTURE_LAG]
    change -= change.clip(-_NOISE, _NOISE)
    around = np.hstack([change[:-_PICTURE_LAG], change[_PICTURE_LAG:]])
    moving = np.flatnonzero(around.any(axis=1))
    codes = (around[moving] @ _DIRECTIONS > 0) @ (1 << np.arange(_PICTURE_BITS))
    middles = steps[moving + _PICTURE_LAG]
    return Landmarks.joined(
        [Landmarks(middles, each | kind << _KIND_SHIFT) for kind, each in enumerate(codes, start=1)]
    )


def grey_pictures(source: Source, times_s: np.ndarray, side: int) -> np.ndarray:
    """(times, side, side) grey levels of the frames on screen at those times."""
    frames = [frame_showing(source.index.times_s, time_s) for time_s in times_s.ravel()]
    with FrameReader(source) as reader:
        pictures = {frame: reader.picture(frame, (side, side), "gray") for frame in sorted(set(frames))}
    return np.array([pictures[frame] for frame in frames], np.float32).reshape(*times_s.shape, side, side)
