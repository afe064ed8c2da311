"""This module tells a video that was cut short from a whole one whose header states a false duration."""

import struct
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer

HEADER_BYTES = 65536
_SLACK_S = 0.25
_MXF_SLACK_S, _MXF_SLACK_SHARE = 1.0, 0.01
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_FLV_FILE_SIZE = b"\x00\x08filesize\x00"
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_UNKNOWN_RIFF_SIZES = (0, 0x7FFFFFFF, 0xFFFFFFFF)


def is_cut_short(path: Path, container: InputContainer, video: av.VideoStream, end_s: float) -> bool:
    """Return whether the header promises both more time and more bytes than there are.

    `end_s` is where the packets end.
    """
    size, name = path.stat().st_size, container.format.name
    if "mov" in name:
        entries = video.index_entries
        return len(entries) > 0 and entries[-1].pos + entries[-1].size > size
    if name == "avi":
        promised_s = float(video.frames * (video.time_base or 0))
    else:
        promised_s = (container.duration or 0) / av.time_base
    if end_s >= promised_s - _SLACK_S:
        return False
    if name == "mxf":  # it states no size in bytes
        return end_s < promised_s - max(_MXF_SLACK_S, _MXF_SLACK_SHARE * promised_s)
    if name == "avi":
        return _riff_bytes(path, size) > size
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
    stated_bytes = {"matroska,webm": _matroska_bytes, "flv": _flv_bytes, "asf": _asf_bytes}.get(name)
    return stated_bytes is not None and stated_bytes(header) > size


def _riff_bytes(path: Path, size: int) -> int:
    """Return where the last chunk should end. A large AVI file is a row of them."""
    end = 0
    with path.open("rb") as file:
        while end < size and (header := file.read(8)).startswith(b"RIFF"):
            length = int.from_bytes(header[4:], "little")
            if length in _UNKNOWN_RIFF_SIZES:
                break
            end += 8 + length
            file.seek(end + end % 2)
    return end


class Segment(NamedTuple):
    """A segment holds all of a Matroska file but its first few bytes."""

    end: int
    """This is where it should end, or 0 if it was recorded live."""
    length_at: int
    unknown_length: bytes
    """In place of its length, these bytes would say that it is unknown."""


def matroska_segment(header: bytes) -> Segment | None:
    before, found, rest = header.partition(_MATROSKA_SEGMENT)
    if not rest:
        return None
    # The first set bit marks how many bytes the number has. If all its other bits are set, it means "unknown".
    length_at, width = len(before) + len(found), 9 - rest[0].bit_length()
    marker = 1 << 7 * width
    unknown = marker - 1
    length = int.from_bytes(rest[:width]) & unknown
    return Segment(
        0 if length == unknown else length_at + width + length, length_at, (marker | unknown).to_bytes(width)
    )


def _matroska_bytes(header: bytes) -> int:
    segment = matroska_segment(header)
    return segment.end if segment else 0


def _flv_bytes(header: bytes) -> float:
    number = header.partition(_FLV_FILE_SIZE)[2][:8]
    return struct.unpack(">d", number)[0] if len(number) == 8 else 0


def _asf_bytes(header: bytes) -> int:
    """The size comes after the object's own length, of 8 bytes, and the file's id, of 16."""
    return int.from_bytes(header.partition(_ASF_FILE_PROPERTIES)[2][24:32], "little")
