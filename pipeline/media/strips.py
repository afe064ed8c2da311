"""Strips show a stretch of a recording as a filmstrip, a waveform and a spectrogram."""

from collections.abc import Generator
from pathlib import Path

import numpy as np

from pipeline.media.converter import FrameConverter
from pipeline.media.index import Source, frame_showing
from pipeline.media.reader import FrameReader
from pipeline.media.sound import spectrogram_db

SOUND_RATE = 24_000
_THUMBNAILS_KEPT = 600
_RANGE_DB = 65
_LEAST_FULL_SCALE = 0.02  # this and the next keep a quiet recording's hiss from being drawn as if it were loud
_LEAST_PEAK_DB = -45
_SAMPLES_PER_COLUMN = 256
_FREQUENCY_CURVE = 1.7  # the power that gives low frequencies more rows
_HEAT = np.array([(7, 9, 16), (52, 18, 96), (150, 42, 110), (238, 104, 60), (253, 236, 160)])


def heat(values: np.ndarray) -> np.ndarray:
    """Return (..., 3) RGB bytes for values from 0 to 1, rising evenly in brightness."""
    stops = np.linspace(0, 255, len(_HEAT))
    table = np.stack([np.interp(np.arange(256), stops, channel) for channel in _HEAT.T], axis=1).astype(np.uint8)
    return table[(np.clip(np.nan_to_num(values), 0, 1) * 255).astype(np.uint8)]


def waveform_mask(samples: np.ndarray, width: int, height: int, full_scale: float | None = None) -> np.ndarray:
    """Mark the (height, width) pixels inside the envelope, which fills the height unless `full_scale` is given."""
    starts = np.arange(width) * len(samples) // width
    scale = full_scale or max(float(np.abs(samples).max()), _LEAST_FULL_SCALE)
    low, high = (extreme.reduceat(samples, starts) / scale for extreme in (np.minimum, np.maximum))
    levels, half_row = np.linspace(1, -1, height)[:, None], 1 / max(height - 1, 1)
    return (levels >= low - half_row) & (levels <= high + half_row)


def spectrogram_picture(samples: np.ndarray, width: int, height: int) -> np.ndarray:
    """Draw a (height, width, 3) spectrogram, with more room for low frequencies."""
    oversampling = max(len(samples) // (width * _SAMPLES_PER_COLUMN), 1)  # so that no short sound falls between columns
    levels = spectrogram_db(samples, width * oversampling)
    rows = (np.linspace(1, 0, height) ** _FREQUENCY_CURVE * (len(levels) - 1)).astype(int)
    levels = levels[rows].reshape(height, width, oversampling).max(axis=2)
    return heat((levels - max(levels.max(), _LEAST_PEAK_DB)) / _RANGE_DB + 1)


class Thumbnails:
    """Thumbnails are a filmstrip's pictures. They are made and kept here, for one thread at a time."""

    def __init__(self) -> None:
        self._converter = FrameConverter()
        self._kept: dict[tuple[Path, int, tuple[int, int]], np.ndarray] = {}

    def of_slot(
        self, reader: FrameReader, start_s: float, end_s: float, size: tuple[int, int]
    ) -> Generator[None, None, np.ndarray]:
        """Return the picture for a stretch of time, and yield between frames so that the work can be dropped."""
        source = reader.source
        number = _slot_frame(source, start_s, end_s)
        key = source.video, number, size
        if key not in self._kept:
            while (frame := reader.step_towards(number)) is None:
                yield
            self._kept[key] = self._converter.picture(frame, source, size)
            if len(self._kept) > _THUMBNAILS_KEPT:
                del self._kept[next(iter(self._kept))]
        return self._kept[key]


def _slot_frame(source: Source, start_s: float, end_s: float) -> int:
    """Choose the slot's middle frame, or a keyframe in the slot, which costs a single decode."""
    index = source.index
    keyframe = int(index.keyframes[index.keyframe_before(frame_showing(index.times_s, end_s))])
    if end_s - start_s > 1 and index.times_s[keyframe] >= start_s:
        return keyframe
    return frame_showing(index.times_s, (start_s + end_s) / 2)
