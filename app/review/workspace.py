"""Review gives models, athletes and annotators a page each."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget

from app.actions import Handlers
from app.review.annotators_page import AnnotatorsPage
from app.review.athletes_page import AthletesPage
from app.review.runs_page import RunsPage
from app.review.table_card import TableCard
from app.throw_view import SWITCH_HANDLERS
from app.train.model_jobs import ModelJobs
from app.workspace import Shell, Workspace
from models.catch.comparison import HEADER, saved_comparison
from models.findings import Table
from pipeline.store.runs import FLAGGED
from widgets.parts import column, holder, label, next_tab, scrolling


class ReviewWorkspace(Workspace):
    """Review is the workspace in which models, athletes and annotators are judged."""

    def __init__(self, shell: Shell, model_jobs: ModelJobs) -> None:
        super().__init__(shell)
        self.setContentsMargins(8, 0, 8, 8)
        self.models, self._comparison = RunsPage(shell, model_jobs), TableCard(most_rows=40)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.models, "Models")
        self.athletes, self.annotators = AthletesPage(shell), AnnotatorsPage(shell)
        self.tabs.addTab(self.athletes, "Athletes")
        self.tabs.addTab(self.annotators, "Annotators")
        self._comparison_tab = self.tabs.addTab(scrolling(column(self._comparison, None)), "The paper's comparisons")
        self.flagged = label(role="warning", wrap=True)
        self.flagged.setContentsMargins(8, 8, 8, 0)
        self.addWidget(holder(column(self.flagged, self.tabs, grow=self.tabs, spacing=0)))
        self.models.handlers_changed.connect(self.handlers_changed)
        self.tabs.currentChanged.connect(lambda _: self.handlers_changed.emit())
        self.document.runs_changed.connect(self._show_comparison)

    def handlers(self) -> Handlers:
        page = self.tabs.currentWidget()
        own = page.handlers() if isinstance(page, RunsPage | AthletesPage | AnnotatorsPage) else {}
        return {**own, **SWITCH_HANDLERS, "next_tab": lambda: next_tab(self.tabs)}

    def shut_down(self) -> None:
        self.annotators.shut_down()
        self.models.changes.clear()

    def showEvent(self, _: QShowEvent) -> None:
        flagged = [run.id for run in self.project.runs.all() if run.id in self.project.runs.flagged()]
        self.flagged.setText(f"{', '.join(flagged)}: {FLAGGED}")
        self.flagged.setVisible(bool(flagged))
        self._show_comparison()

    def _show_comparison(self) -> None:
        rows = saved_comparison(self.project.root)
        self.tabs.setTabVisible(self._comparison_tab, bool(rows))
        note = "Choose by the validation column. A coin gets 0.50. The paper's figures are on its own, private data."
        self._comparison.show_table(
            Table("Variants of the paper's networks", HEADER, [tuple(row) for row in rows], note)
        )
