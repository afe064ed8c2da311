"""Starting training and prediction from anywhere in the window."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from app.actions import Handlers
from app.dialogs.files import file_to_open, file_to_save
from app.dialogs.messages import tell_problems
from app.jobs.process import JobProcess
from app.jobs.queue import Job, Lane
from app.train.computing import apply_computing, ask_computing
from app.workspace import Shell
from models.learner import Began, Epoch
from models.options import Settings
from pipeline.catch.suggesting import Suggested, Suggesting, model_for_suggestions, suggest
from pipeline.errors import SidelineError
from pipeline.store.runs import Run
from pipeline.tasks import TASKS

if TYPE_CHECKING:  # the models' code would slow the window's start
    from models.prediction import Predicted
    from models.training import Trained

_MODELS = "Sideline models (*.zip)"


class ModelJobs(QObject):
    """It starts the jobs on models, and stores what they give."""

    epochs_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.document)
        self._shell, self._project = shell, shell.document.project
        self.epochs: list[Epoch] = []
        """Of the newest training."""
        self.began: Began | None = None
        """Whose they are."""
        apply_computing(shell.document.preferences)

    def handlers(self) -> Handlers:
        return {
            "predict": self._predict_in_use,
            "import_model": self._ask_file,
            "export_model": self._export_in_use,
            "stop_early": self._stop_early,
            "suggest": self._suggest,
            "compare": self._compare,
            "computing": lambda: ask_computing(self._shell.window, self._shell.document.preferences),
        }

    def train(self, model: str, settings: Settings) -> Job:
        process = JobProcess("models.training:train", self._project.root, model, dict(settings))
        return self._shell.jobs.add(
            Job(f"Train {model}", Lane.MODELS, process, self._trained, self._follow, stoppable=True)
        )

    def _follow(self, news: Began | Epoch) -> None:
        if isinstance(news, Began):
            self.began, self.epochs = news, []
        else:
            self.epochs = [*self.epochs[: news.number - 1], news]
        self.epochs_changed.emit()

    def _trained(self, trained: "Trained") -> None:
        trained.store(self._project)
        self._shell.document.runs_changed.emit()
        self._shell.say(
            f"{trained.run.id} is trained. See it in Review ({self._shell.actions.key_text('show_review')})."
        )
        tell_problems(
            self._shell.window, f"{trained.run.id} is trained without what could not be read", trained.problems
        )

    def _suggest(self) -> None:
        document = self._shell.document

        def store(suggested: Suggested) -> None:
            document.attempts_changed.emit(suggested.store(self._project))
            document.suggestions_changed.emit([each.attempt for each in suggested.suggestions])

        def finish(report: Suggesting) -> None:
            self._shell.say(f"{report}.")
            tell_problems(self._shell.window, str(report), report.problems)
            if run := model_for_suggestions(self._project):
                self.predict(run)

        self._shell.jobs.add(Job("Suggest", Lane.FILES, JobProcess(suggest, self._project.root), finish, store))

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
        self._shell.jobs.add(
            Job(
                "Predict",
                Lane.MODELS,
                JobProcess("models.prediction:predict", self._project.root, run),
                self._predicted,
            )
        )

    def _ask_file(self) -> None:
        if path := file_to_open(self._shell.window, "Predict with a model file", _MODELS):
            self.use_file(path)

    def use_file(self, path: Path) -> None:
        process = JobProcess("models.prediction:predict_with_file", self._project.root, path)
        self._shell.jobs.add(Job("Predict", Lane.MODELS, process, self._predicted))

    def _predicted(self, predicted: "Predicted") -> None:
        predicted.store(self._project)
        self._shell.document.runs_changed.emit()
        self._shell.say(f"{predicted}. {predicted.changes}".strip())
        tell_problems(self._shell.window, str(predicted), predicted.problems)

    def _export_in_use(self) -> None:
        match self._in_use():
            case [run]:
                self.export(run)
            case _:
                raise SidelineError("Both sports have a model. Choose one in Review, and export it there.")

    def export(self, run: Run) -> None:
        if path := file_to_save(self._shell.window, "Export model", f"{run.id}.zip", _MODELS):
            from models.prediction import export_model

            export_model(self._project, run, path)
            self._shell.say(f"{run.id} written to {path}")
