"""Writing pictures to files."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from pipeline.files import check_suffix, replacing

SOUND_RATE = 48_000
_TICK = Fraction(1, 90_000)


def write_png(path: Path, picture: np.ndarray) -> None:
    """`picture` is (height, width, 3) RGB."""
    check_suffix(path, ".png")
    encoder = av.CodecContext.create("png", "w")
    encoder.height, encoder.width = picture.shape[:2]
    encoder.pix_fmt = "rgb24"
    packets = encoder.encode(av.VideoFrame.from_ndarray(picture, "rgb24")) + encoder.encode(None)
    with replacing(path) as partial:
        partial.write_bytes(b"".join(map(bytes, packets)))


class Film:
    """An H.264 file whose pictures keep the times that they are given."""

    def __init__(self, path: Path, size: tuple[int, int], rate: float, with_sound: bool) -> None:
        self._container = av.open(str(path.absolute()), "w", format="mp4")
        self.tags = self._container.metadata
        """Written with the first picture."""
        options = {"crf": "18", "preset": "veryfast", "bf": "0"}
        video = self._container.add_stream("libx264", Fraction(rate).limit_denominator(1001), options)
        assert isinstance(video, av.VideoStream)
        video.width, video.height, video.pix_fmt = *size, "yuv420p"
        video.time_base = video.codec_context.time_base = _TICK
        self._video, self._last, self._samples = video, -1, 0
        self._audio = self._container.add_stream("aac", SOUND_RATE, layout="mono") if with_sound else None

    def add_picture(self, time_s: float, picture: np.ndarray) -> None:
        frame = av.VideoFrame.from_ndarray(picture, "rgb24")
        frame.pts = self._last = max(round(time_s / _TICK), self._last + 1)
        frame.time_base = _TICK
        self._container.mux(self._video.encode(frame))

    def add_sound(self, samples: np.ndarray) -> None:
        assert isinstance(self._audio, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
        frame.sample_rate, frame.pts = SOUND_RATE, self._samples
        self._samples += len(samples)
        self._container.mux(self._audio.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._video.encode())
            if isinstance(self._audio, av.AudioStream):
                self._container.mux(self._audio.encode())
