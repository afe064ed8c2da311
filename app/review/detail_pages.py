"""These pages show a run in detail: by athlete or team, by round, and beside the other runs."""

from contextlib import suppress

from PySide6.QtWidgets import QWidget

from app.review.subjects import subjects_of
from app.review.table_card import TableCard
from app.workspace import Shell
from models import findings
from models.report import Report
from pipeline.errors import SidelineError
from pipeline.store.runs import Run
from widgets.parts import clear, column, scrolling


class RunPage(QWidget):
    """A run page shows tables about one run."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._project = shell, shell.document.project
        self._parts = column()
        self.setLayout(column(scrolling(column(self._parts, None))))

    def show_run(self, run: Run, report: Report) -> None:
        clear(self._parts)
        for table in self._tables(run, report):
            self._parts.addWidget(shown := TableCard(subjects_of(run, self._shell).open))
            shown.show_table(table)

    def _tables(self, run: Run, report: Report) -> list[findings.Table]:
        raise NotImplementedError


class BreakdownPage(RunPage):
    """The Breakdown page gives the scores for each athlete, team or other facet."""

    def _tables(self, run: Run, report: Report) -> list[findings.Table]:
        return findings.facet_tables(self._project, run, report)


class RoundsPage(RunPage):
    """The Rounds page gives each round's score and threshold, beside its baselines."""

    def _tables(self, run: Run, report: Report) -> list[findings.Table]:
        return [findings.rounds_table(run, report)]


class SideBySidePage(RunPage):
    """The Side by side page lists all runs of the same sport and kind of data."""

    def _tables(self, run: Run, report: Report) -> list[findings.Table]:
        runs = []
        for other in reversed(self._project.runs.all()):
            with suppress(SidelineError):
                if (other.sport, other.simulated) == (run.sport, run.simulated):
                    runs.append((other, Report.load(self._project.runs.folder(other.id))))
        return [findings.runs_table(runs, report)]
