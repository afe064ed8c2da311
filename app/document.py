"""A document is an open project as the window sees it: edits can be undone, and every view hears of them."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QApplication

from app.jobs.inference import InferenceWorker
from app.operations.editor import Changed, Edit, Editor, Observer, Step
from app.preferences import Preferences
from pipeline.store.project import Project
from widgets.saving_field import SavingField, SavingNote

_BACKUP_EVERY_MS = 5 * 60_000


class Document(QObject, Observer):
    """A document turns what operations report into signals and undo steps. Views also meet through it."""

    attempts_changed = Signal(object)
    """It carries the list of changes, which is empty if only a conflict or a throw's early label has changed."""
    recordings_changed = Signal()
    subclasses_changed = Signal()
    suggestions_changed = Signal(object)
    """It carries the ids of the suggestions' attempts."""
    areas_changed = Signal(object)
    """It carries the ids of the recordings whose receiver's area has changed."""
    matches_changed = Signal()
    runs_changed = Signal()
    attempt_revisited = Signal(str)
    """An undo or a redo has changed this attempt or throw."""

    reveal_attempts = Signal(object, str)
    """Show these attempts in Label. With a title, the list holds them alone."""
    reveal_possessions = Signal(object, str)
    """Show these possessions in Replay. With a title, the list holds them alone."""
    open_scored_possessions = Signal(object, str, str)
    """Show them under a title, with the predictions and outcomes of the run whose id comes last."""
    explain_possession = Signal(object, str)
    """It carries the prediction that was opened, and its possession's id."""
    plan_drill = Signal(str, str)
    """Plan a drill for this athlete, at this quadrant."""

    def __init__(
        self, project: Project, preferences: Preferences, views_down: Callable[[], AbstractContextManager[None]]
    ) -> None:
        """`views_down` takes the workspaces away for the length of a block, and then builds them afresh."""
        super().__init__()
        self.project = project
        self.preferences = preferences
        self.editor = Editor(project, self, lambda: preferences.author)
        self.undo_stack = QUndoStack(self)
        self.verdict_worker = InferenceWorker(self)
        self.explanation_worker = InferenceWorker(self, urgent=False)
        self.ball_worker = InferenceWorker(self)
        self._views_down = views_down
        self._backups = QTimer(self, interval=_BACKUP_EVERY_MS)
        self._backups.timeout.connect(project.back_up)
        self._backups.start()

    def follow(self, changed: Changed) -> None:
        if changed.recordings:
            self.recordings_changed.emit()
        if changed.attempts or changed.conflicts or changed.throws:
            self.attempts_changed.emit(changed.attempts)
        if changed.subclasses:
            self.subclasses_changed.emit()
        if changed.areas:
            self.areas_changed.emit(list(changed.areas))
        if changed.suggestions or changed.searches:
            self.suggestions_changed.emit(list(changed.suggestions))
        if changed.matches:
            self.matches_changed.emit()
        if changed.runs:
            self.runs_changed.emit()

    def remember(self, edit: Edit) -> None:
        self.undo_stack.push(_StoredEdit(edit, self._revisit))

    def _revisit(self, step: Step) -> None:
        """Undo or redo, and go to what that changed."""
        changed = step()
        self.follow(changed)
        if changed.attempt_to_show:
            self.attempt_revisited.emit(changed.attempt_to_show)
        if changed.attempt_to_show and changed.attempts:
            self.reveal_attempts.emit([changed.attempt_to_show], "")
        if changed.possession_to_show:
            self.reveal_possessions.emit([changed.possession_to_show], "")

    def finish_typing(self) -> None:
        if isinstance(focus := QApplication.focusWidget(), SavingField | SavingNote):
            focus.flush()

    def forget_edits(self) -> None:
        self.undo_stack.clear()

    def stepping_aside(self) -> AbstractContextManager[None]:
        return self._views_down()

    def close(self) -> None:
        """End its workers and its undo history. The project stays open."""
        self.verdict_worker.close()
        self.explanation_worker.close()
        self.ball_worker.close()
        self._backups.stop()
        self.undo_stack.clear()


class _StoredEdit(QUndoCommand):
    """Qt redoes a command as it is pushed, but this one has been stored by then."""

    def __init__(self, edit: Edit, take: Callable[[Step], None]) -> None:
        super().__init__(edit.text)
        self._edit, self._take = edit, take
        self._is_pushed = False

    def redo(self) -> None:
        if self._is_pushed:
            self._take(self._edit.redo)
        self._is_pushed = True

    def undo(self) -> None:
        self._take(self._edit.undo)
