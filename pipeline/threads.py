"""Threads use every core for work that is mostly decoding, which Python can do side by side."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from pipeline.progress import Progress

_THREADS = min(os.cpu_count() or 1, 4)  # more would mostly wait for the interpreter, and hold more pictures

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_threads(
    function: Callable[[Item], Result], items: Sequence[Item], progress: Progress, text: str
) -> Iterator[tuple[Item, Future[Result]]]:
    """Yield each item with its future, in order. Work runs only a few items ahead of the caller."""
    pool = ThreadPoolExecutor(_THREADS)
    futures = (pool.submit(function, item) for item in items)
    ahead = deque(islice(futures, 2 * _THREADS))
    try:
        for item in progress.over(items, text):
            yield item, ahead.popleft()
            ahead.extend(islice(futures, 1))
    finally:
        for future in ahead:
            future.cancel()
        pool.shutdown(wait=False)
