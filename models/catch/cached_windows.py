"""An array for each attempt's window, computed once and streamed from the cache."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

import numpy as np

from pipeline.cache import Cache
from pipeline.catch.windows import Window
from pipeline.cluster import spread
from pipeline.progress import Progress

_IN_MEMORY_BYTES = 400_000_000
_WINDOWS_A_TASK = 48

Compute = Callable[[Sequence[Window]], Iterator[tuple[int, np.ndarray]]]
"""Gives each window's position and its array, in any order."""


def one_by_one(compute: Callable[[Window], np.ndarray], windows: Sequence[Window]) -> Iterator[tuple[int, np.ndarray]]:
    return enumerate(map(compute, windows))


def _task(compute: Compute, text: str, windows: list[Window], progress: Progress) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    for row, values in compute(windows):
        arrays[windows[row].key] = values
        progress.report(len(arrays) / len(windows), text)
    return arrays


class CachedWindows:
    def __init__(self, windows: Sequence[Window], cache: Cache, compute: Compute) -> None:
        self._windows, self._cache, self._compute = windows, cache, compute
        self._held: dict[int, np.ndarray] = {}

    def prepare(self, progress: Progress, text: str, rows: Sequence[int] | None = None) -> None:
        wanted = self._windows if rows is None else [self._windows[row] for row in rows]
        missing = [window for window in wanted if not self._cache.has(window.key)]
        recordings = (list(windows) for _, windows in groupby(missing, lambda window: window.source.video))
        tasks = [each[n : n + _WINDOWS_A_TASK] for each in recordings for n in range(0, len(each), _WINDOWS_A_TASK)]
        for _, arrays in spread(partial(_task, self._compute, text), tasks, progress):
            for key, values in arrays.items():
                self._cache.put(key, values)

    def __getitem__(self, row: int) -> np.ndarray:
        if row in self._held:
            return self._held[row]
        window = self._windows[row]
        values = self._cache.get(window.key)
        if values is None:  # the cache was deleted meanwhile
            [(_, values)] = self._compute([window])
        if (len(self._held) + 1) * values.nbytes < _IN_MEMORY_BYTES:
            self._held[row] = values
        return values
