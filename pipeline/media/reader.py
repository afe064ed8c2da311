"""The reader decodes exactly the frame that is asked for. The viewer, exports and training all read through here."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, Self

import av
import numpy as np
from av.codec.context import Flags2
from av.container import InputContainer

from pipeline.errors import FileError
from pipeline.media.container import media_errors, open_media, read_packets
from pipeline.media.converter import FrameConverter
from pipeline.media.index import Source
from pipeline.media.packets import can_go_back, packets_from_keyframe, restamped, set_up, shifted

_MOST_LOST_AT_END = 8
"""Damage that importing could not see may cost this many last frames. More means that the file has changed."""


class _NumberedFrame(NamedTuple):
    number: int
    frame: av.VideoFrame


class _DamageError(Exception):
    """The decoder met damage while it worked on several frames at once."""


class FrameReader:
    """A reader decodes one video, for one thread at a time. It remembers where it is, so going on never seeks.

    A frame too damaged to decode shows the next picture, or at the end of the video the last one.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self._converter = FrameConverter()
        self._container: InputContainer | None = None
        self._frames: Iterator[_NumberedFrame] = iter(())
        self._last: _NumberedFrame | None = None
        self._wanted_stamp = 0
        self._asked_for = 0
        self._sought_key = 0
        # Around damage, threads and skipped frames would make the picture depend on where reading began.
        self._one_by_one = bool(source.index.damaged)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._frames, self._last = iter(()), None
        if self._container:
            self._container.close()
            self._container = None

    def picture(self, number: int, size: tuple[int, int] | None = None, pixels: str = "rgb24") -> np.ndarray:
        """Return frame `number` as `FrameConverter.picture` gives it."""
        return self._converter.picture(self.read(number), self.source, size, pixels)

    def read(self, number: int) -> av.VideoFrame:
        while (frame := self.step_towards(number)) is None:
            pass
        return frame

    def step_towards(self, number: int) -> av.VideoFrame | None:
        """Decode one more picture on the way to frame `number`, and return it once it is that frame."""
        frames = len(self.source.index)
        if not 0 <= number < frames:
            raise FileError(self.source.video, f"has frames 0 to {frames - 1}, not {number}")
        if self._last and (self._last.number == number or self._asked_for <= number < self._last.number):
            return self._last.frame
        skipped_by, self._asked_for = self._wanted_stamp, number
        self._wanted_stamp = int(self.source.index.stamps[number])
        try:
            with media_errors(self.source.video):
                if self._wanted_stamp < skipped_by or not self._can_continue_to(number):
                    self._last = self._seek(number)
                else:
                    self._last = next(self._frames, None)
        except _DamageError:
            self._one_by_one = True
            self.close()
            return None
        except FileError:
            self.close()
            raise
        if self._last is None:
            raise FileError(self.source.video, f"is damaged at frame {number}")
        return self._last.frame if self._last.number >= number else None

    def _can_continue_to(self, number: int) -> bool:
        if self._last is None or self._last.number > number:
            return False
        index = self.source.index
        key = index.keyframe_before(number)
        # A seek can land before its keyframe, and would only land there again.
        return key == self._sought_key or bool(index.keyframes[key] <= self._last.number + 1)

    def _seek(self, number: int) -> _NumberedFrame | None:
        index = self.source.index
        self._sought_key = key = index.keyframe_before(number)
        # Some containers land past the keyframe asked for, so earlier ones are tried, ever further back.
        while key > 0:
            container = self._container if self._container and can_go_back(self._container, index) else self._open()
            try:
                packets = packets_from_keyframe(container, self._track(container), index, key)
            except av.FFmpegError:
                break
            self._frames = self._numbered(self._decoded(container, packets), from_start=False)
            first = next(self._frames, None)
            if first and first.number <= number:
                return first
            key -= max(self._sought_key - key, 1)
        container = self._open()
        packets = read_packets(container, self._track(container))
        self._frames = self._numbered(self._decoded(container, packets), from_start=True)
        return next(self._frames, None)

    def _open(self) -> InputContainer:
        self.close()
        self._container = open_media(self.source.video, self.source.index.mends)
        track = self._track(self._container)
        if not self._one_by_one:
            track.cctx.thread_type = "AUTO"
        if self.source.index.starts_broken:
            track.cctx.flags2 |= Flags2.show_all
        return self._container

    def _track(self, container: InputContainer) -> av.VideoStream:
        tracks, wanted = container.streams.video, self.source.index.track
        if wanted >= len(tracks) or not tracks[wanted].cctx:
            raise FileError(self.source.video, "is no longer the video that was imported")
        return tracks[wanted]

    def _numbered(self, frames: Iterator[av.VideoFrame], from_start: bool) -> Iterator[_NumberedFrame]:
        index = self.source.index
        number = -1 if from_start else None
        frame = None
        for frame in frames:
            if number is None:  # pictures before the first keyframe lack their references
                anchors = index.keyframes[index.key_stamps == frame.pts]
                if not len(anchors):
                    continue
                number = int(anchors[-1])
            elif index.counted or frame.pts is None:
                number += 1
            else:
                number = int(np.searchsorted(index.stamps, frame.pts))
            yield _NumberedFrame(number, frame)
        last = len(index) - 1
        if frame is not None and number is not None and (index.damaged or last - number <= _MOST_LOST_AT_END):
            if not self._one_by_one:
                raise _DamageError
            yield _NumberedFrame(last, frame)

    def _decoded(self, container: InputContainer, packets: Iterator[av.Packet]) -> Iterator[av.VideoFrame]:
        index, track = self.source.index, self._track(container)
        may_skip = not (index.counted or self._one_by_one) and track.cctx.name == "h264"
        if index.restamped:
            packets = restamped(packets, container.format.name)
        for packet in chain(set_up(shifted(packets, index.picture_shifts), index.picture_setups), [None]):
            if may_skip:  # on the way to a frame, pictures that nothing refers to need no decoding
                early = packet is not None and packet.pts is not None and packet.pts < self._wanted_stamp
                track.cctx.skip_frame = "NONREF" if early else "DEFAULT"
            try:
                yield from track.decode(packet)
            except av.FFmpegError:
                if not self._one_by_one:
                    raise _DamageError from None


def read_picture(source: Source, number: int) -> np.ndarray:
    """Return frame `number` as it is shown, as (height, width, 3) RGB."""
    with FrameReader(source) as reader:
        return reader.picture(number)
