"""The array for each attempt's window is computed once, and then streamed from the cache."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import batched, groupby

import numpy as np

from models.catch.attempt_windows import windows_of
from models.examples import Examples, UnreadableError
from pipeline.cache import Cache
from pipeline.catch.windows import Window
from pipeline.cluster import spread
from pipeline.errors import FileError
from pipeline.progress import Progress
from pipeline.store.project import Project

_IN_MEMORY_BYTES = 400_000_000
_WINDOWS_A_TASK = 48


type Compute[Values] = Callable[[Sequence[Window]], Iterator[tuple[int, Values]]]
"""Such a function gives each window's position and its values, in any order."""


def one_by_one(compute: Callable[[Window], np.ndarray], windows: Sequence[Window]) -> Iterator[tuple[int, np.ndarray]]:
    return enumerate(map(compute, windows))


def readable_windows(project: Project, examples: Examples, rows: Iterable[int] | None = None) -> dict[int, Window]:
    """Return the windows of some rows, or of all. Raises UnreadableError if a recording is missing or has changed."""
    by_recording = defaultdict(list)
    for row in range(len(examples)) if rows is None else rows:
        by_recording[project.attempts.by_id[examples.ids[row]].recording].append(row)
    windows: dict[int, Window] = {}
    causes: dict[int, str] = {}
    for some in by_recording.values():
        try:
            found = windows_of(project, [examples.ids[row] for row in some], [examples.frames[row] for row in some])
            windows.update(zip(some, found, strict=True))
        except FileError as error:
            causes |= dict.fromkeys(some, str(error))
    if causes:
        raise UnreadableError(causes)
    return windows


def computed[Values](
    compute: Compute[Values], windows: Mapping[int, Window], progress: Progress, text: str, threaded: bool = False
) -> Iterator[tuple[int, Values]]:
    """Yield each window's row and values. After all the others, raises UnreadableError for any that is damaged.

    A task is a run of one recording's windows, so that it is decoded once.
    """
    recordings = (each for _, each in groupby(windows.items(), lambda pair: pair[1].source.video))
    tasks = [dict(run) for each in recordings for run in batched(each, _WINDOWS_A_TASK, strict=False)]
    causes: dict[int, str] = {}
    for _, found in spread(partial(_task, compute, text), tasks, progress, f"{text}, part" if threaded else ""):
        for row, values in found.items():
            if isinstance(values, FileError):
                causes[row] = str(values)
            else:
                yield row, values
    if causes:
        raise UnreadableError(causes)


def _task[Values](
    compute: Compute[Values], text: str, windows: dict[int, Window], progress: Progress
) -> dict[int, Values | FileError]:
    rows = list(windows)
    found: dict[int, Values | FileError] = {}
    with suppress(FileError):
        for n, values in compute(list(windows.values())):
            found[rows[n]] = values
            progress.report(len(found) / len(rows), text)
    # Damage may touch only some of a recording's windows, so those that remain are tried one by one.
    for row in [row for row in rows if row not in found]:
        try:
            [(_, found[row])] = compute([windows[row]])
        except FileError as error:
            found[row] = error
    return found


class CachedWindows:
    """Cached windows give an array for each row.

    Without a cache, as for a live verdict, each is computed when it is first needed.
    """

    def __init__(self, windows: Mapping[int, Window], cache: Cache | None, compute: Compute[np.ndarray]) -> None:
        self._windows, self._cache, self._compute = windows, cache, compute
        self._held: dict[int, np.ndarray] = {}

    def prepare(self, progress: Progress, text: str, rows: Iterable[int] | None = None) -> None:
        if cache := self._cache:
            wanted = self._windows if rows is None else {row: self._windows[row] for row in rows}
            missing = {row: window for row, window in wanted.items() if not cache.has(window.key)}
            for row, values in computed(self._compute, missing, progress, text):
                cache.put(missing[row].key, values)

    def __getitem__(self, row: int) -> np.ndarray:
        if row in self._held:
            return self._held[row]
        window = self._windows[row]
        values = self._cache.get(window.key) if self._cache else None
        if values is None:  # there is no cache, or it was deleted meanwhile
            [(_, values)] = self._compute([window])
        if (len(self._held) + 1) * values.nbytes < _IN_MEMORY_BYTES:
            self._held[row] = values
        return values
