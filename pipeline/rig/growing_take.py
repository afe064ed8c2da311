"""A take can be read while it is still being written."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pipeline.catch.attempts import Recording
from pipeline.errors import FileError
from pipeline.media.index import Source
from pipeline.rig.takes import PENDING_SUFFIX, PendingTake, finish_take, pending_takes

_POLL_S = 0.01
_PATIENCE_S = 1.5
_UNWRITTEN_S = 0.2  # the file trails the camera by up to a fragment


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

    def copy_of(self, length_s: float, folder: Path) -> tuple[Recording, Source] | None:
        """Copy the take into `folder` as soon as it is that long. Return None if it is filed or stalls first."""
        copied, video = 0, folder / self.video.name
        sound = video.with_suffix(".wav")
        while self._grows_past(copied):
            copied, started_s = self._size(), time.monotonic()
            with suppress(FileError, FileNotFoundError):  # not one whole fragment yet
                for path in (video, sound):
                    shutil.copyfile(self.video.with_name(path.name), path)
                clip = finish_take(video, self.pending).clip
                if (missing_s := length_s - clip.index.times_s[-1]) <= 0:
                    return clip.recording, Source(video, clip.index, sound if clip.recording.has_sound else None)
                time.sleep(max(started_s + missing_s - _UNWRITTEN_S - time.monotonic(), 0))
        return None

    def _size(self) -> int:
        return self.video.stat().st_size if self.video.exists() else 0

    def _grows_past(self, size: int) -> bool:
        marker = self.video.with_suffix(PENDING_SUFFIX)
        return bool(_soon(lambda: self._size() > size or not marker.exists())) and marker.exists()
