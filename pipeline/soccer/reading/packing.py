"""Providers deliver many of their files compressed, with gzip or bzip2."""

import bz2
import gzip
import tempfile
import zlib
from pathlib import Path
from typing import IO, cast

from pipeline.errors import FileError

MAX_BYTES = 2_000_000_000
UNPACKING_ERRORS = (EOFError, zlib.error, OSError)
_BLOCK_BYTES = 1 << 24


def plain_name(path: Path) -> str:
    """Return the name that the file has once it is unpacked."""
    return path.stem if path.suffix.lower() in (".gz", ".bz2") else path.name


def open_bytes(path: Path) -> IO[bytes]:
    if path.suffix.lower() == ".gz":
        return cast(IO[bytes], gzip.open(path))
    return bz2.open(path) if path.suffix.lower() == ".bz2" else path.open("rb")


def first_bytes(path: Path, most: int) -> bytes:
    with open_bytes(path) as file:
        return _read(path, file, most)


def unpacked(path: Path, scratch: Path) -> Path:
    """Return the file itself if it is not compressed, or else a plain copy of it under `scratch`."""
    if plain_name(path) == path.name:
        return path
    plain = Path(tempfile.mkdtemp(dir=scratch), plain_name(path))
    with open_bytes(path) as source, plain.open("wb") as copy:
        while block := _read(path, source, _BLOCK_BYTES):
            copy.write(block)
            if copy.tell() > MAX_BYTES:
                raise FileError(path, f"holds more than the limit of {MAX_BYTES // 10**9} GB")
    return plain


def _read(path: Path, file: IO[bytes], most: int) -> bytes:
    try:
        return file.read(most)
    except UNPACKING_ERRORS as error:
        raise FileError(path, f"is damaged ({error}); copy or download it again") from None
