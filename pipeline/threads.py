"""Threads use every core for work that is mostly decoding, which Python can do side by side."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice

from pipeline.progress import Progress

_THREADS = min(os.cpu_count() or 1, 4)  # more would mostly wait for the interpreter, and hold more pictures


def in_threads[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], progress: Progress, text: str
) -> Iterator[tuple[Item, Future[Result]]]:
    """Yield each item with its future, in order. Work runs only a few items ahead of the caller."""
    with closing(started_ahead(function, items)) as futures:
        yield from zip(progress.over(items, text), futures, strict=True)


def started_ahead[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Future[Result]]:
    """Yield each item's future, in order. Only a few items are taken ahead of the caller, so they may be large."""
    pool = ThreadPoolExecutor(_THREADS)
    futures = (pool.submit(function, item) for item in items)
    ahead = deque(islice(futures, 2 * _THREADS))
    try:
        while ahead:
            yield ahead.popleft()
            ahead.extend(islice(futures, 1))
    finally:
        for future in ahead:
            future.cancel()
        pool.shutdown(wait=False)
