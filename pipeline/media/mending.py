"""A few bytes can stop FFmpeg in a file that is otherwise whole. It is shown others, and the file stays as it is."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

from pipeline.media.index import Mend

_SEARCHED_BYTES = 4_000_000
"""An AVI file's first picture lies within so many, even after a second of uncompressed sound."""
_AVI_PICTURE = re.compile(rb"\d\dd[cb](....)", re.DOTALL)
"""The chunk of a picture begins with the number of its track, these letters and its length."""
_BLANK_PICTURE = bytes(8) + b"\x00\x00\x01\x0c"
"""This is blank enough to be noticed as damage, and then has the start code that FFmpeg insists on, of a filler."""


class MendedFile(io.RawIOBase):
    """This reads a file from byte `start` on, with some of its bytes replaced.

    It holds nothing open, since PyAV would not close it.
    """

    def __init__(self, path: Path, mends: Sequence[Mend], start: int) -> None:
        super().__init__()
        self.name, self._path = str(path), path
        self._mends = [(mend.position, bytes.fromhex(mend.hex)) for mend in mends]
        self._start, self._size, self._position = start, path.stat().st_size - start, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        start = self._start + self._position
        with self._path.open("rb") as file:
            file.seek(start)
            data = bytearray(file.read(size))
        self._position += len(data)
        end = start + len(data)
        for position, replacement in self._mends:
            first, last = max(position, start), min(position + len(replacement), end)
            if first < last:
                data[first - start : last - start] = replacement[first - position : last - position]
        return bytes(data)


def mend_first_pictures(path: Path) -> list[Mend]:
    """FFmpeg refuses an H.264 AVI file whose first picture has no start code. A file that is not AVI gets no mend."""
    with path.open("rb") as file:
        start = file.read(_SEARCHED_BYTES)
    if start[8:12] != b"AVI " or (pictures_at := start.find(b"movi")) < 0:
        return []
    mends = []
    for chunk in _AVI_PICTURE.finditer(start, pictures_at):
        picture = start[chunk.end() : chunk.end() + int.from_bytes(chunk[1], "little")]
        if picture.startswith((b"\x00\x00\x01", b"\x00\x00\x00\x01")):
            break
        if len(picture) >= len(_BLANK_PICTURE):
            mends.append(Mend(chunk.end(), _BLANK_PICTURE.hex()))
    return mends
