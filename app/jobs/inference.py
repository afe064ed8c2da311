"""An inference worker keeps its models loaded, so that it answers each question quickly."""

import logging
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil
from PySide6.QtCore import QObject, Signal

from app.jobs.worker import become_child, give_way_to_recording, lower_priority
from pipeline.errors import SidelineError, describe
from pipeline.progress import Progress

log = logging.getLogger(__name__)


def _start(urgent: bool) -> None:
    become_child()
    if urgent:
        give_way_to_recording()
    else:
        lower_priority()
    os.environ.update(KERAS_BACKEND="tensorflow", TF_CPP_MIN_LOG_LEVEL="3")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # failures come back as exceptions


def _answer(task: Callable[[Progress], object]) -> object:
    return task(Progress())


@dataclass(frozen=True)
class _Question:
    topic: str
    on_answer: Callable[[Any], object]
    on_error: Callable[[str], object]


class InferenceWorker(QObject):
    """The worker answers questions one at a time, in a process that starts with the first of them.

    Live verdicts have an `urgent` worker to themselves, which yields the processor only to the recording and the
    window. Explanations can take minutes, so they go to another, which yields to it too.
    """

    _answered = Signal(object)

    def __init__(self, parent: QObject, urgent: bool = True) -> None:
        super().__init__(parent)
        self._urgent = urgent
        self._pool: ProcessPoolExecutor | None = None
        self._pid: Future[int] = Future()
        self._asked: dict[Future, _Question] = {}
        self._answered.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return bool(self._asked)

    def ask[Answer](
        self,
        topic: str,
        task: Callable[[Progress], Answer],
        on_answer: Callable[[Answer], object],
        on_error: Callable[[str], object],
    ) -> None:
        """A new question on a topic supersedes the one before."""
        self.drop(topic)
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start, (self._urgent,))
            self._pid = self._pool.submit(os.getpid)
        try:
            future = self._pool.submit(_answer, task)
        except BrokenExecutor:
            self._pool = None
            self.ask(topic, task, on_answer, on_error)
            return
        self._asked[future] = _Question(topic, on_answer, on_error)
        future.add_done_callback(self._answered.emit)

    def drop(self, topic: str) -> None:
        for future in [future for future, question in self._asked.items() if question.topic == topic]:
            del self._asked[future]
            future.cancel()

    def _deliver(self, future: Future) -> None:
        if (question := self._asked.pop(future, None)) is None:
            return
        if (error := future.exception()) is None:
            question.on_answer(future.result())
        elif isinstance(error, SidelineError | OSError):
            question.on_error(describe(error))
        else:
            log.error("The inference worker failed", exc_info=error)
            question.on_error(f"The inference worker failed ({type(error).__name__}); the log has the details")

    def close(self) -> None:
        self._asked.clear()
        if pool := self._pool:
            with suppress(BrokenExecutor, psutil.NoSuchProcess):  # an answer can take minutes, and nobody wants it now
                psutil.Process(self._pid.result()).kill()
            pool.shutdown(cancel_futures=True)
        self._pool = None
