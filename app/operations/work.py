"""Long operations come in two halves: a task that only reads the project, and a finish that stores what it found."""

from collections.abc import Callable
from enum import Enum
from typing import Any, Protocol

from pipeline.progress import Progress


class Lane(Enum):
    """The window runs one job at a time in each lane, so that an import never waits for an hour of training."""

    FILES = "files"
    MODELS = "models"
    CHECKS = "checks"
    """This lane is for looks in the background, which nothing should wait for."""


def as_it_is[Found](found: Found) -> Found:
    """This is the finish of work that stores nothing."""
    return found


class Work[Result]:
    """A long operation is ready to run. Whoever runs it gets its result, and has nothing left to store.

    The task may be sent to another process, so it is a module's function or a `partial` of one. `finish` and
    `take_part` stay in the process that owns the project, and get what the task returns and what it delivers.
    """

    def __init__[Found](
        self,
        title: str,
        task: Callable[[Progress], Found],
        finish: Callable[[Found], Result],
        *,
        take_part: Callable[[Any], object] = as_it_is,
        lane: Lane = Lane.FILES,
        can_stop_early: bool = False,
        is_noisy: bool = False,
    ) -> None:
        self.title, self.lane, self.can_stop_early = title, lane, can_stop_early
        self.task: Callable[[Progress], object] = task
        self.finish: Callable[[Any], Result] = finish
        self.take_part = take_part
        self.is_noisy = is_noisy or lane is Lane.MODELS
        """Noisy work may load TensorFlow, which writes to the terminal and does not heed Ctrl+C."""

    def run_here(self, progress: Progress) -> Result:
        """Run both halves in this process."""
        return self.finish(self.task(_TakingParts(self, progress)))


class Runner(Protocol):
    """A runner does some work to its end, for callers that can wait."""

    def __call__[Result](self, work: Work[Result]) -> Result: ...


class _TakingParts(Progress):
    def __init__(self, work: Work[Any], shown: Progress) -> None:
        self._work, self._shown = work, shown

    def report(self, fraction: float, text: str) -> None:
        self._shown.report(fraction, text)

    def deliver(self, value: object) -> None:
        self._work.take_part(value)
