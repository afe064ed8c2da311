"""The child's side of a job runs its task, and reports to the parent through a pipe."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from pipeline.errors import SidelineError, describe
from pipeline.installation import describe_missing
from pipeline.progress import Progress

_REPORT_EVERY_S = 0.1
_MIDDLE_NICENESS, _LOWEST_NICENESS = 10, 19


@dataclass(frozen=True)
class Status:
    """The job says how far it has come."""

    fraction: float
    text: str


@dataclass(frozen=True)
class Delivery:
    """The job hands over a part of its result."""

    value: object


@dataclass(frozen=True)
class Done:
    """The job has finished, with this result."""

    result: object


@dataclass(frozen=True)
class Failed:
    """The job has failed, for a cause that the user can be told."""

    cause: str
    log: str = ""
    """The log is the end of the worker's output, where the cause was not expected."""

    @classmethod
    def unexpectedly(cls, error: Exception) -> "Failed":
        cause = f"Unexpected {type(error).__name__}: {error}".splitlines()[0]
        return cls(cause, "".join(traceback.format_exception(error)))


class _PipeProgress(Progress):
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._reported = 0.0

    def report(self, fraction: float, text: str) -> None:
        if fraction == 0 or time.monotonic() - self._reported > _REPORT_EVERY_S:
            self._reported = time.monotonic()
            self._pipe.send(Status(float(fraction), text))

    def deliver(self, value: object) -> None:
        self._pipe.send(Delivery(value))

    @property
    def stop_requested(self) -> bool:
        return self._pipe.poll()  # the request is the only thing ever sent this way, and is left unread


def become_child() -> None:
    """Leave Ctrl+C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def lower_priority() -> None:
    """Use only the processor time that the window, the recording and live verdicts leave over."""
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", _LOWEST_NICENESS))  # Windows has classes


def give_way_to_recording() -> None:
    """Come after the recording and the window, but before any process that has called `lower_priority`."""
    process = psutil.Process()
    # A process may never raise its priority again, so one that was started lower stays there.
    process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(_MIDDLE_NICENESS, process.nice())))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def work(pickled_task: bytes, pipe: Connection, log: Path) -> None:
    """Call the task with a `Progress`. It is unpickled here, so that its imports too run at low priority."""
    become_child()
    lower_priority()
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.environ["KERAS_BACKEND"] = "tensorflow"
    try:
        task: Callable[[Progress], object] = pickle.loads(pickled_task)
        pipe.send(Done(task(_PipeProgress(pipe))))
    except (SidelineError, OSError) as error:
        pipe.send(Failed(describe(error)))
    except ModuleNotFoundError as error:
        pipe.send(Failed(describe_missing(error)))
    except Exception as error:
        pipe.send(Failed.unexpectedly(error))
    os._exit(0)  # TensorFlow takes seconds to wind down
