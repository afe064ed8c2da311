"""Background work runs on a thread on which the newest request wins."""

import logging
import threading
from collections.abc import Callable, Iterator

from pipeline.errors import SidelineError, describe

log = logging.getLogger(__name__)


class LatestWorker:
    """The worker advances one generator at a time, and drops it at its next `yield` when another arrives."""

    def __init__(self, name: str, on_error: Callable[[str], None]) -> None:
        self._on_error = on_error
        self._changed = threading.Condition()
        self._pending: Iterator[None] | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()

    def submit(self, steps: Iterator[None]) -> None:
        with self._changed:
            self._pending = steps
            self._changed.notify()

    def cancel(self) -> None:
        self.submit(iter(()))

    def close(self) -> None:
        self._closed = True
        self.cancel()
        self._thread.join()

    def _serve(self) -> None:
        while not self._closed:
            with self._changed:
                while self._pending is None:
                    self._changed.wait()
                steps, self._pending = self._pending, None
            try:
                for _ in steps:
                    if self._pending is not None:
                        break
            except Exception as error:
                if not isinstance(error, SidelineError | OSError):
                    log.exception("%s failed", self._thread.name)
                self._on_error(describe(error))
            del steps  # runs a dropped generator's clean-up now, and on this thread
