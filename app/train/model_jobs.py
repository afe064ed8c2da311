"""Training and prediction can be started from anywhere in the window."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from app.actions import Handlers
from app.dialogs.files import file_to_open
from app.dialogs.messages import tell_problems
from app.jobs.queue import Job
from app.operations import learning, suggestions
from app.operations.export_options import ExportOptions
from app.operations.exports import EXPORTS
from app.train.computing import apply_computing, ask_computing
from app.workspace import Shell
from models.learner import Began, Epoch
from models.options import Settings
from pipeline.errors import SidelineError
from pipeline.labelling.searching import Request
from pipeline.labelling.suggesting import Suggesting
from pipeline.store.runs import Run
from pipeline.store.searches import Sought
from pipeline.tasks import TASKS

if TYPE_CHECKING:  # the models' code would slow the window's start
    from models.prediction import Predicted
    from models.training import Trained


class ModelJobs(QObject):
    """Model jobs are started here, and the user is told how they went."""

    epochs_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.document)
        self._shell, self._project = shell, shell.document.project
        self.epochs: list[Epoch] = []
        """These are the epochs of the newest training."""
        self.began: Began | None = None
        """This says which training the epochs belong to."""
        apply_computing(shell.document.preferences)

    def handlers(self) -> Handlers:
        return {
            "predict": self._predict_in_use,
            "import_model": self._ask_file,
            "export_model": self._export_in_use,
            "stop_early": self._stop_early,
            "suggest": lambda: self.suggest(Request()),
            "suggest_contacts": lambda: self.suggest(Request(sought=Sought.CONTACT)),
            "compare": self._compare,
            "computing": lambda: ask_computing(self._shell.window, self._shell.document.preferences),
        }

    def train(self, model: str, settings: Settings) -> Job:
        return self._shell.start(learning.train(self._shell.editor, model, settings, self._follow), self._trained)

    def _follow(self, news: Began | Epoch) -> None:
        if isinstance(news, Began):
            self.began, self.epochs = news, []
        else:
            self.epochs = [*self.epochs[: news.number - 1], news]
        self.epochs_changed.emit()

    def _trained(self, trained: "Trained") -> None:
        self._shell.say(
            f"{trained.run.id} is trained. See it in Review ({self._shell.actions.key_text('show_review')})."
        )
        tell_problems(
            self._shell.window, f"{trained.run.id} is trained without what could not be read", trained.problems
        )

    def suggest(self, request: Request) -> None:
        def finish(report: Suggesting) -> None:
            self._shell.report(f"{report}.", report.problems)
            self._predict_suggestions()

        self._shell.start(suggestions.suggest(self._shell.editor, request), finish)

    def improve_suggestions(self, recording_id: str, spared: Callable[[], Collection[str]]) -> None:
        name = self._project.recordings.by_id[recording_id].name

        def finish(report: Suggesting) -> None:
            if report.found or report.withdrawn:
                self._shell.say(f"{name} was searched again, going by the key frames that you confirmed.")
                self._predict_suggestions(expendable=True)

        self._shell.start(suggestions.improve(self._shell.editor, recording_id, spared), finish, expendable=True)

    def _predict_suggestions(self, expendable: bool = False) -> None:
        if work := learning.predict_suggestions(self._shell.editor):
            self._shell.start(work, self._predicted, expendable)

    def _compare(self) -> None:
        from app.train.comparing import ask_comparison

        ask_comparison(self._shell)

    def _stop_early(self) -> None:
        for job in self._shell.jobs.active[:]:
            if job.stoppable:
                job.stop_early()
                return

    def _in_use(self) -> list[Run]:
        if runs := [run for sport in TASKS if (run := self._project.runs.in_use(sport))]:
            return runs
        raise SidelineError("The project has no model yet. Train one first.")

    def _predict_in_use(self) -> None:
        for run in self._in_use():
            self.predict(run)

    def predict(self, run: Run) -> None:
        self._shell.start(learning.predict(self._shell.editor, run), self._predicted)

    def _ask_file(self) -> None:
        if path := file_to_open(self._shell.window, "Predict with a model file", EXPORTS["model"].file_kinds):
            self.use_file(path)

    def use_file(self, path: Path) -> None:
        self._shell.start(learning.predict_with_file(self._shell.editor, path), self._predicted)

    def _predicted(self, predicted: "Predicted") -> None:
        self._shell.say(f"{predicted}. {predicted.changes}".strip())
        tell_problems(self._shell.window, str(predicted), predicted.problems)

    def _export_in_use(self) -> None:
        match self._in_use():
            case [run]:
                self.export(run)
            case _:
                raise SidelineError("Both sports have a model. Choose one in Review, and export it there.")

    def export(self, run: Run) -> None:
        self._shell.export("model", ExportOptions(run=run.id), f"{run.id}.zip")
