"""Commands run their work here, and show its progress and problems on standard error."""

import shutil
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from app.jobs.process import JobProcess, TimeLeft
from app.jobs.worker import Delivery, Done, Failed, Status
from app.logs import log_path
from app.operations.editor import Editor
from app.operations.summary import Summary
from app.operations.work import Work
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.store.project import Project

_TERMINAL_EVERY_S = 0.1
_ELSEWHERE_EVERY_S = 3


class ConsoleProgress(Progress):
    """Progress shows as one line that updates on a terminal, and as a line every few seconds elsewhere."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._shown = time.monotonic()
        self._time_left = TimeLeft()

    def __enter__(self) -> "ConsoleProgress":
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def report(self, fraction: float, text: str) -> None:
        if time.monotonic() - self._shown > (_TERMINAL_EVERY_S if self._live else _ELSEWHERE_EVERY_S):
            self._shown = time.monotonic()
            self._clear()
            line = f"{fraction:4.0%} {text}  {self._time_left.text(fraction)}".rstrip()
            print(line, end="" if self._live else "\n", file=sys.stderr, flush=True)

    def _clear(self) -> None:
        if self._live:
            print("\r".ljust(shutil.get_terminal_size().columns) + "\r", end="", file=sys.stderr, flush=True)


@contextmanager
def editing(root: Path, create: bool = False) -> Iterator[Editor]:
    with Project(root, create=create) as project:
        yield Editor(project)


def run[Result](work: Work[Result]) -> Result:
    """Do the work with its progress on the terminal."""
    with ConsoleProgress() as progress:
        return _run_apart(work, progress) if work.is_noisy else work.run_here(progress)


def _run_apart[Result](work: Work[Result], progress: Progress) -> Result:
    """If the work can stop early, the first Ctrl+C asks it to and the second cancels it."""
    job = JobProcess(work.task, work.title)

    def stop_early(*_: object) -> None:
        warn("stopping early; press Ctrl+C again to cancel")
        job.stop_early()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    previous = signal.signal(signal.SIGINT, stop_early if work.can_stop_early else signal.default_int_handler)
    try:
        for event in job.events():
            match event:
                case Status(fraction, text):
                    progress.report(fraction, text)
                case Delivery(value):
                    work.take_part(value)
                case Failed(cause, log):
                    raise SidelineError(f"{cause} (details in {log_path()})" if log else cause)
                case Done(found):
                    return work.finish(found)
    finally:
        signal.signal(signal.SIGINT, previous)
    raise AssertionError("A job that is not cancelled ends with Done or Failed")


def aligned(rows: Sequence[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def warn(message: str) -> None:
    print(f"sideline: {message}", file=sys.stderr)


def exit_status(problems: Sequence[str]) -> int:
    """Print the problems, a line each."""
    for problem in problems:
        warn(problem)
    return 1 if problems else 0


def print_summary(summary: Summary) -> int:
    """Print it with its problems, and return the exit status."""
    print(summary)
    return exit_status(summary.problems)
