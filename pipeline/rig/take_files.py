"""A take's video and WAV file are written so that a crash loses only their last moments."""

import os
import wave
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import av
import cv2
import numpy as np

from pipeline.importing.clips import SIMULATED_TAG
from pipeline.media.writer import RATE_DENOMINATOR

_TICKS = 60_000
_FRAGMENTS = {
    "movflags": "frag_keyframe+empty_moov+default_base_moof",
    "frag_duration": "150000",
    "flush_packets": "1",
}
_JITTER_S = 0.008  # smaller differences between a block's time and its count are jitter
_FULL_SCALE = 32767  # of 16-bit samples
_BOX_HEADER_BYTES = 8  # an MP4 box begins with four bytes of length and four of kind


class VideoFile:
    """A take's pictures keep their real times, so a dropped one leaves a gap and the duration stays true."""

    def __init__(self, path: Path, size: tuple[int, int], rate: float, simulated: bool = False) -> None:
        self._container = av.open(str(path), "w", format="mp4", container_options=_FRAGMENTS)
        self._container.metadata["title"] = path.stem  # or two takes of a still scene could be one recording
        self._container.metadata.update(SIMULATED_TAG if simulated else {})
        options = {"crf": "21", "preset": "ultrafast", "tune": "zerolatency", "g": "15", "threads": "1"}
        stream = self._container.add_stream("libx264", Fraction(rate).limit_denominator(RATE_DENOMINATOR), options)
        assert isinstance(stream, av.VideoStream)
        self._stream, self._last = stream, -1
        stream.cctx.width, stream.cctx.height = (side - side % 2 for side in size)
        stream.cctx.pix_fmt = "yuv420p"
        stream.time_base = stream.cctx.time_base = Fraction(1, _TICKS)

    def add(self, picture: np.ndarray, time_s: float) -> None:
        encoder = self._stream.cctx
        planes = cv2.cvtColor(picture[: encoder.height, : encoder.width], cv2.COLOR_BGR2YUV_I420)
        frame = av.VideoFrame.from_ndarray(planes, "yuv420p")  # type: ignore[arg-type]
        frame.pts = self._last = max(round(time_s * _TICKS), self._last + 1)
        frame.time_base = Fraction(1, _TICKS)
        self._container.mux(self._stream.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._stream.encode())


class SoundFile:
    """A take's sound starts with the first picture. Missing sound becomes silence, so what follows stays in step."""

    def __init__(self, path: Path, rate: int) -> None:
        self._rate, self._written = rate, 0
        self._file = path.open("wb")
        self._wave = wave.open(self._file, "wb")  # noqa: SIM115 - closed by `close`
        self._wave.setparams((1, 2, rate, 0, "NONE", ""))

    def add(self, samples: np.ndarray, time_s: float) -> None:
        offset = round(time_s * self._rate) - self._written
        if self._written and abs(offset) < _JITTER_S * self._rate:
            offset = 0
        samples = np.pad(samples, (offset, 0)) if offset > 0 else samples[-offset:]
        self._wave.writeframes((samples.clip(-1, 1) * _FULL_SCALE).astype("<i2").tobytes())
        self._file.flush()
        self._written += len(samples)

    def close(self) -> None:
        with self._file:
            self._wave.close()


def _whole_fragments_bytes(file: BinaryIO, size: int) -> int:
    """Return where an MP4 file's last whole fragment ends. A `moof` box is of no use without the box after it."""
    at = whole = 0
    while len(header := file.read(_BOX_HEADER_BYTES)) == _BOX_HEADER_BYTES:
        length, kind = int.from_bytes(header[:4]), header[4:]
        if not _BOX_HEADER_BYTES <= length <= size - at:
            break
        at = file.seek(at + length)
        if kind != b"moof":
            whole = at
    return whole


def cut_to_whole_fragments(video: Path) -> None:
    with video.open("rb+") as file:
        file.truncate(_whole_fragments_bytes(file, video.stat().st_size))


def settle(path: Path) -> None:
    """Cut a video back to its last whole fragment, and have the file on disk."""
    if path.suffix == ".mp4":
        cut_to_whole_fragments(path)
    with path.open("rb+") as file:
        os.fsync(file.fileno())
