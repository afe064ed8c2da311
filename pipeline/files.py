"""Files are written so that a crash leaves either the old one or the new one, and are given safe names."""

import hashlib
import os
import re
import shutil
import unicodedata
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from pipeline.errors import FileError

PARTIAL_PREFIX = ".partial-"
_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, for a file or a folder, that becomes `path` if the block succeeds."""
    if path.is_dir():
        raise FileError(path, "is a folder; give the name of a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{PARTIAL_PREFIX}{uuid.uuid4().hex[:8]}{path.suffix}")
    try:
        yield partial
        if partial.is_file():
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        _remove(partial)


def remove_partial_files(folder: Path) -> None:
    """Clear what killed writers left in `folder`."""
    for path in folder.glob(f"{PARTIAL_PREFIX}*"):
        _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def content_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*values: object) -> str:
    """Return a short, stable key for plain values."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:20]


def safe_name(text: str) -> str:
    """Return a file name that stays inside its folder and is valid on every system."""
    name = _UNSAFE.sub("_", unicodedata.normalize("NFC", text)).strip(" .") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def free_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """Return `name`, or the first of `stem (2).ext`, `stem (3).ext`, ... that is not taken."""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122 - a name need not be a valid path
    candidates = (name if n == 1 else f"{stem} ({n}){suffix}" for n in count(1))
    return next(candidate for candidate in candidates if not is_taken(candidate))


def check_suffix(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        *others, last = suffixes
        choices = f"{', '.join(others)} or {last}" if others else last
        raise FileError(path, f"must end in {choices}")
