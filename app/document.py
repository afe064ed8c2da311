"""An open project as the window sees it: edits are undoable, and every view hears of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from app.jobs.inference import InferenceWorker
from app.preferences import Preferences
from pipeline.catch.attempts import Change
from pipeline.rig.takes import Take
from pipeline.soccer.match import Match
from pipeline.soccer.possessions import Possession, Rules, Span
from pipeline.store.history import EditKind
from pipeline.store.opinions import Opinion
from pipeline.store.project import Project
from pipeline.team.conflicts import Settlement
from pipeline.team.merging import Merge

T = TypeVar("T")
_BACKUP_EVERY_MS = 5 * 60_000


class Document(QObject):
    attempts_changed = Signal(object)
    """With the list of changes."""
    recordings_changed = Signal()
    runs_changed = Signal()
    reveal_attempts = Signal(object, str)
    """Show these attempts in Label. With a title, the list holds them alone."""
    matches_changed = Signal()
    reveal_possessions = Signal(object, str)
    """The same, in Replay."""
    open_scored_possessions = Signal(object, str, str)
    """The same, with the id of the run whose predictions and outcomes they are to be listed with."""
    explain_possession = Signal(object, str)
    """With the prediction that was opened, and its possession's id."""
    suggestions_changed = Signal(object)
    """With their attempts' ids."""
    plan_drill = Signal(str, str)
    """For this athlete, at this quadrant."""

    def __init__(self, project: Project, preferences: Preferences) -> None:
        super().__init__()
        self.project = project
        self.preferences = preferences
        self.undo_stack = QUndoStack(self)
        self.verdict_worker = InferenceWorker(self)
        self.explanation_worker = InferenceWorker(self, urgent=False)
        self._backups = QTimer(self, interval=_BACKUP_EVERY_MS)
        self._backups.timeout.connect(project.back_up)
        self._backups.start()

    def edit_attempts(self, changes: Sequence[Change], text: str, signed: bool = True) -> None:
        """Store the changes now. If `signed`, they carry the user's name as their author."""
        changes = [change for change in changes if change.before != change.after]
        if not changes:
            return
        if signed:
            author = self.preferences.author
            changes = [Change(c.before, c.after and replace(c.after, author=author)) for c in changes]
        self._apply(changes, text, EditKind.EDIT)
        undone = [change.reversed() for change in changes]
        self.did(
            text,
            lambda: self._replay(changes, f"Redo: {text}", EditKind.EDIT),
            lambda: self._replay(undone, f"Undo: {text}", EditKind.UNDO),
        )

    def merge(self, plan: Merge) -> None:
        def redo() -> None:
            plan.store(self.project, self.preferences.author)
            self.recordings_changed.emit()
            self.attempts_changed.emit(plan.changes)

        def undo() -> None:
            plan.unstore(self.project, self.preferences.author)
            self.attempts_changed.emit([change.reversed() for change in plan.changes])

        redo()
        if plan.touches_labels:
            self.did("Merge", redo, undo)

    def settle(self, opinion: Opinion, take_theirs: bool) -> None:
        settlement = Settlement.of(self.project, opinion, take_theirs)

        def redo() -> None:
            settlement.store(self.project, self.preferences.author)
            self.attempts_changed.emit([settlement.change])

        def undo() -> None:
            settlement.unstore(self.project, self.preferences.author)
            self.attempts_changed.emit([settlement.change.reversed()])

        redo()
        self.did(settlement.action, redo, undo)

    def file_take(self, take: Take) -> None:
        """Not undoable: Ctrl+Z must never lose a throw."""
        known = take.attempt.recording in self.project.recordings.by_id
        take.store(self.project, self.preferences.author)
        self.recordings_changed.emit()
        if not known:
            self.attempts_changed.emit([Change(None, take.attempt)])

    def correct(self, possession: Possession, span: Span | None, text: str) -> None:
        """None takes the possession back to what was found."""

        def store(state: Span | None) -> None:
            matches, author = self.project.matches, self.preferences.author
            if state:
                matches.correct(state, author)
            else:
                matches.uncorrect(possession.span, author)

        before = possession.span if possession.corrected else None
        self._edit_soccer(store, before, span, text, lambda: self.reveal_possessions.emit([possession.id], ""))

    def edit_match(self, match: Match, text: str) -> None:
        self._edit_soccer(self.project.matches.put, self.project.matches.by_id[match.id], match, text)

    def edit_rules(self, rules: Rules) -> None:
        matches = self.project.matches
        self._edit_soccer(lambda state: setattr(matches, "rules", state), matches.rules, rules, "Change the rules")

    def _edit_soccer(
        self, store: Callable[[T], None], before: T, after: T, text: str, show: Callable[[], None] = lambda: None
    ) -> None:
        def replay(state: T) -> None:
            store(state)
            self.matches_changed.emit()
            show()

        if before != after:
            store(after)
            self.matches_changed.emit()
            self.did(text, lambda: replay(after), lambda: replay(before))

    def did(self, text: str, redo: Callable[[], None], undo: Callable[[], None]) -> None:
        """Put an edit on the undo stack once it is stored, so that one the disk refused never is."""
        self.undo_stack.push(_Edit(text, redo, undo))

    def _apply(self, changes: Sequence[Change], text: str, kind: EditKind) -> None:
        self.project.attempts.apply(changes, text, self.preferences.author, kind)
        self.attempts_changed.emit(changes)

    def _replay(self, changes: Sequence[Change], text: str, kind: EditKind) -> None:
        self._apply(changes, text, kind)
        first = changes[0]
        self.reveal_attempts.emit([first.after.id if first.after else first.attempt.recording], "")

    def close(self) -> None:
        self.verdict_worker.close()
        self.explanation_worker.close()
        self._backups.stop()
        self.undo_stack.clear()
        self.project.close()


class _Edit(QUndoCommand):
    def __init__(self, text: str, redo: Callable[[], None], undo: Callable[[], None]) -> None:
        super().__init__(text)
        self._redo, self._undo = redo, undo
        self._pushed = False

    def redo(self) -> None:
        if self._pushed:
            self._redo()
        self._pushed = True

    def undo(self) -> None:
        self._undo()
