"""An indexed video's packets can be read from any keyframe, with their stamps put on the index's steady clock."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import dropwhile

import av
from av.container import InputContainer
from av.packet import PacketSideData, packet_sidedata_type_from_literal
from av.stream import Stream

from pipeline.media.clock import STREAM_FORMATS
from pipeline.media.container import read_packets
from pipeline.media.index import FrameIndex, Setup, Shift

RAW_FORMATS = ("h264", "hevc")
"""These hold pictures alone, with no stamps."""
_NEW_SETTINGS = packet_sidedata_type_from_literal("new_extradata")


def can_go_back(container: InputContainer, index: FrameIndex) -> bool:
    """Return whether `packets_from_keyframe` works on a container that has been read from. If not, open it afresh."""
    return not index.key_positions or container.format.name in (*STREAM_FORMATS, *RAW_FORMATS)


def packets_from_keyframe(container: InputContainer, track: Stream, index: FrameIndex, key: int) -> Iterator[av.Packet]:
    """Yield the packets of `track` from about where `index.keyframes[key]` lies."""
    if not index.key_positions:
        container.seek(int(index.key_stamps[key]), stream=container.streams.video[index.track])
        return read_packets(container, track)
    position = index.key_positions[key]
    if can_go_back(container, index):
        container.seek(position, unsupported_byte_offset=True)
    return dropwhile(lambda packet: (packet.pos or 0) < position, read_packets(container, track))


def shifted(packets: Iterable[av.Packet], shifts: list[Shift]) -> Iterator[av.Packet]:
    """Yield the packets, with the index's `picture_shifts` or `sound_shifts` added to their stamps."""
    if not shifts:
        yield from packets
        return
    positions = [shift.position for shift in shifts]
    amounts = [0, *(shift.ticks for shift in shifts)]
    ticks = None
    for packet in packets:
        if packet.pos is not None:
            ticks = amounts[bisect_right(positions, packet.pos)]
        if ticks is not None:
            packet.pts = None if packet.pts is None else packet.pts + ticks
            packet.dts = None if packet.dts is None else packet.dts + ticks
            yield packet


def set_up(packets: Iterable[av.Packet], setups: list[Setup]) -> Iterator[av.Packet]:
    """Yield the packets. The first that is read of each joined part carries that part's settings to the decoder."""
    positions, current = [setup.position for setup in setups], None
    for packet in packets:
        if setups and packet.pos is not None and (setup := setups[bisect_right(positions, packet.pos) - 1]) != current:
            current, settings = setup, bytes.fromhex(setup.hex)
            side_data = PacketSideData(_NEW_SETTINGS, len(settings))  # type: ignore[call-arg]
            side_data.update(settings)
            packet.set_sidedata(side_data)
        yield packet


def restamped(packets: Iterable[av.Packet], format_name: str) -> Iterator[av.Packet]:
    """Stamp the packets of a file that has no times of showing, so that a keyframe can be known again.

    A raw stream's get their places in the file, and an AVI file's their times of decoding.
    """
    for packet in packets:
        packet.pts = packet.pos if format_name in RAW_FORMATS else packet.dts
        yield packet
