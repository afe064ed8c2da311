"""The warm inference worker: one process that keeps its models loaded between questions."""

import logging
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from pkgutil import resolve_name
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.jobs.worker import become_child
from pipeline.errors import SidelineError, describe
from pipeline.progress import Progress

log = logging.getLogger(__name__)


def _start() -> None:
    become_child()
    os.environ.update(KERAS_BACKEND="tensorflow", TF_CPP_MIN_LOG_LEVEL="3")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # failures come back as exceptions


def _answer(task: str, arguments: tuple[object, ...]) -> object:
    return resolve_name(task)(*arguments, Progress())


class Resident(QObject):
    _answered = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool: ProcessPoolExecutor | None = None
        self._asked: dict[Future, tuple[str, Callable[[Any], object], Callable[[str], object]]] = {}
        self._answered.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return bool(self._asked)

    def ask(
        self,
        topic: str,
        task: str,
        *arguments: object,
        on_answer: Callable[[Any], object],
        on_error: Callable[[str], object],
    ) -> None:
        """`task` is `module:function`. A new question on a topic supersedes the one before."""
        self.drop(topic)
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)
        try:
            future = self._pool.submit(_answer, task, arguments)
        except BrokenExecutor:
            self._pool = None
            self.ask(topic, task, *arguments, on_answer=on_answer, on_error=on_error)
            return
        self._asked[future] = topic, on_answer, on_error
        future.add_done_callback(self._answered.emit)

    def drop(self, topic: str) -> None:
        for future in [future for future, asked in self._asked.items() if asked[0] == topic]:
            del self._asked[future]
            future.cancel()

    def _deliver(self, future: Future) -> None:
        if (asked := self._asked.pop(future, None)) is None:
            return
        _, on_answer, on_error = asked
        if (error := future.exception()) is None:
            on_answer(future.result())
        elif isinstance(error, SidelineError | OSError):
            on_error(describe(error))
        else:
            log.error("The inference worker failed", exc_info=error)
            on_error(f"The inference worker failed ({type(error).__name__}); the log has the details")

    def close(self) -> None:
        self._asked.clear()
        if pool := self._pool:
            for process in list(pool._processes.values()):  # an answer can take minutes, and nobody wants it now
                process.kill()
            pool.shutdown(cancel_futures=True)
        self._pool = None
