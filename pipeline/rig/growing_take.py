"""A take can be read while it is still being written."""

import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import FileError
from pipeline.media.index import Source
from pipeline.media.probe import probe_video
from pipeline.rig.take_files import cut_to_whole_fragments
from pipeline.rig.takes import PENDING_SUFFIX, PendingTake, pending_takes

_POLL_S = 0.01
_PATIENCE_S = 1.5
_WAV_HEADER_BYTES = 44


def _soon[T](look: Callable[[], T | None]) -> T | None:
    deadline_s = time.monotonic() + _PATIENCE_S
    while not (found := look()) and time.monotonic() < deadline_s:
        time.sleep(_POLL_S)
    return found


@dataclass(frozen=True)
class GrowingTake:
    """A growing take is one that the capture process is still writing."""

    video: Path
    pending: PendingTake

    @classmethod
    def find(cls, root: Path, attempt_id: str) -> "GrowingTake | None":
        """Find the attempt's take, and wait a moment for it to begin."""

        def look() -> GrowingTake | None:
            for video, pending in pending_takes(root).items():
                if pending.attempt_id == attempt_id:
                    return cls(video, pending)
            return None

        return _soon(look)

    def copies(self, folder: Path) -> Iterator[tuple[Source, tuple[int, int]]]:
        """Copy the take into `folder` each time that it has grown, until it is filed or stalls.

        Each copy replaces the one before, and comes with its width and height.
        """
        copied, video = 0, folder / self.video.name
        sound = video.with_suffix(".wav")
        while self._grows_past(copied):
            copied = self._size()
            try:
                for path in (video, sound):
                    shutil.copyfile(self.video.with_name(path.name), path)
                cut_to_whole_fragments(video)
                probe = probe_video(video)
            except (FileError, FileNotFoundError):  # not one whole fragment yet
                continue
            has_sound = sound.stat().st_size > _WAV_HEADER_BYTES
            yield Source(video, probe.index, sound if has_sound else None), (probe.width, probe.height)

    def _size(self) -> int:
        return self.video.stat().st_size if self.video.exists() else 0

    def _grows_past(self, size: int) -> bool:
        marker = self.video.with_suffix(PENDING_SUFFIX)
        return bool(_soon(lambda: self._size() > size or not marker.exists())) and marker.exists()
