"""A recording's sound, on the clock of its pictures."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain

import av
import numpy as np

from pipeline.media.container import media_errors, open_media, sound_track
from pipeline.media.index import Source

_WARM_UP_S = 0.3  # compressed sound needs its previous packets
_GAP_S = 0.02  # smaller jumps between stamps are rounding, not missing sound


def read_sound(source: Source, start_s: float, duration_s: float, rate: int) -> np.ndarray:
    """(samples,) mono float32, silent wherever the recording has no sound."""
    samples = np.zeros(round(duration_s * rate), np.float32)
    filled = 0
    with closing(sound_blocks(source, start_s, rate)) as blocks:
        for block in blocks:
            part = block[: len(samples) - filled]
            samples[filled : filled + len(part)] = part
            filled += len(part)
            if filled == len(samples):
                break
    return samples


def sound_blocks(source: Source, start_s: float, rate: int) -> Generator[np.ndarray]:
    """Consecutive mono blocks from `start_s` until the sound ends. Gaps come as silence."""
    given = 0
    placed = False
    for time_s, block in _timed_blocks(source, start_s, rate):
        offset = round((time_s - start_s) * rate) - given
        if placed and abs(offset) < _GAP_S * rate:
            offset = 0
        for silent in range(offset, 0, -rate):
            yield np.zeros(min(silent, rate), np.float32)
        block = block[max(-offset, 0) :]
        given += max(offset, 0) + len(block)
        if len(block):
            placed = True
            yield block


def _timed_blocks(source: Source, start_s: float, rate: int) -> Iterator[tuple[float, np.ndarray]]:
    if source.sound is None:
        return
    zero_s = source.index.start_s if source.sound == source.video else 0.0
    with media_errors(source.sound), open_media(source.sound) as container:
        if (stream := sound_track(container)) is None:
            return
        if start_s > _WARM_UP_S and stream.time_base:
            container.seek(int((zero_s + start_s - _WARM_UP_S) / stream.time_base), stream=stream)
        resampler = av.AudioResampler("fltp", rate=rate)
        next_s = zero_s
        for frame in chain(_decoded(container, stream), [None]):
            for out in resampler.resample(frame):
                time_s = next_s if out.time is None else out.time
                next_s = time_s + out.samples / rate
                yield time_s - zero_s, out.to_ndarray().mean(axis=0)


def _decoded(container: av.container.InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    for packet in container.demux(stream):
        try:
            yield from stream.decode(packet)
        except av.InvalidDataError:
            continue


def spectrogram_db(samples: np.ndarray, columns: int, window: int = 512) -> np.ndarray:
    """(window / 2 + 1, columns) levels in dB of full scale, lowest frequency first."""
    centres = ((np.arange(columns) + 0.5) * len(samples) / columns).astype(int)
    pieces = np.lib.stride_tricks.sliding_window_view(np.pad(samples, window // 2), window)[centres]
    magnitude = np.abs(np.fft.rfft(pieces * np.hanning(window).astype(np.float32))) / (window / 4)
    return 20 * np.log10(magnitude.T + 1e-7)
