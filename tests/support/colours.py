"""Makes videos of four known colours, coded by the standards' own formulas so that no converter is trusted."""

from typing import NamedTuple

import av
import numpy as np


class Matrix(NamedTuple):
    code: int
    weights: tuple


BT601 = Matrix(6, (0.299, 0.587, 0.114))
BT709 = Matrix(1, (0.2126, 0.7152, 0.0722))
BT2020 = Matrix(9, (0.2627, 0.6780, 0.0593))
GRASS_SHIRT_SKIN_GREY = np.array([(60, 150, 50), (200, 40, 45), (200, 150, 120), (128, 128, 128)])
_BT709_TO_BT2020 = np.array([(0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.0880, 0.8956)])


def hdr_signals(light, transfer):
    """(4, 3) "hlg" or "pq" signals for BT.709 light in which 1 is white, at 203 nits."""
    nits = 203 * light @ _BT709_TO_BT2020.T
    if transfer == "pq":
        power = (nits / 10_000) ** 0.1593017578125
        return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    luminance = np.maximum(nits @ BT2020.weights / 1000, 1e-9)[:, None]
    scene = nits / 1000 * luminance ** (-0.2 / 1.2)
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright)


def make_patches(path, signals, matrix=BT2020, *, transfer=None, full_range=False, size=(128, 64)):
    """Three frames of four upright stripes: 10-bit HEVC if `transfer` is given, or else 8-bit H.264."""
    luma = signals @ matrix.weights
    blue, red = ((signals[:, at] - luma) / (2 - 2 * matrix.weights[at]) for at in (2, 0))
    black, luma_span, chroma_span = (0, 255, 255) if full_range else (16, 219, 224)
    levels = black + luma_span * luma, 128 + chroma_span * blue, 128 + chroma_span * red
    frame = av.VideoFrame(*size, "yuv420p10le" if transfer else "yuv420p")
    for plane, level in zip(frame.planes, levels, strict=True):
        rows = np.frombuffer(plane, np.uint16 if transfer else np.uint8).reshape(plane.height, -1)
        rows[:, : plane.width] = np.repeat((level * (4 if transfer else 1)).round(), plane.width // 4)
    with av.open(str(path), "w") as container:
        options = {"x265-params": "lossless=1:log-level=none"} if transfer else {"qp": "1"}
        video = container.add_stream("libx265" if transfer else "libx264", 25, options)
        video.cctx.width, video.cctx.height, video.cctx.pix_fmt = *size, frame.format.name
        encoder = video.cctx
        encoder.colorspace, encoder.color_range = matrix.code, 2 if full_range else 1
        if transfer:
            encoder.color_primaries, encoder.color_trc = 9, {"hlg": 18, "pq": 16}[transfer]
        for frame.pts in range(3):
            container.mux(video.encode(frame))
        container.mux(video.encode())
    return path


def patches_in(picture):
    """(4[, channels]) the middle of each stripe."""
    height, width = picture.shape[:2]
    return picture[height // 2, (np.arange(4) * 2 + 1) * width // 8].astype(int)
