"""What a workspace is given, and what the window asks of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from app.actions import Actions, Handlers
from app.dialogs.messages import tell_problems
from app.document import Document
from app.jobs.process import JobProcess
from app.jobs.queue import Job, JobQueue, Lane
from pipeline.exchange.written import Written
from pipeline.store.project import Project
from widgets.empty_view import EmptyView


@dataclass(frozen=True)
class Shell:
    """The parts of the window that every workspace shares."""

    window: QWidget
    document: Document
    jobs: JobQueue
    actions: Actions
    say: Callable[[str], None]
    """Shows a line in the strip."""
    reopen: Callable[[Callable[[Project], None]], None]
    """Closes the project, makes a change that no view could follow, and opens it again."""

    def export(self, path: Path, process: JobProcess) -> None:
        """Run a task that writes `path` and returns what it wrote, in words."""
        self.jobs.add(Job("Export", Lane.FILES, process, partial(self._exported, path)))

    def _exported(self, path: Path, written: Written | str) -> None:
        self.say(f"{written} written to {path}")
        if isinstance(written, Written):
            tell_problems(self.window, f"{written} written", written.passed_over)


class Workspace(QStackedWidget):
    """One of the window's five views. Its pages are its content and, while it has none, advice on what to do."""

    handlers_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
        self.document = shell.document
        self.project = shell.document.project
        self.setContentsMargins(8, 8, 8, 8)

    def handlers(self) -> Handlers:
        """The actions that it answers to now."""
        return {}

    def take_keyboard(self) -> None:
        """Its content takes it or, while it has none, its first button."""
        page = self.currentWidget()
        buttons = page.findChildren(QPushButton) if isinstance(page, EmptyView) else []
        (buttons[0] if buttons else self.home()).setFocus()

    def home(self) -> QWidget:
        """Where the keyboard rests."""
        return self

    def leave(self) -> None:
        """Another workspace is about to take its place."""

    def shut_down(self) -> None:
        """Store anything half typed, and stop its threads."""
