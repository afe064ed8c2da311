"""The cache keeps arrays that are slow to compute, by content and settings. Deleting any of it is safe.

Every file is written once, so several workers can share a cache without locks.
"""

import time
import uuid
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import h5py
import numpy as np

from pipeline.files import digest, replacing

Features = dict[str, np.ndarray]
"""Features are arrays by name: one example's, or many examples' stacked along the first axis."""

_SAVE_EVERY_S = 5
_MOST_FILES = 16


def _folder(project_root: Path, kind: str, settings: tuple[object, ...]) -> Path:
    return project_root / "cache" / f"{kind}-{digest(*settings)[:8]}"


def _write(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    with replacing(path) as partial, h5py.File(partial, "w") as file:
        for name, values in arrays.items():
            file.create_dataset(name, data=values, fletcher32=True)


class Cache:
    """A cache keeps a file for each entry, for arrays too large to hold all at once."""

    def __init__(self, project_root: Path, kind: str, *settings: object) -> None:
        self._folder = _folder(project_root, kind, settings)

    def get(self, key: str) -> np.ndarray | None:
        try:
            with h5py.File(self._folder / f"{key}.h5", "r", locking=False) as file:
                return file["values"][()]
        except (OSError, KeyError):
            return None

    def has(self, key: str) -> bool:
        return (self._folder / f"{key}.h5").exists()

    def put(self, key: str, values: np.ndarray) -> None:
        _write(self._folder / f"{key}.h5", {"values": values})


def stacked(features: Sequence[Features]) -> Features:
    return {name: np.stack([each[name] for each in features]) for name in features[0]}


class FeatureCache:
    """A feature cache keeps many entries to a file, since opening one takes longer than reading a thousand arrays."""

    def __init__(self, project_root: Path, kind: str, *settings: object) -> None:
        self._folder = _folder(project_root, kind, settings)

    def gather(self, keys: Sequence[str], compute: Callable[[list[int]], Iterable[tuple[int, Features]]]) -> Features:
        """Stack the features in the order of `keys`. `compute` gets the lacking positions, and yields in any order."""
        found, fresh, saved_s = self._read(self._files(), set(keys)), {}, time.monotonic()
        try:
            for row, features in compute([row for row, key in enumerate(keys) if key not in found]):
                found[keys[row]] = fresh[keys[row]] = features
                if time.monotonic() - saved_s > _SAVE_EVERY_S:
                    self.put(fresh)
                    fresh, saved_s = {}, time.monotonic()
        finally:  # if some cannot be computed, the rest are asked for again
            if fresh and len(keys) > 1:  # a live verdict should not wait for the disk
                self.put(fresh)
                self._merge_files()
        return stacked([found[key] for key in keys])

    def put(self, entries: Mapping[str, Features]) -> None:
        arrays = stacked(list(entries.values())) | {"keys": np.array(list(entries), bytes)}
        _write(self._folder / f"{uuid.uuid4().hex}.h5", arrays)

    def _files(self) -> list[Path]:
        return list(self._folder.glob("[!.]*.h5"))

    def _read(self, paths: list[Path], wanted: Collection[str] | None) -> dict[str, Features]:
        found: dict[str, Features] = {}
        for path in paths:
            with suppress(OSError, KeyError), h5py.File(path, "r", locking=False) as file:
                keys = enumerate(file["keys"][()].astype(str).tolist())
                if rows := {key: row for row, key in keys if wanted is None or key in wanted}:
                    arrays = {name: file[name][()] for name in file if name != "keys"}
                    found |= {key: {name: each[row] for name, each in arrays.items()} for key, row in rows.items()}
        return found

    def _merge_files(self) -> None:
        if len(paths := self._files()) > _MOST_FILES and (entries := self._read(paths, None)):
            self.put(entries)
            for path in paths:
                with suppress(OSError):  # another worker has it open, or has merged it too
                    path.unlink()
