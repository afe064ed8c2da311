"""The Models page shows the project's runs, and what each got right and wrong."""

from datetime import datetime

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabWidget

from app.actions import Handlers
from app.operations.export_options import ExportOptions
from app.operations.learning import use_run
from app.review.calibration_page import CalibrationPage
from app.review.changes_notice import ChangesNotice
from app.review.detail_pages import BreakdownPage, RoundsPage, RunPage, SideBySidePage
from app.review.scores_page import ScoresPage
from app.review.why_page import WhyPage
from app.train.model_jobs import ModelJobs
from app.workspace import Shell
from models.findings import settings_of
from models.report import Report
from pipeline.errors import SidelineError
from pipeline.store.runs import Run
from widgets.empty_view import EmptyView
from widgets.parts import ElidedLabel, button, card, column, holder, row, splitter
from widgets.row_list import RowList, RowText


class RunsPage(QStackedWidget):
    """The page puts the list of runs beside the chosen run's tabs."""

    handlers_changed = Signal()

    def __init__(self, shell: Shell, model_jobs: ModelJobs) -> None:
        super().__init__()
        self._shell, self._project, self._model_jobs = shell, shell.document.project, model_jobs
        self._runs: dict[str, Run] = {}
        self._in_use: set[str] = set()
        self._report: Report | None = None
        self.runs = RowList("Runs", self._describe)
        self._title, self._settings = ElidedLabel("title"), ElidedLabel("muted")
        self.changes = ChangesNotice(shell.document)
        self._use = button("Use this model", self._use_run, "star-outline")
        self.scores, self.why = ScoresPage(shell), WhyPage(shell)
        self._details: dict[str, ScoresPage | WhyPage | RunPage | CalibrationPage] = {
            "Scores": self.scores,
            "Why": self.why,
            "Breakdown": BreakdownPage(shell),
            "Calibration": CalibrationPage(shell),
            "Rounds": RoundsPage(shell),
            "Side by side": SideBySidePage(shell),
        }
        self.tabs = QTabWidget()
        for name, page in self._details.items():
            self.tabs.addTab(page, name)
        self._no_scores = EmptyView("file-import-outline", "No scores for this model", "")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.tabs)
        self._pages.addWidget(self._no_scores)
        predict = button("Predict", lambda: model_jobs.predict(self._run), "creation")
        report = button("Report…", self._export_report, "file-document-outline")
        export = button("Export…", lambda: model_jobs.export(self._run), "export-variant")
        top = row(self._title, self._use, predict, report, export, grow=self._title)
        right = holder(column(top, self._settings, self.changes, self._pages, grow=self._pages, spacing=2))
        self._content = splitter("review", {card("Runs", self.runs, grow=self.runs): 250, right: 1020}, grow=right)
        advice = "Train a model, and its held-out scores and mistakes appear here."
        go = button("Go to Train", shell.actions["show_train"].trigger, role="primary")
        self.addWidget(EmptyView("clipboard-check-outline", "No runs yet", advice, go))
        self.addWidget(self._content)
        self.runs.chosen.connect(self._show_run)
        self.tabs.currentChanged.connect(self._show_detail)
        shell.document.runs_changed.connect(self._load_runs)

    def handlers(self) -> Handlers:
        if not self._runs:
            return {}
        return {
            "use_model": self._use_run,
            "export_model": lambda: self._model_jobs.export(self._run),
            "export_report": self._export_report,
            "explain": self._explain,
            "previous": lambda: self.runs.move_by(-1),
            "next": lambda: self.runs.move_by(1),
        }

    def showEvent(self, _: QShowEvent) -> None:
        self._load_runs()

    @property
    def _run(self) -> Run:
        return self._runs[self.runs.current or ""]

    def _load_runs(self) -> None:
        if not self.isVisible():
            return
        known, self._runs = self._runs, {run.id: run for run in reversed(self._project.runs.all())}
        self._in_use = {run.id for run in self._runs.values() if run == self._project.runs.in_use(run.sport)}
        self.runs.set_keys(list(self._runs))
        if self._runs.keys() != known.keys():
            self.setCurrentWidget(self._content)
            self.runs.choose(self.runs.keys[0])
            self.handlers_changed.emit()
        elif self._report:
            self.changes.check(self._run)
        self._use.setEnabled(self.runs.current not in self._in_use)

    def _describe(self, key: str) -> RowText:
        run, used = self._runs[key], key in self._in_use
        marks = [mark for mark, applies in (("Simulated", run.simulated), ("In use", used)) if applies]
        when = datetime.fromisoformat(run.created).astimezone().strftime("%d %b" if marks else "%d %b %H:%M")
        detail = " · ".join([*marks, when])
        score = "" if run.balanced_accuracy is None else f"{run.balanced_accuracy:.2f}"
        return RowText(run.id, detail, "star" if used else "chart-line", "accent" if used else "muted", score, "text")

    def _show_run(self) -> None:
        run = self._run
        self._title.setText(run.id)
        self._use.setEnabled(run.id not in self._in_use)
        try:
            if run.balanced_accuracy is None:
                raise SidelineError("It came from a file, so nothing in this project was held out from it")
            self._report = Report.load(self._project.runs.folder(run.id))
        except SidelineError as error:
            self._report = None
            self._settings.setText("")
            self._no_scores.advice.setText(f"{error}.")
            self._pages.setCurrentWidget(self._no_scores)
            self.changes.clear()
            return
        self.changes.check(run)
        self._settings.setText("  ·  ".join(f"{name}: {value}" for name, value in settings_of(self._report)))
        self._show_detail()
        self._pages.setCurrentWidget(self.tabs)

    def _show_detail(self) -> None:
        if self._report:
            self._details[self.tabs.tabText(self.tabs.currentIndex())].show_run(self._run, self._report)

    def _explain(self) -> None:
        if self.scores.isVisible():
            self.scores.explain()
        elif self.why.isVisible():
            self.why.explain_chosen()
        else:
            self._shell.say("Choose an example under Scores or Why first.")

    def _use_run(self) -> None:
        use_run(self._shell.editor, self._run)

    def _export_report(self) -> None:
        self._shell.export("report", ExportOptions(run=self._run.id), f"{self._run.id}.html")
