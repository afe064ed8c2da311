"""The Calibration page shows whether a run's chances come true, and what other thresholds would give."""

from PySide6.QtWidgets import QWidget

from app.review.subjects import subjects_of
from app.review.table_card import TableCard
from app.workspace import Shell
from models import findings
from models.calibration import CalibrationBin, calibration_bins, threshold_curves
from models.report import Report
from pipeline.store.runs import Run
from pipeline.tasks import TASKS
from widgets.parts import card, clear, column, label, row, scrolling
from widgets.plot import LinePlot
from widgets.theme import Tone

_PLOT_HEIGHT = 290
_TONES: tuple[Tone, ...] = ("positive", "negative", "accent")


class CalibrationPage(QWidget):
    """The page shows the calibration curve with its band and counts, beside the scores at other thresholds."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._plots, self._table = row(), column()
        self.note = label(role="muted", wrap=True)
        self.setLayout(column(scrolling(column(self._plots, self.note, self._table, None))))

    def show_run(self, run: Run, report: Report) -> None:
        clear(self._plots)
        clear(self._table)
        classes, bins = TASKS[run.sport].classes, calibration_bins(report)
        self.calibration, self.by_threshold = _calibration_plot(classes[1], bins), _threshold_plot(classes, report)
        titles = {"Do its chances come true?": self.calibration, "What another threshold would give": self.by_threshold}
        for title, plot in titles.items():
            plot.setFixedHeight(_PLOT_HEIGHT)
            self._plots.addWidget(card(title, plot, grow=plot))
        self.note.setText(f"{findings.chances_text(report)}\n{findings.other_thresholds_text(run, report)}")
        self.bins = TableCard(subjects_of(run, self._shell).open)
        self.bins.show_table(findings.calibration_table(run, bins))
        self._table.addWidget(self.bins)


def _calibration_plot(name: str, bins: list[CalibrationBin]) -> LinePlot:
    plot = LinePlot(
        f"Chance given to {name}", f"Share that is {name}", {"Perfect": "muted", "Held out": "accent"}, (0, 1)
    )
    chances = [each.chance for each in bins]
    plot.show_line("Perfect", (0, 1), (0, 1))
    plot.show_line("Held out", chances, [each.observed.value for each in bins])
    plot.show_band("Held out", chances, [each.observed.low for each in bins], [each.observed.high for each in bins])
    return plot


def _threshold_plot(classes: tuple[str, str], report: Report) -> LinePlot:
    curves = threshold_curves(report)
    lines = curves.by_name(classes)
    plot = LinePlot("Threshold moved by", "Score", dict(zip(lines, _TONES, strict=True)), (0, 1))
    for name, values in lines.items():
        plot.show_line(name, curves.shifts.tolist(), values)
    plot.mark_x(0, f"as scored: {report.scores.balanced_accuracy.bare}")
    return plot
