"""This module cuts attempts out of recordings.

They are encoded afresh, so no tag, such as a location, goes with them.
"""

from collections.abc import Iterator

import numpy as np

from pipeline.catch.attempts import WINDOW_AFTER_S, Attempt, Recording
from pipeline.media.index import Source, frame_showing
from pipeline.media.reader import FrameReader
from pipeline.media.sound import read_sound
from pipeline.media.writer import SOUND_RATE

WHOLE_WITHIN_S = 30


def timed_pictures(source: Source, frames: range, size: tuple[int, int]) -> Iterator[tuple[float, np.ndarray]]:
    """Return each frame's real time from the first, and its picture."""
    times_s = source.in_real_time.index.times_s
    with FrameReader(source) as reader:
        for frame in frames:
            yield times_s[frame] - times_s[frames[0]], reader.picture(frame, size)


def frames_around(source: Source, attempt: Attempt, before_s: float) -> range:
    """Return the frames from `before_s` of real time ahead of the key frame to the end of its window."""
    times_s = source.in_real_time.index.times_s
    key_s = times_s[attempt.key_frame or 0]
    return range(frame_showing(times_s, key_s - before_s), frame_showing(times_s, key_s + WINDOW_AFTER_S) + 1)


def even_size(recording: Recording, source: Source, within: tuple[int, int] | None) -> tuple[int, int]:
    """Return the size as shown, scaled to fit `within` if that is given, and made even as H.264 needs."""
    width, height = recording.width * source.index.pixel_aspect, recording.height
    scale = min(within[0] / width, within[1] / height) if within else 1
    return max(round(width * scale) // 2 * 2, 2), max(round(height * scale) // 2 * 2, 2)


def sound_of(source: Source, frames: range) -> np.ndarray:
    """Return the sound that goes with the frames, in real time."""
    source = source.in_real_time
    times_s = source.index.times_s
    length_s = times_s[frames[-1]] - times_s[frames[0]] + source.index.frame_s
    return read_sound(source, times_s[frames[0]], length_s, SOUND_RATE)
