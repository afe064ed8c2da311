"""Blanking where a phone's video was filmed, without moving a byte of its pictures."""

import re
from pathlib import Path

_ISO_6709 = re.compile(rb"[+-]\d{1,6}\.\d+[+-]\d{1,7}\.\d+(?:[+-]\d+\.?\d*)?")
_LOCI = re.compile(rb"loci\x00\x00\x00\x00|\xa9xyz")
_NAMES = {b"location": b"withheld", b"LOCATION": b"WITHHELD"}
"""Of the same length, so that nothing moves."""
_MOST_BYTES = 200_000_000
_MATROSKA = b"\x1a\x45\xdf\xa3"


def blank_location(path: Path) -> None:
    """In place, in the `moov` box of MP4 and QuickTime files, and in the header of Matroska ones."""
    with path.open("rb+") as file:
        while len(header := file.read(8)) == 8:
            start, size = file.tell() - 8, int.from_bytes(header[:4])
            size = int.from_bytes(file.read(8)) if size == 1 else size
            is_matroska = start == 0 and header[:4] == _MATROSKA
            if is_matroska or (header[4:] == b"moov" and size <= _MOST_BYTES):
                file.seek(start)
                blanked = _blanked(file.read(65536 if is_matroska else size))
                file.seek(start)
                file.write(blanked)
            if size < 8 or is_matroska:
                return
            file.seek(start + size)


def _blanked(box: bytes) -> bytes:
    data = bytearray(_ISO_6709.sub(lambda found: re.sub(rb"\d", b"0", found[0]), box))
    for name, other in _NAMES.items():
        data = data.replace(name, other)
    for found in _LOCI.finditer(box):
        size = int.from_bytes(box[found.start() - 4 : found.start()])
        if 12 <= size <= min(1000, len(box) - found.start() + 4):
            data[found.start() : found.start() + size - 4] = b"free" + bytes(size - 8)
    return bytes(data)
