"""A workspace is given a shell, and answers the window through a few methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from app.actions import Actions, Handlers
from app.dialogs.files import file_to_save
from app.dialogs.messages import tell_problems
from app.document import Document
from app.jobs.queue import Job, JobQueue
from app.operations import exports
from app.operations.editor import Editor
from app.operations.export_options import ExportOptions
from app.operations.work import Work, as_it_is
from widgets.empty_view import EmptyView


@dataclass(frozen=True)
class Shell:
    """The shell holds the parts of the window that every workspace shares."""

    window: QWidget
    document: Document
    jobs: JobQueue
    actions: Actions
    say: Callable[[str], None]
    """It shows a line in the strip."""

    @property
    def editor(self) -> Editor:
        return self.document.editor

    def start[Result](
        self, work: Work[Result], then: Callable[[Result], object] = as_it_is, expendable: bool = False
    ) -> Job:
        """Run a long operation as a job. Closing the project may end an `expendable` one without asking."""
        return self.jobs.add(Job(work, then, expendable))

    def report(self, summary: str, problems: Sequence[str] = ()) -> None:
        """Say what was done and, in a message of its own, what could not be."""
        self.say(summary)
        tell_problems(self.window, summary.removesuffix("."), problems)

    def export(self, name: str, options: ExportOptions, file_name: str = "") -> None:
        """Ask where to write one of the registered exports, and start it."""
        chosen = exports.EXPORTS[name]
        path = file_to_save(self.window, f"Export: {chosen.title}", file_name or chosen.file_name, chosen.file_kinds)
        if path:
            work = exports.export(self.document.project.root, name, path, options)
            self.start(work, lambda written: self.report(f"{written} written to {path}", written.passed_over))


class Workspace(QStackedWidget):
    """A workspace is one of five views. Its pages are its content and, while it has none, advice on what to do."""

    handlers_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
        self.document = shell.document
        self.project = shell.document.project
        self.setContentsMargins(8, 8, 8, 8)

    def handlers(self) -> Handlers:
        """Return the actions that it answers to now."""
        return {}

    def take_keyboard(self) -> None:
        """Its content takes it or, while it has none, its first button."""
        page = self.currentWidget()
        buttons = page.findChildren(QPushButton) if isinstance(page, EmptyView) else []
        (buttons[0] if buttons else self.home()).setFocus()

    def home(self) -> QWidget:
        """Return the widget on which the keyboard rests."""
        return self

    def leave(self) -> None:
        """Another workspace is about to take its place."""

    def shut_down(self) -> None:
        """Store anything half typed, and stop its threads."""
