"""A run in detail: by athlete or team, by round, by threshold, and beside the other runs."""

from contextlib import suppress

from PySide6.QtWidgets import QWidget

from app.review.subjects import subjects_of
from app.review.table_card import TableCard
from app.workspace import Shell
from models import findings
from models.catalogue import CLASS_NAMES
from models.report import Report
from pipeline.errors import SidelineError
from pipeline.store.runs import Run
from widgets.parts import card, clear, column, label, row, scrolling
from widgets.plot import LinePlot


class RunPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._project = shell, shell.document.project
        self._parts = column()
        self.setLayout(column(scrolling(column(self._parts, None))))

    def show_run(self, run: Run, report: Report) -> None:
        clear(self._parts)
        for table in self._tables(run, report):
            self._parts.addWidget(shown := TableCard(subjects_of(run, report, self._shell).open))
            shown.show_table(table)

    def _tables(self, run: Run, report: Report) -> list[findings.Table]:
        raise NotImplementedError


class BreakdownPage(RunPage):
    def _tables(self, run: Run, report: Report) -> list[findings.Table]:
        return findings.facet_tables(self._project, run, report)


class RoundsPage(RunPage):
    def _tables(self, run: Run, report: Report) -> list[findings.Table]:
        return [findings.rounds_table(run, report)]


class SideBySidePage(RunPage):
    def _tables(self, run: Run, report: Report) -> list[findings.Table]:
        runs = []
        for other in reversed(self._project.runs.all()):
            with suppress(SidelineError):
                if (other.sport, other.simulated) == (run.sport, run.simulated):
                    runs.append((other, Report.load(self._project.runs.folder(other.id))))
        return [findings.runs_table(runs, report)]


class CalibrationPage(QWidget):
    def __init__(self, _: Shell) -> None:
        super().__init__()
        self._plots, self._note = row(), label(role="muted", wrap=True)
        self.setLayout(column(self._plots, self._note, grow=self._plots))

    def show_run(self, run: Run, report: Report) -> None:
        clear(self._plots)
        name = CLASS_NAMES[run.sport][1]
        given, observed = findings.calibration_curve(report)
        calibration = LinePlot(
            f"Probability given to {name}", f"Share that is {name}", {"Perfect": "muted", run.model: "accent"}, (0, 1)
        )
        calibration.show_line("Perfect", (0, 1), (0, 1))
        calibration.show_line(run.model, given, observed)
        thresholds, curves = findings.threshold_curves(run, report)
        by_threshold = LinePlot(
            "Threshold", "Score", dict(zip(curves, ("positive", "negative", "accent"), strict=True)), (0, 1)
        )
        for line, values in curves.items():
            by_threshold.show_line(line, thresholds, values)
        for title, plot in (("Calibration", calibration), ("What another threshold would give", by_threshold)):
            self._plots.addWidget(card(title, plot, grow=plot))
        self._note.setText(
            f"Both are on held-out examples. The model says {name} from {report.threshold:.2f}, which was set "
            "without them; a threshold picked from this plot would flatter the score."
        )
