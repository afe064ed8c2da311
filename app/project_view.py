"""An open project has five workspaces, each built when it is first shown."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QStackedWidget, QWidget

from app.actions import Handlers
from app.demo import complete_demo, is_demo
from app.exchange.merging import Merging
from app.exchange.sharing import Sharing
from app.label.importing import CatchFiles
from app.replay.files import MatchFiles
from app.train.model_jobs import ModelJobs
from app.workspace import Shell, Workspace
from pipeline.importing.matches import looks_like_tracking
from pipeline.store.runs import Prediction
from pipeline.team import BUNDLE_SUFFIX
from widgets.parts import column, holder, no_mnemonic, row, tool_button

if TYPE_CHECKING:  # each is imported when it is first shown, which keeps the start fast
    from app.label.workspace import LabelWorkspace
    from app.record.workspace import RecordWorkspace
    from app.replay.workspace import ReplayWorkspace

WORKSPACES = ("record", "label", "replay", "train", "review")


class ProjectView(QWidget):
    """The project view holds the rail, and the workspace that is chosen on it."""

    handlers_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell
        self._preferences = shell.document.preferences
        self.catch_files, self.match_files, self.model_jobs = CatchFiles(shell), MatchFiles(shell), ModelJobs(shell)
        self.sharing, self.merging = Sharing(shell, self._selection), Merging(shell)
        self._built: dict[str, Workspace] = {}
        self._record: RecordWorkspace | None = None
        self._label: LabelWorkspace | None = None
        self._replay: ReplayWorkspace | None = None
        self._undoing_in_record = False
        self._stack = QStackedWidget()
        self._group = QActionGroup(self)
        buttons = [tool_button(self._group.addAction(shell.actions[f"show_{name}"]), 24) for name in WORKSPACES]
        for button in buttons:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setFixedSize(QSize(58, 58))
        self.setLayout(row(holder(column(*buttons, None, spacing=4, margin=6), "rail"), self._stack, spacing=0))
        shell.document.reveal_attempts.connect(self._reveal_attempts)
        shell.document.reveal_possessions.connect(self._reveal_possessions)
        shell.document.open_scored_possessions.connect(self._reveal_possessions)
        shell.document.explain_possession.connect(self._explain_possession)
        shell.document.plan_drill.connect(self._plan_drill)
        shell.document.undo_stack.indexChanged.connect(self._show_undo)
        shell.actions.field_left.connect(self._take_keyboard)
        last = self._preferences.text("workspace")
        project = shell.document.project
        if last not in ("record", "train", "review") and bool(project.matches.by_id) != bool(project.recordings.by_id):
            last = "replay" if project.matches.by_id else "label"
        self.show_workspace(last if last in WORKSPACES else "label")
        self._show_undo()

    @property
    def current(self) -> Workspace:
        workspace = self._stack.currentWidget()
        assert isinstance(workspace, Workspace)
        return workspace

    def handlers(self) -> Handlers:
        stop = self._record.handlers().get("stop") if self._record else None
        return {
            **({"stop": stop} if stop else {}),
            **{f"show_{name}": partial(self.show_workspace, name) for name in WORKSPACES},
            "undo": partial(self._step_history, back=True),
            "redo": partial(self._step_history, back=False),
            **self.catch_files.handlers(),
            **self.match_files.handlers(),
            **self.model_jobs.handlers(),
            **self.sharing.handlers(),
            **self.merging.handlers(),
            "ask_delete": self._ask_delete,
            "show_bin": self._show_bin,
            "ask_removal": self._ask_removal,
            "overview": self._show_overview,
            **self.current.handlers(),
        }

    def show_workspace(self, name: str) -> Workspace:
        if self._built and self.current is not self._built.get(name):
            self.current.leave()
        if name not in self._built:
            self._built[name] = workspace = self._build(name)
            workspace.handlers_changed.connect(self.handlers_changed)
            self._preferences.restore_layout(workspace)
            self._stack.addWidget(workspace)
            if name == "record" and is_demo(self.shell):
                workspace.handlers()["simulated_rig"]()
        self._stack.setCurrentWidget(self._built[name])
        self.shell.actions[f"show_{name}"].setChecked(True)
        self._preferences.setValue("workspace", name)
        self._take_keyboard()
        self.handlers_changed.emit()
        return self._built[name]

    def _build(self, name: str) -> Workspace:
        match name:
            case "record":
                from app.record.workspace import RecordWorkspace

                self._record = RecordWorkspace(self.shell)
                return self._record
            case "replay":
                from app.replay.workspace import ReplayWorkspace

                self._replay = ReplayWorkspace(self.shell)
                return self._replay
            case "train":
                from app.train.workspace import TrainWorkspace

                return TrainWorkspace(self.shell, self.model_jobs)
            case "review":
                from app.review.workspace import ReviewWorkspace

                return ReviewWorkspace(self.shell, self.model_jobs)
        from app.label.workspace import LabelWorkspace

        self._label = LabelWorkspace(self.shell, self.model_jobs)
        return self._label

    def import_paths(self, paths: Sequence[Path]) -> None:
        """Import whatever was dropped on the window."""
        if len(paths) == 1 and paths[0].suffix.lower() == BUNDLE_SUFFIX:
            self.merging.merge(paths[0])
        elif len(paths) == 1 and paths[0].suffix.lower() == ".zip":
            self.model_jobs.use_file(paths[0])
        elif looks_like_tracking(paths):
            self.match_files.import_paths(paths)
        else:
            self.show_workspace("label")
            self.catch_files.import_paths(paths)

    def complete_demo(self) -> None:
        if not self.shell.jobs.active and (shown := complete_demo(self.shell, self.model_jobs)):
            self.show_workspace(shown)

    def shut_down(self) -> None:
        for workspace in self._built.values():
            self._preferences.save_layout(workspace)
            workspace.shut_down()
        self.shell.actions.field_left.disconnect(self._take_keyboard)
        for action in self._group.actions():
            self._group.removeAction(action)

    def _take_keyboard(self) -> None:
        self.current.take_keyboard()

    def _reveal_attempts(self, ids: list[str], title: str) -> None:
        if self._undoing_in_record:
            return
        self.show_workspace("label")
        assert self._label
        self._label.reveal(ids, title)

    def _reveal_possessions(self, ids: list[str], title: str, run_id: str = "") -> None:
        if self._undoing_in_record:
            return
        self.show_workspace("replay")
        assert self._replay
        self._replay.list.reveal(ids, title, run_id)

    def _explain_possession(self, prediction: Prediction, id_: str) -> None:
        self._reveal_possessions([id_], "")
        assert self._replay
        self._replay.explain(prediction)

    def _selection(self) -> list[str]:
        return self._label.list.rows.selected if self._label else []

    def _plan_drill(self, athlete: str, quadrant: str) -> None:
        self.show_workspace("record")
        assert self._record
        self._record.plan.aim_at(athlete, quadrant)
        self.shell.say(f"The next drill is aimed {quadrant}.")

    def _ask_delete(self) -> None:
        from app.exchange.housekeeping import ask_delete

        ask_delete(self.shell)

    def _show_bin(self) -> None:
        from app.exchange.housekeeping import show_bin

        show_bin(self.shell)

    def _ask_removal(self) -> None:
        from app.exchange.housekeeping import ask_removal

        ask_removal(self.shell)

    def _show_overview(self) -> None:
        from app.train.overview import OverviewDialog

        OverviewDialog(self, self.shell.document.project).exec()

    def _step_history(self, back: bool) -> None:
        self._take_keyboard()  # which stores anything half typed first
        stack = self.shell.document.undo_stack
        if text := stack.undoText() if back else stack.redoText():
            # Elsewhere the window goes to what has changed. In Record the operator must keep the live picture.
            self._undoing_in_record = self.current is self._record
            try:
                if back:
                    stack.undo()
                else:
                    stack.redo()
            finally:
                self._undoing_in_record = False
            self.shell.say(f"{'Undone' if back else 'Redone'}: {text}")

    def _show_undo(self) -> None:
        stack, actions = self.shell.document.undo_stack, self.shell.actions
        actions["undo"].setText(no_mnemonic(f"Undo {stack.undoText()}"))
        actions["redo"].setText(no_mnemonic(f"Redo {stack.redoText()}"))
