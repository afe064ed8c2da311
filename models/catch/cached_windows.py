"""An array for each attempt's window, computed once and streamed from the cache."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TypeVar

import numpy as np

from pipeline.cache import Cache
from pipeline.catch.windows import Window
from pipeline.cluster import spread
from pipeline.progress import Progress

_IN_MEMORY_BYTES = 400_000_000
_WINDOWS_A_TASK = 48

Values = TypeVar("Values")

Compute = Callable[[Sequence[Window]], Iterator[tuple[int, Values]]]
"""Gives each window's position and its values, in any order."""


def one_by_one(compute: Callable[[Window], np.ndarray], windows: Sequence[Window]) -> Iterator[tuple[int, np.ndarray]]:
    return enumerate(map(compute, windows))


def computed(
    compute: Compute[Values], windows: Sequence[Window], progress: Progress, text: str, threaded: bool = False
) -> Iterator[tuple[int, Values]]:
    """Each window's position and values. A task is a run of one recording's windows, so that it is decoded once."""
    recordings = (list(each) for _, each in groupby(enumerate(windows), lambda pair: pair[1].source.video))
    tasks = [dict(each[n : n + _WINDOWS_A_TASK]) for each in recordings for n in range(0, len(each), _WINDOWS_A_TASK)]
    for _, found in spread(partial(_task, compute, text), tasks, progress, f"{text}, part" if threaded else ""):
        yield from found.items()


def _task(compute: Compute[Values], text: str, windows: dict[int, Window], progress: Progress) -> dict[int, Values]:
    found, rows = {}, list(windows)
    for n, values in compute(list(windows.values())):
        found[rows[n]] = values
        progress.report(len(found) / len(rows), text)
    return found


class CachedWindows:
    def __init__(self, windows: Sequence[Window], cache: Cache, compute: Compute[np.ndarray]) -> None:
        self._windows, self._cache, self._compute = windows, cache, compute
        self._held: dict[int, np.ndarray] = {}

    def prepare(self, progress: Progress, text: str, rows: Sequence[int] | None = None) -> None:
        wanted = self._windows if rows is None else [self._windows[row] for row in rows]
        missing = [window for window in wanted if not self._cache.has(window.key)]
        for row, values in computed(self._compute, missing, progress, text):
            self._cache.put(missing[row].key, values)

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
