"""The parent's side of a job starts a worker, follows it and ends it."""

import logging
import multiprocessing
import pickle
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from app.jobs.worker import Delivery, Done, Failed, Status, work
from pipeline.progress import Progress

_LOG_TAIL_BYTES = 6000
_LEAP = 0.15  # over a stage that was cached, which says nothing of the pace
_POLL_S = 0.05
_KILLED = -9  # the exit code after SIGKILL, which the system sends when memory runs out
_PACE_OVER_S = 30
_PACE_NEEDS_S = 2
_MINUTES_FROM_S = 90
_ROUNDED_TO_S = 5
log = logging.getLogger(__name__)

Event = Status | Delivery | Done | Failed


class JobProcess:
    """A job process runs `task(progress)` in a spawned process of low priority."""

    def __init__(self, task: Callable[[Progress], object], title: str = "A job") -> None:
        self._task, self._title = task, title
        self._stop = self._cancel = False
        self.pid: int | None = None

    def stop_early(self) -> None:
        """Ask the task to finish with what it has."""
        self._stop = True

    def cancel(self) -> None:
        """End the worker at once. What it has delivered stays; nothing half written does."""
        self._cancel = True

    def events(self) -> Iterator[Event]:
        """Start the worker and follow it. The last event is Done or Failed, unless it is cancelled."""
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with tempfile.TemporaryDirectory(prefix="sideline-job-", ignore_cleanup_errors=True) as folder, ours:
            output = Path(folder, "output.log")
            output.touch()
            process = context.Process(target=work, args=(pickle.dumps(self._task), theirs, output))
            process.start()
            theirs.close()
            self.pid = process.pid
            try:
                stop_sent = False
                while not self._cancel:
                    if self._stop and not stop_sent:
                        stop_sent = True
                        with suppress(OSError):
                            ours.send("stop")
                    if not ours.poll(_POLL_S):
                        continue
                    try:
                        event = ours.recv()
                    except (EOFError, OSError):
                        process.join()
                        event = Failed(_death(process.exitcode), "It left no message.")
                    if isinstance(event, Failed) and event.log:
                        tail = output.read_bytes()[-_LOG_TAIL_BYTES:].decode(errors="replace")
                        event = Failed(event.cause, f"{tail}\n{event.log}".strip())
                        log.error("%s failed: %s\n%s", self._title, event.cause, event.log)
                    yield event
                    if isinstance(event, Done | Failed):
                        return
            finally:
                process.kill()
                process.join()


def _death(code: int | None) -> str:
    hint = "; the computer may have run out of memory" if code == _KILLED else ""
    return f"The worker process died (exit code {code}){hint}"


@dataclass(frozen=True)
class _Reading:
    at_s: float
    fraction: float


class TimeLeft:
    """The time left is estimated from the pace of the last half minute, since a job's stages differ in pace."""

    def __init__(self) -> None:
        self._seen: list[_Reading] = []

    def text(self, fraction: float) -> str:
        now = time.monotonic()
        if self._seen and fraction - self._seen[-1].fraction > _LEAP:
            self._seen = []
        self._seen = [seen for seen in self._seen if now - seen.at_s < _PACE_OVER_S]
        self._seen.append(_Reading(now, fraction))
        oldest = self._seen[0]
        if now - oldest.at_s < _PACE_NEEDS_S or fraction <= oldest.fraction:
            return ""
        left_s = (1 - fraction) * (now - oldest.at_s) / (fraction - oldest.fraction)
        if left_s > _MINUTES_FROM_S:
            return f"about {left_s / 60:.0f} min left"
        return f"about {max(round(left_s / _ROUNDED_TO_S), 1) * _ROUNDED_TO_S} s left"
