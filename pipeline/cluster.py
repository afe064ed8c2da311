"""One function is run over many items: here, or on a Dask cluster if one is named."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence

from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.threads import in_threads

CLUSTER_VARIABLE = "SIDELINE_CLUSTER"
"""Jobs inherit it from the window or the command line."""
_CONNECT_WITHIN_S = 10
_ONE_TASK_AT_A_TIME = threading.Lock()


def spread[Item, Result](
    function: Callable[[Item, Progress], Result], items: Sequence[Item], progress: Progress, threaded: str = ""
) -> Iterator[tuple[Item, Result]]:
    """Yield each item with its result, in any order. `function` must write nothing: its caller owns the project.

    `threaded` lets a local run use threads, and says what to call an item in their progress.
    """
    several = len(items) > 1  # one alone, such as a live verdict's, should never wait for a network
    if several and (address := os.environ.get(CLUSTER_VARIABLE)) and not _on_a_worker():
        yield from _on_cluster(address, function, items, progress)
    elif several and threaded:
        for item, future in in_threads(lambda item: function(item, Progress()), items, progress, threaded):
            yield item, future.result()
    else:
        for done, item in enumerate(items):
            yield item, function(item, progress.part(done / len(items), (done + 1) / len(items)))


def _alone[Item, Result](function: Callable[[Item, Progress], Result], item: Item) -> Result:
    """Run one task on a worker. Two networks that trained in its threads at once would share their random numbers."""
    with _ONE_TASK_AT_A_TIME:
        return function(item, Progress())


def _on_a_worker() -> bool:
    try:
        from distributed import get_worker
    except ImportError:
        raise SidelineError("A cluster needs Dask: install Sideline with its `cluster` extra") from None
    try:
        return bool(get_worker())
    except ValueError:
        return False


def _on_cluster[Item, Result](
    address: str, function: Callable[[Item, Progress], Result], items: Sequence[Item], progress: Progress
) -> Iterator[tuple[Item, Result]]:
    from distributed import Client, KilledWorker, as_completed

    progress.report(0, f"Waiting for the cluster at {address}")
    try:
        client = Client(address, timeout=_CONNECT_WITHIN_S, set_as_default=False)
    except (OSError, ValueError):
        raise SidelineError(f"No Dask scheduler answers at {address}") from None
    with client:
        # The function travels inside each task, so the scheduler can run it again if its worker is lost.
        futures = {client.submit(_alone, function, item, pure=False): item for item in items}
        try:
            for done, future in enumerate(as_completed(futures, loop=client.loop), start=1):
                progress.report(done / len(items), f"{done} of {len(items)} done on the cluster")
                yield futures[future], future.result()
        except KilledWorker:
            raise SidelineError("A task killed several of the cluster's workers; they may need more memory") from None
