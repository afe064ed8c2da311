"""The pictures of many windows are read with each recording decoded once, however much its windows overlap."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from pipeline.catch.windows import Window
from pipeline.media.converter import fitted_size
from pipeline.media.reader import FrameReader


def window_pictures(
    windows: Sequence[Window],
    offsets_s: np.ndarray,
    side: int,
    square: bool,
    pixels: str = "rgb24",
    kept: dict[int, np.ndarray] | None = None,
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each window's position in `windows`, and its (offsets, height, width[, 3]) pictures.

    The offsets are in real time. Past a recording's ends, its first or last picture stands in.
    For windows of one recording, pictures are taken from `kept`, by frame, and those that it lacks are added to it.
    """
    order = sorted(range(len(windows)), key=lambda row: (windows[row].source.video, windows[row].key_frame))
    for _, group in groupby(order, key=lambda row: windows[row].source.video):
        rows = list(group)
        first, held = windows[rows[0]], {}
        index = first.source.in_real_time.index
        size = (side, side) if square else fitted_size(*first.size, index, side)
        key_times_s = [index.times_s[windows[row].key_frame] for row in rows]
        wanted = [[index.nearest(key_s + offset_s) for offset_s in offsets_s] for key_s in key_times_s]
        coming = iter(np.unique(wanted).tolist())
        with FrameReader(first.source) as reader:
            for row, frames in zip(rows, wanted, strict=True):
                while frames[-1] not in held:
                    number = next(coming)
                    held[number] = kept[number] if kept and number in kept else reader.picture(number, size, pixels)
                if kept is not None:
                    kept |= held
                held = {number: picture for number, picture in held.items() if number >= frames[0]}
                yield row, np.stack([held[number] for number in frames])
