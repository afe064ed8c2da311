"""Train shows what data there is, the model and its settings, the job queue and live curves."""

from contextlib import suppress

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.actions import Handlers
from app.dialogs.messages import tell
from app.jobs.queue import Job, State
from app.operations.work import Lane
from app.train.curves import Curves
from app.train.data_card import DataCard
from app.train.model_jobs import ModelJobs
from app.train.settings_form import SettingsForm
from app.workspace import Shell, Workspace
from models.catalogue import MODELS, ModelSpec
from models.learner import Epoch
from models.report import Report
from pipeline.errors import SidelineError
from pipeline.store.runs import Run
from widgets.parts import PROGRESS_STEPS, button, card, column, combo, holder, label, progress_bar, row, scrolling
from widgets.row_list import RowList, RowText
from widgets.theme import Tone

_LOOKS: dict[State, tuple[str, Tone]] = {
    State.WAITING: ("clock-outline", "muted"),
    State.RUNNING: ("progress-clock", "accent"),
    State.DONE: ("check-circle", "positive"),
    State.FAILED: ("alert-circle", "negative"),
    State.CANCELLED: ("cancel", "muted"),
}


class TrainWorkspace(Workspace):
    """Train is the workspace in which a model is chosen, set up and trained."""

    def __init__(self, shell: Shell, model_jobs: ModelJobs) -> None:
        super().__init__(shell)
        self._model_jobs = model_jobs
        self._saved_epochs: dict[str, list[Epoch]] = {}
        self.model = combo("Model", {name: name for name in MODELS}, self._show_model)
        self._summary, self.form = label(role="muted", wrap=True), SettingsForm()
        self.data, self.missing = DataCard(shell), label(role="warning", wrap=True)
        self.start = button("Start training", self._start, "play", "primary")
        self._status, self._progress = label(role="title"), progress_bar()
        self._advice = label(role="muted", wrap=True)
        self.stop = button("Stop early", shell.actions["stop_early"].trigger, "stop")
        self.stop.setToolTip("Keep the best epoch so far, and score it")
        self.cancel = button("Cancel", self._cancel, "close")
        self.cancel.setToolTip("End the job and keep nothing")
        self.curves = Curves()
        self._queue = RowList("Jobs", self._describe, "Jobs that you start are listed here.")
        self._queue.activated.connect(self._show_failure)
        self._queue.setMinimumHeight(140)
        self._compare = button("The paper's comparisons…", shell.actions["compare"].trigger)
        computing = button("Weights and cluster…", shell.actions["computing"].trigger)
        model = card("Model", self.model, self._summary, self.form, None, self._compare, computing)
        left = holder(column(scrolling(column(model)), self.missing, self.start))
        left.setFixedWidth(340)
        live = card(
            "",
            row(self._status, None, self.stop, self.cancel),
            self._advice,
            self._progress,
            self.curves,
            grow=self.curves,
        )
        lower = row()
        lower.addWidget(self.data, 3)
        lower.addWidget(card("Jobs", self._queue, grow=self._queue), 2)
        right = column(live, lower, grow=live)
        self.addWidget(holder(row(left, right, grow=right)))
        self.data.counted.connect(self._show_missing)
        self.form.changed.connect(self._show_data)
        self.document.attempts_changed.connect(self._show_data)
        self.document.matches_changed.connect(self._show_data)
        shell.jobs.changed.connect(self._show_jobs)
        model_jobs.epochs_changed.connect(self._show_curves)
        if self.project.matches.by_id and not self.project.recordings.by_id:
            self.model.setCurrentText("zone")
        self._show_model()

    def handlers(self) -> Handlers:
        return {"train": self._start}

    def home(self) -> QWidget:
        return self.model

    def shut_down(self) -> None:
        self.data.shut_down()

    def showEvent(self, _: QShowEvent) -> None:
        self._show_data()
        self._show_jobs()
        self._show_curves()

    @property
    def _spec(self) -> ModelSpec:
        return MODELS[self.model.currentData()]

    @property
    def _jobs(self) -> list[Job]:
        return [job for job in self.shell.jobs.jobs if job.lane is Lane.MODELS]

    def _show_model(self) -> None:
        self._summary.setText(self._spec.summary)
        self._compare.setVisible(self._spec.name.startswith("catch-"))
        self.form.offer(self._spec.options)
        self._show_data()
        self._show_curves()

    def _show_data(self) -> None:
        if self.isVisible():
            self.data.count(self._spec, self.form.settings)

    def _show_missing(self, missing: str) -> None:
        self.missing.setText(missing)
        self.missing.setVisible(bool(missing))
        self.start.setEnabled(not missing)

    def _start(self) -> None:
        if self.start.isEnabled() or self.data.counting:  # the job then says what is missing
            self._model_jobs.train(self._spec.name, self.form.settings)
        else:
            self.shell.say(self.missing.text())

    def _cancel(self) -> None:
        """Cancel the job chosen in the queue if it is still going, else the one that is running."""
        chosen = [self._jobs[int(key)] for key in self._queue.selected]
        if job := next((job for job in chosen + self._jobs if job.active), None):
            job.cancel()

    def _show_jobs(self) -> None:
        if not self.isVisible():
            return
        jobs = self._jobs
        self._queue.set_keys([str(n) for n in reversed(range(len(jobs)))])
        running = next((job for job in jobs if job.active), None)
        self.stop.setEnabled(bool(running and running.stoppable))
        self.cancel.setEnabled(running is not None)
        self._progress.setValue(round(running.fraction * PROGRESS_STEPS) if running else 0)
        self._progress.setVisible(running is not None)
        self._status.setText(running.title if running else "Nothing is training")
        self._advice.setText(running.status if running else "Start a model. You can go on labelling while it trains.")

    def _show_curves(self) -> None:
        if not self.isVisible():
            return
        began, epochs = self._model_jobs.began, self._model_jobs.epochs
        if began and epochs and (began.model == self._spec.name or any(job.active for job in self._jobs)):
            self.curves.show_epochs(began.title, MODELS[began.model], epochs)
        else:
            self._show_last_run()

    def _show_last_run(self) -> None:
        for run in reversed(self.project.runs.all()):
            if run.model == self._spec.name and (epochs := self._epochs_of(run)):
                self.curves.show_epochs(run.title, self._spec, epochs)
                return
        self.curves.show_epochs("", self._spec, [])

    def _epochs_of(self, run: Run) -> list[Epoch]:
        """A season's report is megabytes long, so each is read once. A model that came from a file has none."""
        if run.id not in self._saved_epochs:
            self._saved_epochs[run.id] = []
            with suppress(SidelineError):
                self._saved_epochs[run.id] = Report.load(self.project.runs.folder(run.id)).epochs
        return self._saved_epochs[run.id]

    def _describe(self, key: str) -> RowText:
        job = self._jobs[int(key)]
        return RowText(job.title, job.status, *_LOOKS[job.state])

    def _show_failure(self) -> None:
        if failure := self._jobs[int(self._queue.current or 0)].failure:
            tell(self, failure.cause, failure.log)
