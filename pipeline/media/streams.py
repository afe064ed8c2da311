"""A file's picture and sound can be kept apart from all else in it, such as the place where it was filmed."""

import hashlib
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Stream

from pipeline.media.container import media_errors, open_media, picture_track, read_packets, sound_track
from pipeline.media.index import Mend

_CAMCORDER_DATA = re.compile(rb"\x17\xee\x8c\x60\xf8\x4d\x11\xd9\x8c\xd6\x08\x00\x20\x0c\x9a\x66MDPM(.)", re.DOTALL)
"""AVCHD camcorders write their GPS fix into every picture, after this mark and a count of entries."""
_ENTRY_BYTES = 5
_SEARCHED_BYTES = 4096
_ESCAPE = b"\x00\x00\x03"

_MUXERS = {"matroska,webm": "matroska", "mpeg": "vob", "mpegvideo": "mpeg2video"}
"""For these formats, FFmpeg's writer is not named like its reader."""


def _muxer_for(container: InputContainer) -> str:
    if container.format.name.startswith("mov,"):
        brand = container.metadata.get("major_brand", "qt")
        return {"qt": "mov", "3g": "3gp"}.get(brand[:2], "mp4")
    return _MUXERS.get(container.format.name, container.format.name)


def _tracks(container: InputContainer) -> list[Stream]:
    return [track for track in (picture_track(container), sound_track(container)) if track is not None]


def _bare_packets(container: InputContainer) -> Iterator[tuple[Stream, av.Packet]]:
    tracks = {track.index: track for track in _tracks(container)}
    for packet in read_packets(container, *tracks.values()):
        track = tracks[packet.stream_index]
        if track.type == "video":
            _blank_camcorder_data(memoryview(packet))
        yield track, packet


def _blank_camcorder_data(data: memoryview) -> None:
    """Blank the entries in place. H.264's escapes stay as they are, so that the entries keep their length."""
    if found := _CAMCORDER_DATA.search(data[:_SEARCHED_BYTES]):
        at, left = found.end(), found[1][0] * _ENTRY_BYTES
        while left > 0 and at < len(data):
            if data[at : at + len(_ESCAPE)] == _ESCAPE:
                at, left = at + len(_ESCAPE), left - len(_ESCAPE) + 1
            else:
                data[at] = 0xFF
                at, left = at + 1, left - 1


def streams_hash(path: Path) -> str:
    """Return a hash that a file shares with the copy that `copy_streams` makes of it."""
    hash_, _ = hash_and_tags(path)
    return hash_


def hash_and_tags(path: Path, mends: Sequence[Mend] = ()) -> tuple[str, dict[str, str]]:
    """Return `streams_hash` and the file's tags together, since opening a short clip takes longer than reading it."""
    hashes = {"video": hashlib.sha256(), "audio": hashlib.sha256()}  # apart, since a copy interleaves them anew
    with media_errors(path), open_media(path, mends) as container:
        tags = dict(container.metadata)
        for track, packet in _bare_packets(container):
            hashes[track.type].update(zlib.crc32(packet).to_bytes(4))
    return hashlib.sha256(b"".join(each.digest() for each in hashes.values())).hexdigest(), tags


def copy_streams(path: Path, copy: Path, tags: dict[str, str]) -> None:
    """Write the picture and sound, undecoded, into a new container of the same kind that holds only `tags`."""
    with media_errors(path), open_media(path) as container:
        muxer = _muxer_for(container)
        options = {"fflags": "+bitexact"}  # the same file gives the same copy
        if muxer in ("mov", "mp4", "3gp"):
            options["movflags"] = "use_metadata_tags"
        with av.open(str(copy.absolute()), "w", format=muxer, container_options=options) as output:
            output.metadata.update(tags)
            copies = {track.index: output.add_stream_from_template(track, opaque=True) for track in _tracks(container)}
            for track in copies.values():
                track.metadata.clear()
            for track, packet in _bare_packets(container):
                packet.stream = copies[track.index]
                output.mux(packet)
