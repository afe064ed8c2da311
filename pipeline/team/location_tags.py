"""Blanking where a video was filmed, without moving a byte of its pictures."""

import re
from pathlib import Path

from pipeline.media.container import media_errors, open_media

_ISO_6709 = re.compile(rb"[+-]\d{1,6}\.\d+[+-]\d{1,7}\.\d+(?:[+-]\d+\.?\d*)?")
_LOCI = re.compile(rb"loci\x00\x00\x00\x00|\xa9xyz")
_XMP = re.compile(rb'GPS(?:Latitude|Longitude|Altitude)(?:="|>)[^"<]*')
_NAMES = {b"location": b"withheld", b"LOCATION": b"WITHHELD"}
"""Of the same length, so that nothing moves."""
_MOST_BYTES = 200_000_000
_MATROSKA = b"\x1a\x45\xdf\xa3"


def blank_location(path: Path) -> None:
    """In place."""
    _blank_data_tracks(path)
    _blank_tags(path)


def _blank_data_tracks(path: Path) -> None:
    """Action cameras and drones log their way in an MP4 track of data or of subtitles."""
    with media_errors(path), open_media(path) as container:
        others = [s for s in container.streams if s.type not in ("video", "audio") and "mov" in container.format.name]
        spans = [(entry.pos, entry.size) for stream in others for entry in stream.index_entries]
    with path.open("rb+") as file:
        for position, size in spans:
            file.seek(position)
            length = len(file.read(size))
            file.seek(position)
            file.write(bytes(length))


def _blank_tags(path: Path) -> None:
    """In the `moov` and XMP boxes of MP4 and QuickTime files, and in the header of Matroska ones."""
    with path.open("rb+") as file:
        while len(header := file.read(8)) == 8:
            start, size = file.tell() - 8, int.from_bytes(header[:4])
            size = int.from_bytes(file.read(8)) if size == 1 else size
            is_matroska = start == 0 and header[:4] == _MATROSKA
            if is_matroska or (header[4:] in (b"moov", b"uuid") and size <= _MOST_BYTES):
                file.seek(start)
                blanked = _blanked(file.read(65536 if is_matroska else size))
                file.seek(start)
                file.write(blanked)
            if size < 8 or is_matroska:
                return
            file.seek(start + size)


def _blanked(box: bytes) -> bytes:
    def zeroed(found: re.Match[bytes]) -> bytes:
        return re.sub(rb"\d", b"0", found[0])

    data = bytearray(_XMP.sub(zeroed, _ISO_6709.sub(zeroed, box)))
    for name, other in _NAMES.items():
        data = data.replace(name, other)
    for found in _LOCI.finditer(box):
        size = int.from_bytes(box[found.start() - 4 : found.start()])
        if 12 <= size <= min(1000, len(box) - found.start() + 4):
            data[found.start() : found.start() + size - 4] = b"free" + bytes(size - 8)
    return bytes(data)
