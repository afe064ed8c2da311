"""The pictures of many windows, with each recording decoded once however much its windows overlap."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from pipeline.catch.windows import Window
from pipeline.media.index import FrameIndex
from pipeline.media.reader import Developer, FrameReader


def fitted_size(width: int, height: int, index: FrameIndex, longest: int) -> tuple[int, int]:
    """The upright size, with square pixels, whose longer side is `longest`."""
    scale = longest / max(width * index.pixel_aspect, height)
    return max(round(width * index.pixel_aspect * scale), 8), max(round(height * scale), 8)


def window_pictures(
    windows: Sequence[Window], offsets_s: np.ndarray, side: int, square: bool, pixels: str = "rgb24"
) -> Iterator[tuple[int, np.ndarray]]:
    """Each window's position in `windows`, and its (offsets, height, width[, 3]) pictures.

    Past a recording's ends, its first or last picture stands in.
    """
    order = sorted(range(len(windows)), key=lambda row: (windows[row].source.video, windows[row].key_frame))
    for _, group in groupby(order, key=lambda row: windows[row].source.video):
        rows = list(group)
        first, developer, held = windows[rows[0]], Developer(), {}
        index = first.source.index
        size = (side, side) if square else fitted_size(*first.size, index, side)
        wanted = [[index.nearest(windows[row].key_time_s + offset) for offset in offsets_s] for row in rows]
        coming = iter(np.unique(wanted).tolist())
        with FrameReader(first.source) as reader:
            for row, frames in zip(rows, wanted, strict=True):
                while frames[-1] not in held:
                    number = next(coming)
                    held[number] = developer.picture(reader.read(number), index, size, pixels)
                held = {number: picture for number, picture in held.items() if number >= frames[0]}
                yield row, np.stack([held[number] for number in frames])
