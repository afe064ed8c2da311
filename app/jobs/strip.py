"""The strip along the window's foot shows what just happened, and the jobs under way."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from app.jobs.queue import Job, JobQueue
from app.operations.work import Lane
from widgets.parts import ElidedLabel, label, progress_bar, row
from widgets.theme import set_icon

_MESSAGE_MS = 8000
_TITLE_LETTERS = 40


class _JobChip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._job: Job | None = None
        self._text, self._bar = label(), progress_bar()
        self._bar.setFixedWidth(110)
        self.cancel = QToolButton()
        self.cancel.setToolTip("Cancel")
        self.cancel.setAccessibleName("Cancel")
        set_icon(self.cancel, "close")
        self.cancel.clicked.connect(lambda: self._job and self._job.cancel())
        self.setLayout(row(self._text, self._bar, self.cancel))
        self.hide()

    def show_jobs(self, jobs: list[Job]) -> None:
        self.setVisible(bool(jobs))
        self._job = jobs[0] if jobs else None
        if self._job:
            waiting = f" (+{len(jobs) - 1} waiting)" if len(jobs) > 1 else ""
            self._text.setText(f"{self._job.title[:_TITLE_LETTERS]}: {self._job.status}{waiting}")
            self._bar.setValue(round(self._job.fraction * self._bar.maximum()))


class JobsStrip(QFrame):
    """The strip holds the latest message and each lane's running job."""

    def __init__(self, queue: JobQueue) -> None:
        super().__init__()
        self.setProperty("role", "strip")
        self.setFixedHeight(32)
        self._queue = queue
        self.message = ElidedLabel("muted")
        self.chips = {lane: _JobChip() for lane in Lane}
        layout = row(self.message, *self.chips.values(), grow=self.message, spacing=16)
        layout.setContentsMargins(12, 0, 8, 0)
        self.setLayout(layout)
        self._expiry = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._expiry.timeout.connect(lambda: self.message.setText(""))
        queue.changed.connect(self._refresh)

    def say(self, text: str) -> None:
        self.message.setText(text)
        self._expiry.start()

    def _refresh(self) -> None:
        for lane, chip in self.chips.items():
            chip.show_jobs([job for job in self._queue.active if job.lane is lane])
