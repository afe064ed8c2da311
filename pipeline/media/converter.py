"""Decoded frames become pictures as they should be seen: upright, with square pixels and in true colour."""

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc, VideoReformatter

from pipeline.media.container import media_errors
from pipeline.media.index import NEARLY_SQUARE, FrameIndex, Source

_HDR_TRANSFERS = (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)
_SHORTEST_SIDE = 8
_RESERVED_MATRIX = 3
"""Some encoders write this code where they mean "unspecified", and FFmpeg's scaler refuses it."""


def shown_size(frame: av.VideoFrame, index: FrameIndex) -> tuple[int, int]:
    """Return the upright width and height with square pixels.

    It holds for a whole video, even if its frames change size.
    """
    if index.size:
        width, height = index.size
        return width, height
    aspect = index.pixel_aspect if abs(index.pixel_aspect - 1) > NEARLY_SQUARE else 1
    if index.quarter_turns % 2:
        return frame.height, round(frame.width / aspect)
    return round(frame.width * aspect), frame.height


def fitted_size(width: int, height: int, index: FrameIndex, longest: int) -> tuple[int, int]:
    """Return the upright size, with square pixels, whose longer side is `longest`."""
    scale = longest / max(width * index.pixel_aspect, height)
    return max(round(width * index.pixel_aspect * scale), _SHORTEST_SIDE), max(round(height * scale), _SHORTEST_SIDE)


def needs_tone_mapping(frame: av.VideoFrame) -> bool:
    """Return whether its colours or its brightness reach beyond an ordinary screen's."""
    return frame.color_trc in _HDR_TRANSFERS or frame.color_primaries == ColorPrimaries.BT2020


class FrameConverter:
    """A converter turns frames into arrays, for one thread at a time."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def picture(
        self, frame: av.VideoFrame, source: Source, size: tuple[int, int] | None = None, pixels: str = "rgb24"
    ) -> np.ndarray:
        """Return (height, width[, channels]) bytes of "rgb24", "bgra" or "gray".

        `size` is the upright width and height.
        """
        index = source.index
        width, height = size or shown_size(frame, index)
        if index.quarter_turns % 2:
            width, height = height, width
        is_mapped = needs_tone_mapping(frame)
        with media_errors(source.video):
            array = self._reformatter.reformat(
                frame,
                width,
                height,
                "gbrp10le" if is_mapped else pixels,
                src_colorspace=Colorspace.DEFAULT if frame.colorspace == _RESERVED_MATRIX else None,
                interpolation="AREA" if size else "BILINEAR",
            )
        if is_mapped:
            from pipeline.media.tone_mapping import tone_mapped  # it loads OpenCV, which most videos never need

            picture = tone_mapped(array, pixels)
        else:
            picture = array.to_ndarray()
        return np.ascontiguousarray(np.rot90(picture[::-1] if index.flipped else picture, index.quarter_turns))
