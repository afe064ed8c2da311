"""Pictures are written to PNG and MP4 files."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from pipeline.files import check_suffix, replacing

SOUND_RATE = 48_000
RATE_DENOMINATOR = 1001  # the largest that a frame rate needs, as in NTSC's 30000/1001
_TICK = Fraction(1, 90_000)
_FOR_VIEWING = {"crf": "18", "preset": "veryfast", "bf": "0"}
_AS_MASTER = {"crf": "8", "preset": "veryfast", "bf": "0", "g": "30", "threads": "4"}
"""The encoder's bytes depend on its number of threads, which it would otherwise take from the computer."""


def centred(picture: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Put `picture` in the middle of a black one of that width and height."""
    width, height = size
    canvas = np.zeros((height, width, 3), np.uint8)
    top, left = (height - picture.shape[0]) // 2, (width - picture.shape[1]) // 2
    canvas[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    return canvas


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
    """A film is an H.264 file being written, in BT.709 colour, whose pictures keep the times that they are given.

    A master stands in for its pictures as a recording: it is nearly lossless, and may have an odd width or height.
    """

    def __init__(
        self, path: Path, size: tuple[int, int], rate: float, with_sound: bool, as_master: bool = False
    ) -> None:
        self._container = av.open(str(path.absolute()), "w", format="mp4")
        self.tags = self._container.metadata
        """The tags are written with the first picture."""
        options = dict(_AS_MASTER if as_master else _FOR_VIEWING)
        video = self._container.add_stream("libx264", Fraction(rate).limit_denominator(RATE_DENOMINATOR), options)
        assert isinstance(video, av.VideoStream)
        encoder = video.cctx
        encoder.width, encoder.height = size
        # Browsers, and so other labelling tools, play only halved colour, which needs an even size.
        encoder.pix_fmt = "yuv444p" if encoder.width % 2 or encoder.height % 2 else "yuv420p"
        encoder.colorspace, encoder.color_range = Colorspace.ITU709, ColorRange.MPEG
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        self._reformatter = VideoReformatter()
        video.time_base = encoder.time_base = _TICK
        self._video, self._last, self._samples = video, -1, 0
        self._audio = self._container.add_stream("aac", SOUND_RATE, layout="mono") if with_sound else None

    @property
    def sound_s(self) -> float:
        """Return how long the sound is so far."""
        return self._samples / SOUND_RATE

    def add_picture(self, time_s: float, picture: np.ndarray) -> None:
        frame = self._reformatter.reformat(
            av.VideoFrame.from_ndarray(picture, "rgb24"),
            format=self._video.cctx.pix_fmt,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
        )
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
