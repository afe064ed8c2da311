"""A notice warns that the project's data has changed since a run."""

from functools import partial

from PySide6.QtWidgets import QWidget

from app.document import Document
from models.data_changes import find_changes
from pipeline.store.runs import Run
from widgets.parts import column, label

_TOPIC = "changes since a run"


class ChangesNotice(QWidget):
    """The notice is hidden unless something has changed.

    The data is compared in another process. A season's takes seconds, for which a thread would slow the window.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._root, self._worker = document.project.root, document.explanation_worker
        self.checking = False
        self.text = label(role="warning", wrap=True)
        self.setLayout(column(self.text))
        self.hide()

    def check(self, run: Run) -> None:
        self.hide()
        self.checking = True
        self._worker.ask(_TOPIC, partial(find_changes, self._root, run), self._show, self._show)

    def clear(self) -> None:
        self._worker.drop(_TOPIC)
        self._show("")

    def _show(self, changes: str) -> None:
        self.checking = False
        self.text.setText(changes)
        self.setVisible(bool(changes))
