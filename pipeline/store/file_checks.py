"""These checks notice that a recording's file has been replaced, without reading all of it each time."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pipeline.files import content_hash, digest

_PIECES = 64
_PIECE_BYTES = 65_536


def sample_hash(path: Path) -> str:
    """Return a hash of the file's size and of 4 MB spread evenly through it. A smaller file is read whole."""
    size = path.stat().st_size
    if size <= _PIECES * _PIECE_BYTES:
        return content_hash(path)
    sample = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for piece in range(_PIECES):
            file.seek((size - _PIECE_BYTES) * piece // (_PIECES - 1))
            sample.update(file.read(_PIECE_BYTES))
    return sample.hexdigest()


class FileChecks:
    """The checks remember which files were found whole, until the system says that they have been touched.

    The list is in the project's cache, so losing it only costs time.
    """

    def __init__(self, project_root: Path) -> None:
        self._list = project_root / "cache" / "checked-files.txt"
        self._unsaved: list[str] = []

    @cached_property
    def _passed(self) -> set[str]:
        try:
            return set(self._list.read_text(encoding="ascii", errors="replace").split())
        except OSError:
            return set()

    def has_hash(self, path: Path, expected: str, hash_of: Callable[[Path], str]) -> bool:
        entry = _entry(path, expected)
        if entry not in self._passed and hash_of(path) == expected:
            self._passed.add(entry)
            self._unsaved.append(entry)
        return entry in self._passed

    def save(self) -> None:
        """Appending lets the window and its jobs share the list without a lock."""
        if self._unsaved:
            with suppress(OSError):  # the project may be on a read-only disk
                self._list.parent.mkdir(exist_ok=True)
                with self._list.open("a", encoding="ascii") as file:
                    file.write("\n" + "\n".join(self._unsaved))
            self._unsaved.clear()


def _entry(path: Path, expected: str) -> str:
    status = path.stat()
    return digest(expected, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
