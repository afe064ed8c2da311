"""Frame-exact decoding. The viewer, exports and training all read through here."""

from collections.abc import Iterator
from typing import Self

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from pipeline.errors import FileError
from pipeline.media.container import media_errors, open_media
from pipeline.media.index import FrameIndex, Source

Numbered = tuple[int, av.VideoFrame]


class FrameReader:
    """Remembers where it is, so reading forwards never seeks. For one thread at a time."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._container: InputContainer | None = None
        self._frames: Iterator[Numbered] = iter(())
        self._last: Numbered | None = None
        self._wanted_stamp = 0
        self._sought_key = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._frames, self._last = iter(()), None
        if self._container:
            self._container.close()
            self._container = None

    def read(self, number: int) -> av.VideoFrame:
        frames = len(self.source.index)
        if not 0 <= number < frames:
            raise FileError(self.source.video, f"has frames 0 to {frames - 1}, not {number}")
        while (frame := self.step_towards(number)) is None:
            pass
        return frame

    def step_towards(self, number: int) -> av.VideoFrame | None:
        """Decode one more picture on the way to frame `number`, and return it once it is that frame."""
        if self._last and self._last[0] == number:
            return self._last[1]
        skipped_by = self._wanted_stamp
        self._wanted_stamp = int(self.source.index.stamps[number])
        with media_errors(self.source.video):
            if self._wanted_stamp < skipped_by or not self._can_continue_to(number):
                self._last = self._seek(number)
            else:
                self._last = next(self._frames, None)
        if self._last is None:
            raise FileError(self.source.video, f"is damaged at frame {number}")
        # A frame too damaged to decode shows the next picture, wherever reading began.
        return self._last[1] if self._last[0] >= number else None

    def _can_continue_to(self, number: int) -> bool:
        if self._last is None or self._last[0] > number:
            return False
        index = self.source.index
        key = index.keyframe_before(number)
        # A seek can land before its keyframe, and would only land there again.
        return key == self._sought_key or bool(index.keyframes[key] <= self._last[0] + 1)

    def _seek(self, number: int) -> Numbered | None:
        index = self.source.index
        self._sought_key = index.keyframe_before(number)
        # Some containers land past the keyframe asked for, so earlier ones are tried in turn.
        for key in range(self._sought_key, 0, -1):
            container = self._container or self._open()
            try:
                container.seek(int(index.key_stamps[key]), stream=container.streams.video[0])
            except av.FFmpegError:
                break
            self._frames = self._numbered(container, from_start=False)
            first = next(self._frames, None)
            if first and first[0] <= number:
                return first
        self._frames = self._numbered(self._open(), from_start=True)
        return next(self._frames, None)

    def _open(self) -> InputContainer:
        self.close()
        self._container = open_media(self.source.video)
        self._container.streams.video[0].thread_type = "AUTO"
        return self._container

    def _numbered(self, container: InputContainer, from_start: bool) -> Iterator[Numbered]:
        index = self.source.index
        number = -1 if from_start else None
        for frame in self._decoded(container):
            if number is None:  # pictures before the first keyframe lack their references
                anchors = index.keyframes[index.key_stamps == frame.pts]
                if not len(anchors):
                    continue
                number = int(anchors[-1])
            elif index.counted or frame.pts is None:
                number += 1
            else:
                number = int(np.searchsorted(index.stamps, frame.pts))
            yield number, frame

    def _decoded(self, container: InputContainer) -> Iterator[av.VideoFrame]:
        stream = container.streams.video[0]
        may_skip = not self.source.index.counted and stream.codec_context.name == "h264"
        for packet in container.demux(stream):
            if may_skip:  # on the way to a frame, pictures that nothing refers to need no decoding
                early = packet.pts is not None and packet.pts < self._wanted_stamp
                stream.codec_context.skip_frame = "NONREF" if early else "DEFAULT"
            try:
                yield from stream.decode(packet)
            except av.InvalidDataError:
                continue


class Developer:
    """Turns decoded frames into upright arrays. For one thread at a time."""

    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def picture(
        self, frame: av.VideoFrame, index: FrameIndex, size: tuple[int, int] | None = None, pixels: str = "rgb24"
    ) -> np.ndarray:
        """(height, width, channels) bytes. `size` is the upright width and height."""
        width, height = (size[::-1] if index.quarter_turns % 2 else size) if size else (None, None)
        method = "AREA" if size else "BILINEAR"
        array = self._reformatter.reformat(frame, width, height, pixels, interpolation=method).to_ndarray()
        return np.ascontiguousarray(np.rot90(array[::-1] if index.flipped else array, index.quarter_turns))


def read_picture(source: Source, number: int) -> np.ndarray:
    """Frame `number`, upright, as (height, width, 3) RGB."""
    with FrameReader(source) as reader:
        return Developer().picture(reader.read(number), source.index)
