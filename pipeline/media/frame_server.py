"""The frames around the playhead are kept decoded, so that a step either way is instant."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av

from pipeline.errors import SidelineError
from pipeline.latest import LatestWorker
from pipeline.media.index import Source
from pipeline.media.reader import FrameReader

BUDGET_BYTES = 240_000_000
_MAX_BLOCK_FRAMES = 64
_BLOCKS_IN_BUDGET = 7
_OPEN_READERS = 3
_FIRST_FRAMES = 4  # from the playhead on, these are decoded before anything else


@dataclass(frozen=True)
class FrameAddress:
    """An address names one frame of one recording."""

    source: Source
    number: int


class FrameServer:
    """The server decodes on its own thread, which calls `on_ready` when a frame that `request` lacked arrives."""

    def __init__(self, on_ready: Callable[[], None], on_error: Callable[[str], None]) -> None:
        self._on_ready = on_ready
        self._frames: dict[tuple[Path, int], av.VideoFrame] = {}
        self._bytes = 0
        self._lock = threading.Lock()
        self._readers: dict[tuple[Path, bool], FrameReader] = {}
        self._worker = LatestWorker("frames", on_error)

    def request(self, source: Source, number: int, upcoming: Sequence[FrameAddress] = ()) -> av.VideoFrame | None:
        """Return the frame if it is at hand. Either way, it and the `upcoming` frames are prepared."""
        frame = self.peek(source, number)
        self._worker.submit(self._prepare(source, number, upcoming, announce=frame is None))
        return frame

    def peek(self, source: Source, number: int) -> av.VideoFrame | None:
        with self._lock:
            return self._frames.get((source.video, number))

    def close(self) -> None:
        self._worker.close()
        for reader in self._readers.values():
            reader.close()

    def _prepare(self, source: Source, number: int, upcoming: Sequence[FrameAddress], announce: bool) -> Iterator[None]:
        keep = [(source.video, range(number, number + 1))]
        keep += [(other.source.video, range(other.number, other.number + 1)) for other in upcoming]
        yield from self._fill(source, range(number, number + 1), keep)
        if announce:
            self._on_ready()
        frame = self.peek(source, number)
        assert frame
        # Blocks are aligned, so that a moving playhead does not move the work under way.
        size = max(min(_MAX_BLOCK_FRAMES, BUDGET_BYTES // _size(frame) // _BLOCKS_IN_BUDGET), 1)
        start, frames = number // size * size, len(source.index)
        onward, behind = range(start, min(start + 2 * size, frames)), range(max(start - 2 * size, 0), start)
        keep += [(source.video, onward), (source.video, behind)]
        before = range(max(start - size, 0), start)
        try:
            yield from self._fill(source, range(number, min(number + _FIRST_FRAMES, frames)), keep)
            yield from self._fill_ahead(upcoming[:1], keep)
            yield from self._fill(source, range(number, onward.stop), keep)
            if any(self.peek(source, at) is None for at in before):
                yield from self._fill(source, behind, keep)
            yield from self._fill(source, onward, keep)
            yield from self._fill_ahead(upcoming[1:], keep)
        except SidelineError:
            return  # reported if the user gets there

    def _fill_ahead(self, upcoming: Sequence[FrameAddress], keep: list[tuple[Path, range]]) -> Iterator[None]:
        for other in upcoming:
            with suppress(SidelineError):  # reported if the user gets there
                yield from self._fill(other.source, range(other.number, other.number + 1), keep, ahead=True)

    def _fill(
        self, source: Source, numbers: range, keep: list[tuple[Path, range]], ahead: bool = False
    ) -> Iterator[None]:
        for number in numbers:
            while self.peek(source, number) is None:
                if frame := self._reader(source, ahead).step_towards(number):
                    self._store(source.video, number, frame, keep)
                yield

    def _reader(self, source: Source, ahead: bool) -> FrameReader:
        """Reading ahead has its own reader, to leave the playhead's where it is."""
        key = source.video, ahead
        self._readers[key] = reader = self._readers.pop(key, None) or FrameReader(source)
        if len(self._readers) > _OPEN_READERS:
            self._readers.pop(next(iter(self._readers))).close()
        return reader

    def _store(self, video: Path, number: int, frame: av.VideoFrame, keep: list[tuple[Path, range]]) -> None:
        with self._lock:
            self._frames[video, number] = frame
            self._bytes += _size(frame)
            while self._bytes > BUDGET_BYTES:
                spare = (key for key in self._frames if not _is_kept(*key, keep))
                if (oldest := next(spare, None)) is None:
                    break
                self._bytes -= _size(self._frames.pop(oldest))


def _is_kept(video: Path, number: int, keep: list[tuple[Path, range]]) -> bool:
    return any(video == kept_video and number in kept_numbers for kept_video, kept_numbers in keep)


def _size(frame: av.VideoFrame) -> int:
    return sum(plane.buffer_size for plane in frame.planes)
