"""A notice warns that the project's data has changed since a run."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from models.data_changes import changes_since
from models.report import Report
from pipeline.latest import LatestWorker
from pipeline.store.project import Project
from pipeline.store.runs import Run
from widgets.parts import column, label


class ChangesNotice(QWidget):
    """The notice is hidden unless something has changed.

    The data is compared on a thread, since a season's takes seconds.
    """

    _arrived = Signal(int, str)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._root = project.root
        self._request = self._answered = 0
        self.text = label(role="warning", wrap=True)
        self.setLayout(column(self.text))
        self.hide()
        self._worker = LatestWorker("changes", lambda cause: self._arrived.emit(self._request, cause))
        self._arrived.connect(self._show)

    @property
    def checking(self) -> bool:
        return self._answered != self._request

    def check(self, run: Run, report: Report | None) -> None:
        self._request += 1
        self.hide()
        self._worker.submit(self._compare(self._request, run, report))

    def shut_down(self) -> None:
        self._worker.close()

    def _compare(self, request: int, run: Run, report: Report | None) -> Iterator[None]:
        with Project(self._root, writable=False) as project:
            changes = changes_since(project, run, report) if report else ""
        yield
        self._arrived.emit(request, changes)

    def _show(self, request: int, changes: str) -> None:
        if request == self._request:
            self._answered = request
            self.text.setText(changes)
            self.setVisible(bool(changes))
