"""An array for each attempt's window, computed once and streamed from the cache."""

from collections.abc import Callable, Sequence

import numpy as np

from pipeline.cache import Cache
from pipeline.catch.windows import Window
from pipeline.progress import Progress

_IN_MEMORY_BYTES = 800_000_000


class CachedWindows:
    def __init__(self, windows: Sequence[Window], cache: Cache, compute: Callable[[Window], np.ndarray]) -> None:
        self._windows, self._cache, self._compute = windows, cache, compute
        self._held: dict[int, np.ndarray] = {}

    def prepare(self, progress: Progress, text: str) -> None:
        for row in progress.over(range(len(self._windows)), text):
            if not self._cache.has(self._windows[row].key):
                self[row]

    def __getitem__(self, row: int) -> np.ndarray:
        if row in self._held:
            return self._held[row]
        window = self._windows[row]
        values = self._cache.get(window.key)
        if values is None:
            values = self._compute(window)
            self._cache.put(window.key, values)
        if (len(self._held) + 1) * values.nbytes < _IN_MEMORY_BYTES:
            self._held[row] = values
        return values
