"""A scan lists a video's packets without decoding them, and picks out those that are plainly damaged."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import nan
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from pipeline.errors import FileError
from pipeline.media.container import read_packets, sound_track

MAX_FRAMES = 5_000_000

_PACKET = np.dtype(
    [(name, float) for name in ("pts", "dts", "duration", "position", "key", "hidden", "broken", "flagged")]
)
_NAL_LENGTH_AT = {"h264": 4, "hevc": 21}
"""In an MP4-style codec header, this byte's last two bits tell how long each unit's length field is."""
_NEVER_START_BLANK = {"h264", "hevc", "mjpeg", "mpeg4", "mpeg2video", "mpeg1video", "h263", "flv", "vp8", "vp9"}
_NEVER_START_BLANK |= {"av1", "libdav1d", "prores", "aac", "ac3", "eac3", "mp2", "mp3", "mp3float"}
_BLANK = bytes(8)


@dataclass(frozen=True, eq=False)
class Packets:
    """These are one track's packets in the order of the file. Every array is (packets,)."""

    tick_s: float
    pts: np.ndarray
    """It says when each is shown, in ticks, or NaN if the file does not say."""
    dts: np.ndarray
    """It says when each is decoded, likewise."""
    durations: np.ndarray
    positions: np.ndarray
    """Each packet lies at this byte. One that shares a chunk of the file with others has the chunk's."""
    is_key: np.ndarray
    is_hidden: np.ndarray
    """It says whether an edit list leaves it out of the video."""
    is_broken: np.ndarray
    """It says whether its bytes cannot be what its codec writes."""
    is_flagged: np.ndarray
    """It says whether the container noticed a loss in it or just after it."""

    def __len__(self) -> int:
        return len(self.pts)

    @cached_property
    def usual_duration(self) -> float:
        """Return the median in ticks. MP4 counts a gap as part of the packet before it, so one duration can mislead."""
        return float(np.median(self.durations)) if len(self) else 0.0

    @property
    def end_s(self) -> float:
        stamps = np.fmax(self.pts, self.dts) + self.durations
        return float(np.nanmax(stamps, initial=0)) * self.tick_s


def scan_packets(path: Path, container: InputContainer, video: av.VideoStream) -> tuple[Packets, Packets]:
    """Return the packets of the picture and those of the sound, which are none in a silent video."""
    sound = sound_track(container)
    pictures, sounds = _Listing(video), _Listing(sound)
    for packet in read_packets(container, *filter(None, (video, sound))):
        (pictures if packet.stream is video else sounds).add(packet)
        if pictures.count > MAX_FRAMES:
            raise FileError(path, f"has more than the limit of {MAX_FRAMES:,} frames; split it first")
    return pictures.packets(), sounds.packets()


class _Listing:
    def __init__(self, track: av.VideoStream | av.AudioStream | None) -> None:
        self.count = 0
        self._tick_s = float(track.time_base or 0) if track else 0.0
        self._is_broken = _damage_test(track)
        self._values = array("d")
        self._position = 0

    def add(self, packet: av.Packet) -> None:
        pts, dts = packet.pts, packet.dts
        self.count += 1
        self._position = packet.pos or self._position
        self._values.extend(
            (
                nan if pts is None else pts,
                nan if dts is None else dts,
                packet.duration or 0,
                self._position,
                packet.is_keyframe,
                packet.is_discard,
                self._is_broken(memoryview(packet)),
                packet.is_corrupt,
            )
        )

    def packets(self) -> Packets:
        rows = np.frombuffer(self._values, _PACKET)
        return Packets(
            self._tick_s,
            pts=rows["pts"],
            dts=rows["dts"],
            durations=rows["duration"],
            positions=rows["position"].astype(np.int64),
            is_key=rows["key"] > 0,
            is_hidden=rows["hidden"] > 0,
            is_broken=rows["broken"] > 0,
            is_flagged=rows["flagged"] > 0,
        )


def _damage_test(track: av.VideoStream | av.AudioStream | None) -> Callable[[memoryview], bool]:
    """Only decoding finds all damage, but that would make importing a hundred times slower."""
    if track is None or (codec := track.cctx.name) not in _NEVER_START_BLANK:
        return lambda _: False
    header = track.cctx.extradata or b""
    if codec in _NAL_LENGTH_AT and header.startswith(b"\x01") and len(header) > _NAL_LENGTH_AT[codec]:
        length_bytes = (header[_NAL_LENGTH_AT[codec]] & 3) + 1
        return lambda data: not _units_fit(data, length_bytes)
    return lambda data: data[: len(_BLANK)] == _BLANK


def _units_fit(data: memoryview, length_bytes: int) -> bool:
    """Return whether an H.264 or HEVC packet is a row of units, each of the length that it states."""
    at = 0
    while at + length_bytes < len(data):
        length = int.from_bytes(data[at : at + length_bytes])
        if length == 0:
            return at > 0  # some cameras pad the end with zeros
        at += length_bytes + length
    return at <= len(data)
