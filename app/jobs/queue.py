"""The window runs one job at a time in each lane, and follows each with a thread."""

import threading
from collections.abc import Callable
from enum import Enum

from PySide6.QtCore import QObject, Signal

from app.jobs.process import Event, JobProcess, TimeLeft
from app.jobs.worker import Delivery, Done, Failed, Status
from app.operations.work import Lane, Work, as_it_is
from pipeline.errors import SidelineError, describe


class State(Enum):
    """The state says where a job stands, in the words that the window shows."""

    WAITING = "Waiting"
    RUNNING = "Running"
    DONE = "Done"
    FAILED = "Failed"
    CANCELLED = "Cancelled"


class Job(QObject):
    """A job is one piece of long work, as the window follows it."""

    changed = Signal()
    ended = Signal()
    _received = Signal(object)

    def __init__[Result](
        self, work: Work[Result], then: Callable[[Result], object] = as_it_is, expendable: bool = False
    ) -> None:
        """The work's finish, and `then` after it, run on the window's thread, which alone writes to the project."""
        super().__init__()
        self.title, self.lane, self.stoppable = work.title, work.lane, work.can_stop_early
        self.process = JobProcess(work.task, work.title)
        self.expendable = expendable
        """Closing the project may end an expendable job without asking."""
        self.state = State.WAITING
        self.fraction = 0.0
        self.status = "Waiting"
        self.failure: Failed | None = None
        self._take_part = work.take_part
        self._finish: Callable[[object], object] = lambda found: then(work.finish(found))
        self._time_left = TimeLeft()
        self._thread = threading.Thread(target=self._follow, name="job")
        self._received.connect(self._handle)

    @property
    def active(self) -> bool:
        return self.state in (State.WAITING, State.RUNNING)

    def start(self) -> None:
        self.state, self.status = State.RUNNING, "Starting"
        self._thread.start()
        self.changed.emit()

    def stop_early(self) -> None:
        self.stoppable = False
        self.process.stop_early()
        self.changed.emit()

    def cancel(self) -> None:
        if self.active:
            self._end(State.CANCELLED)

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _follow(self) -> None:
        try:
            for event in self.process.events():
                self._received.emit(event)
        except OSError as error:
            self._received.emit(Failed(describe(error)))
        except Exception as error:  # or the job would seem to run for ever
            self._received.emit(Failed.unexpectedly(error))

    def _handle(self, event: Event) -> None:
        if not self.active:
            return
        try:
            match event:
                case Status(fraction, text):
                    self.fraction = fraction
                    self.status = " · ".join(filter(None, (text, self._time_left.text(fraction))))
                    self.changed.emit()
                case Delivery(value):
                    self._take_part(value)
                case Done(result):
                    self._finish(result)
                    self._end(State.DONE)
                case Failed():
                    self._end(State.FAILED, event)
        except SidelineError as error:
            self._end(State.FAILED, Failed(str(error)))
        except Exception:
            self._end(State.CANCELLED)
            raise

    def _end(self, state: State, failure: Failed | None = None) -> None:
        self.process.cancel()
        self.state, self.failure, self.status = state, failure, failure.cause if failure else state.value
        self.changed.emit()
        self.ended.emit()


class JobQueue(QObject):
    """The queue runs the jobs of each lane one after another."""

    changed = Signal()
    failed = Signal(object)
    """It carries the job."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []

    @property
    def active(self) -> list[Job]:
        return [job for job in self.jobs if job.active]

    def add(self, job: Job) -> Job:
        self.jobs.append(job)
        job.changed.connect(self.changed)
        job.ended.connect(lambda: self._ended(job))
        self._start_next()
        self.changed.emit()
        return job

    def cancel_newest(self) -> None:
        for job in self.active[-1:]:
            job.cancel()

    def cancel_all(self) -> None:
        """Cancel every job, and return once no worker is left."""
        for job in reversed(self.jobs):
            job.cancel()
        for job in self.jobs:
            job.wait()
        self.jobs.clear()
        self.changed.emit()

    def _ended(self, job: Job) -> None:
        self._start_next()
        if job.failure:
            self.failed.emit(job)

    def _start_next(self) -> None:
        for lane in Lane:
            first = next((job for job in self.active if job.lane is lane), None)
            if first and first.state is State.WAITING:
                first.start()
