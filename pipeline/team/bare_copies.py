"""The copy of a recording that goes into a bundle has its picture and sound, and nothing else.

One rule serves every container. The two tracks are copied, undecoded, into a new file without tags. If that file does
not show the same frames at the same times, the recording is encoded afresh.
"""

from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from pipeline.catch.attempts import Recording
from pipeline.errors import FileError
from pipeline.exchange.cutting import even_size
from pipeline.importing.clips import SIMULATED_TAG, STAND_IN_TAG, video_streams
from pipeline.media.container import media_errors, open_media, sound_track
from pipeline.media.index import Source
from pipeline.media.probe import probe_video
from pipeline.media.reader import FrameReader, read_picture
from pipeline.media.slow_motion import slowdown_of
from pipeline.media.sound import read_sound
from pipeline.media.streams import copy_streams, streams_hash
from pipeline.media.writer import SOUND_RATE, Film

_SAME_TIME_S = 1e-4
_HEARD_S = 4
_HEARD_RATE = 8000
_LOUDNESS_STEP = 160
"""This is a fiftieth of a second."""
_SAME_LOUDNESS_WITHIN = 0.25
_SOUND_PIECE_S = 60


def write_bare_video(recording: Recording, source: Source, copy: Path) -> None:
    with media_errors(source.video), open_media(source.video) as container:
        tags = {name: value for name, value in container.metadata.items() if _is_needed(name, value, source)}
        has_sound = sound_track(container) is not None
    tags |= SIMULATED_TAG if recording.simulated else {}
    source = Source(source.video, source.index, source.video if has_sound else None)
    with suppress(FileError, ValueError):  # PyAV raises the latter for a codec that the container cannot be given
        copy_streams(source.video, copy, tags)
        if _is_faithful(copy, source):
            return
    _encode_afresh(recording, source, fresh := copy.with_name(f"{copy.name}-afresh"))
    stands_for = f"{video_streams(source.video, source.index)} {streams_hash(fresh)}"
    copy_streams(fresh, copy, tags | {STAND_IN_TAG: stands_for})
    fresh.unlink()


def _is_needed(name: str, value: str, source: Source) -> bool:
    return name == STAND_IN_TAG or slowdown_of({name: value}, source.index.frame_s) > 1


def _is_faithful(copy: Path, source: Source) -> bool:
    ours, theirs = source.index, probe_video(copy).index
    if len(theirs) != len(ours) or np.abs(theirs.times_s - ours.times_s).max() > _SAME_TIME_S:
        return False
    copied = Source(copy, theirs, copy if source.sound else None)
    if not np.array_equal(read_picture(source, 0), read_picture(copied, 0)):
        return False
    expected = _loudness(source)
    return bool(np.abs(_loudness(copied) - expected).max() <= _SAME_LOUDNESS_WITHIN * expected.max())


def _loudness(source: Source) -> np.ndarray:
    """Measure it over the last seconds, where any shift between sound and picture has had its full effect."""
    samples = read_sound(source, max(source.index.duration_s - _HEARD_S, 0), _HEARD_S, _HEARD_RATE)
    return np.abs(samples).reshape(-1, _LOUDNESS_STEP).mean(axis=1)


def _encode_afresh(recording: Recording, source: Source, copy: Path) -> None:
    index, size = source.index, even_size(recording, source, None)
    with closing(Film(copy, size, 1 / index.frame_s, source.sound is not None)) as film, FrameReader(source) as reader:
        heard_s = 0.0
        for frame, time_s in enumerate(index.times_s.tolist()):
            film.add_picture(time_s, reader.picture(frame, size))
            while source.sound and heard_s <= time_s:
                length_s = min(_SOUND_PIECE_S, index.duration_s - heard_s)
                film.add_sound(read_sound(source, heard_s, length_s, SOUND_RATE))
                heard_s += length_s
