"""Progress and problems on standard error."""

import shutil
import signal
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from app.jobs.process import JobProcess, TimeLeft
from app.jobs.worker import Delivery, Done, Failed, Status
from app.logs import log_path
from pipeline.errors import SidelineError
from pipeline.progress import Progress


class ConsoleProgress(Progress):
    """One line that updates on a terminal, and a line every few seconds elsewhere."""

    def __init__(self, on_delivery: Callable[[Any], object] = lambda _: None) -> None:
        self._on_delivery = on_delivery
        self._live = sys.stderr.isatty()
        self._shown = time.monotonic()
        self._time_left = TimeLeft()

    def __enter__(self) -> "ConsoleProgress":
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def report(self, fraction: float, text: str) -> None:
        if time.monotonic() - self._shown > (0.1 if self._live else 3):
            self._shown = time.monotonic()
            self._clear()
            line = f"{fraction:4.0%} {text}  {self._time_left.text(fraction)}".rstrip()
            print(line, end="" if self._live else "\n", file=sys.stderr, flush=True)

    def deliver(self, value: object) -> None:
        self._on_delivery(value)

    def _clear(self) -> None:
        if self._live:
            print("\r".ljust(shutil.get_terminal_size().columns) + "\r", end="", file=sys.stderr, flush=True)


def run_job(
    task: Callable[..., object] | str,
    *arguments: object,
    stoppable: bool = False,
    on_delivery: Callable[[Any], object] = lambda _: None,
) -> Any:
    """The task's result. If `stoppable`, the first Ctrl+C stops it early and the second cancels it."""
    job = JobProcess(task, *arguments)

    def stop_early(*_: object) -> None:
        warn("stopping early; press Ctrl+C again to cancel")
        job.stop_early()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    previous = signal.signal(signal.SIGINT, stop_early if stoppable else signal.default_int_handler)
    try:
        with ConsoleProgress(on_delivery) as progress:
            for event in job.events():
                match event:
                    case Status(fraction, text):
                        progress.report(fraction, text)
                    case Delivery(value):
                        progress.deliver(value)
                    case Failed(cause, log):
                        raise SidelineError(f"{cause} (details in {log_path()})" if log else cause)
                    case Done(result):
                        return result
    finally:
        signal.signal(signal.SIGINT, previous)
    return None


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
