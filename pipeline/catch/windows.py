"""A window is the two seconds of real time around a key frame, which is all that a model sees of an attempt."""

from dataclasses import dataclass

import numpy as np

from pipeline.catch.attempts import WINDOW_AFTER_S, WINDOW_BEFORE_S, Recording
from pipeline.files import digest
from pipeline.media.index import Source
from pipeline.media.sound import read_sound

WINDOW_S = WINDOW_BEFORE_S + WINDOW_AFTER_S
POINTS = 50_000
_ROUNDING_S = 1e-6
_SILENCE = 1e-6  # a silent window is divided by this rather than by zero
_DECODING_VERSION = 2
"""Raise it when the media layer gives other pictures or sound for the same file, so that no cache is reused."""


@dataclass(frozen=True)
class Window:
    """A window names the stretch of a recording around one key frame, and reads its sound."""

    source: Source
    key_frame: int
    key: str
    """The key names the content, for caches."""
    size: tuple[int, int]
    """This is the recording's upright width and height."""

    @property
    def key_time_s(self) -> float:
        """Return when the key frame shows on the file's playing clock."""
        return float(self.source.index.times_s[self.key_frame])

    def sound(self, rate: int) -> np.ndarray:
        """Return (WINDOW_S × rate,) samples, padded with silence past the recording's ends."""
        source = self.source.in_real_time
        return read_sound(source, source.index.times_s[self.key_frame] - WINDOW_BEFORE_S, WINDOW_S, rate)

    def waveform(self) -> np.ndarray:
        """Return (POINTS,) samples scaled to [−1, 1], as the catch paper has it."""
        wave = self.sound(round(POINTS / WINDOW_S))
        return wave / np.float32(max(np.abs(wave).max(), _SILENCE))


def spaced_offsets_s(frames: int) -> np.ndarray:
    """Return offsets from the key frame that are spread evenly over the window."""
    return np.linspace(-WINDOW_BEFORE_S, WINDOW_AFTER_S, frames)


def runs_past_ends(recording: Recording, key_time_s: float) -> bool:
    """Return whether the window at that time has to be padded."""
    start_s, end_s = recording.window_s(key_time_s)
    return start_s < -_ROUNDING_S or end_s > recording.duration_s + _ROUNDING_S


def window_key(recording: Recording, frame: int) -> str:
    # A file that is imported afresh can be timed otherwise than by an index of format 1.
    timing = float(recording.slowdown), round(recording.duration_s, 3)
    return digest(_DECODING_VERSION, recording.id, recording.sound_hash, timing, frame)


def window_at(recording: Recording, source: Source, frame: int) -> Window:
    return Window(source, frame, window_key(recording, frame), (recording.width, recording.height))
