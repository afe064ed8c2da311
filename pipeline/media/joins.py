"""FLV or Matroska files that were joined byte by byte keep their headers. This module has FFmpeg read on past them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import av

from pipeline.media.container import open_media, picture_track, sound_track
from pipeline.media.index import Mend, Setup
from pipeline.media.truncation import HEADER_BYTES, matroska_segment

_MATROSKA_START = re.compile(rb"\x1a\x45\xdf\xa3.{1,40}\x42\x82.{1,8}(matroska|webm)", re.DOTALL)
_FLV_START = re.compile(rb"FLV\x01.\x00\x00\x00\x09\x00\x00\x00\x00\x12", re.DOTALL)
"""This is the file's header, and the first byte of the tag that describes the file."""
_LONGEST_START_BYTES = 64
_SEARCHED_AT_ONCE = 1 << 22
_FLV_HEADER_BYTES, _FLV_TAG_HEADER_BYTES = 13, 11
_MATROSKA_PADDING, _MATROSKA_LENGTH_BYTES = b"\xec\x01", 7
"""This is the id of a Void element, and the mark of a length that fills the next seven bytes."""
_FLV_UNKNOWN_TAG = b"\x1f"


@dataclass(frozen=True)
class Joins:
    """These are what it takes to read all the parts of a file. The lists are as in `FrameIndex`."""

    mends: list[Mend] = field(default_factory=list)
    picture_setups: list[Setup] = field(default_factory=list)
    sound_setups: list[Setup] = field(default_factory=list)
    unread_parts: int = 0
    """So many parts are left out, from the first that has other tracks than the file begins with."""


@dataclass(frozen=True)
class _Part:
    """A part is one of the files that were joined."""

    position: int
    tracks: list[tuple[object, ...]]
    """Parts can be read as one only if they agree on each track's number, codec and unit of time."""
    picture_setup: bytes
    sound_setup: bytes


def find_joins(path: Path) -> Joins:
    header = _header_at(path, 0)
    if _FLV_START.match(header):
        starts, hidden, mends = list(_positions(path, _FLV_START, search_from=1)), _flv_header_hidden, []
    elif _MATROSKA_START.match(header) and (segment := matroska_segment(header)):
        starts, hidden = list(_positions(path, _MATROSKA_START, max(segment.end, 1))), _matroska_header_hidden
        # A segment of unknown length goes on until the next begins, as a live recording's does.
        mends = [Mend(segment.length_at, segment.unknown_length.hex())]
    else:
        return Joins()
    if not starts:
        return Joins()
    parts = _alike_parts(path, [0, *starts])
    return Joins(
        mends + [mend for part in parts[1:] for mend in hidden(path, part.position)],
        picture_setups=_if_they_differ([Setup(part.position, part.picture_setup.hex()) for part in parts]),
        sound_setups=_if_they_differ([Setup(part.position, part.sound_setup.hex()) for part in parts]),
        unread_parts=1 + len(starts) - len(parts),
    )


def _header_at(path: Path, position: int) -> bytes:
    with path.open("rb") as file:
        file.seek(position)
        return file.read(HEADER_BYTES)


def _if_they_differ(setups: list[Setup]) -> list[Setup]:
    return setups if len({setup.hex for setup in setups}) > 1 else []


def _alike_parts(path: Path, positions: list[int]) -> list[_Part]:
    """Return the parts as far as they have the tracks of the first."""
    parts: list[_Part] = []
    for position in positions:
        part = _part_at(path, position)
        if part is None or (parts and part.tracks != parts[0].tracks):
            break
        parts.append(part)
    return parts


def _positions(path: Path, pattern: re.Pattern[bytes], search_from: int) -> Iterator[int]:
    with path.open("rb") as file:
        for first in range(search_from, path.stat().st_size, _SEARCHED_AT_ONCE):
            file.seek(first)
            piece = file.read(_SEARCHED_AT_ONCE + _LONGEST_START_BYTES)
            yield from (first + found.start() for found in pattern.finditer(piece) if found.start() < _SEARCHED_AT_ONCE)


def _part_at(path: Path, position: int) -> _Part | None:
    try:
        with open_media(path, start=position) as container:
            video, sound = picture_track(container), sound_track(container)
            tracks: list[tuple[object, ...]] = [
                (track.index, track.cctx.name, track.time_base) for track in (video, sound) if track
            ]
            picture_setup, sound_setup = ((track and track.cctx.extradata) or b"" for track in (video, sound))
            return _Part(position, tracks, picture_setup, sound_setup)
    except av.FFmpegError:
        return None


def _matroska_header_hidden(path: Path, position: int) -> list[Mend]:
    """Make all that comes before the contents of a part's segment look like padding."""
    if (segment := matroska_segment(_header_at(path, position))) is None:
        return []
    padding = segment.length_at + len(segment.unknown_length) - len(_MATROSKA_PADDING) - _MATROSKA_LENGTH_BYTES
    return [Mend(position, (_MATROSKA_PADDING + padding.to_bytes(_MATROSKA_LENGTH_BYTES)).hex())]


def _flv_header_hidden(path: Path, position: int) -> list[Mend]:
    """Make a part's header and its first tag look like one tag, of a kind that FFmpeg skips.

    A tag is its kind, the length of its contents in three bytes, seven more, its contents, and its whole length.
    """
    first_tag = _header_at(path, position)[_FLV_HEADER_BYTES:]
    contents = _FLV_HEADER_BYTES + int.from_bytes(first_tag[1:4])
    tag_header = (_FLV_UNKNOWN_TAG + min(contents, 0xFFFFFF).to_bytes(3)).ljust(_FLV_TAG_HEADER_BYTES, b"\x00")
    whole = _FLV_TAG_HEADER_BYTES + contents
    return [Mend(position, tag_header.hex()), Mend(position + whole, whole.to_bytes(4).hex())]
