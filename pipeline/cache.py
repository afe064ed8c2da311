"""Arrays that are slow to compute, kept by content and settings. Deleting any of it is safe."""

from pathlib import Path

import h5py
import numpy as np

from pipeline.files import digest, replacing


class Cache:
    """An HDF5 file an entry, written once, so that several workers can share it without locks."""

    def __init__(self, project_root: Path, kind: str, *settings: object) -> None:
        self._folder = project_root / "cache" / f"{kind}-{digest(*settings)[:8]}"

    def get(self, key: str) -> np.ndarray | None:
        try:
            with h5py.File(self._folder / f"{key}.h5", "r", locking=False) as file:
                return file["values"][()]
        except (OSError, KeyError):
            return None

    def has(self, key: str) -> bool:
        return (self._folder / f"{key}.h5").exists()

    def put(self, key: str, values: np.ndarray) -> None:
        with replacing(self._folder / f"{key}.h5") as partial, h5py.File(partial, "w") as file:
            file.create_dataset("values", data=values, fletcher32=True)
