"""Reading a take while it is still being written."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pipeline.catch.attempts import Recording
from pipeline.errors import FileError
from pipeline.files import PARTIAL_PREFIX
from pipeline.media.index import Source
from pipeline.rig.takes import SLIP_SUFFIX, Slip, finish_take

_POLL_S = 0.01
_PATIENCE_S = 1.5
_UNWRITTEN_S = 0.2  # the file trails the camera by up to a fragment

T = TypeVar("T")


def _soon(look: Callable[[], T | None]) -> T | None:
    deadline_s = time.monotonic() + _PATIENCE_S
    while not (found := look()) and time.monotonic() < deadline_s:
        time.sleep(_POLL_S)
    return found


@dataclass(frozen=True)
class GrowingTake:
    video: Path
    slip: Slip

    @classmethod
    def find(cls, root: Path, attempt_id: str) -> "GrowingTake | None":
        """Waits a moment for it to begin."""

        def look() -> GrowingTake | None:
            for path in (root / "media").glob(f"*{SLIP_SUFFIX}"):
                # It may be filed meanwhile, and Windows denies access to a file that is being deleted.
                with suppress(FileNotFoundError, PermissionError):
                    if not path.name.startswith(PARTIAL_PREFIX) and (slip := Slip.read(path)).attempt_id == attempt_id:
                        return cls(path.with_suffix(".mp4"), slip)
            return None

        return _soon(look)

    def copy_of(self, length_s: float, folder: Path) -> tuple[Recording, Source] | None:
        """A copy in `folder`, as soon as the take is that long. None if it is filed or stalls first."""
        copied, video = 0, folder / self.video.name
        sound = video.with_suffix(".wav")
        while self._grows_past(copied):
            copied, started_s = self._size(), time.monotonic()
            with suppress(FileError, FileNotFoundError):  # not one whole fragment yet
                for path in (video, sound):
                    shutil.copyfile(self.video.with_name(path.name), path)
                clip = finish_take(video, self.slip).clip
                if (missing_s := length_s - clip.index.times_s[-1]) <= 0:
                    return clip.recording, Source(video, clip.index, sound if clip.recording.has_sound else None)
                time.sleep(max(started_s + missing_s - _UNWRITTEN_S - time.monotonic(), 0))
        return None

    def _size(self) -> int:
        return self.video.stat().st_size if self.video.exists() else 0

    def _grows_past(self, size: int) -> bool:
        slip = self.video.with_suffix(SLIP_SUFFIX)
        return bool(_soon(lambda: self._size() > size or not slip.exists())) and slip.exists()
