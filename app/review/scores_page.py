"""The Scores page shows one run's held-out scores, and the examples behind each number."""

from PySide6.QtWidgets import QWidget

from app.review.subjects import Subjects, subjects_of
from app.workspace import Shell
from models import findings
from models.report import Report
from models.scores import Estimate
from pipeline.store.runs import Prediction, Run
from pipeline.tasks import TASKS
from widgets.confusion_matrix import ConfusionMatrix
from widgets.parts import button, card, column, label, row
from widgets.row_list import RowList, RowText
from widgets.text_table import TextTable

_FIGURES = ("Balanced accuracy", "Accuracy", "AUC", "Brier score", "Held out")


def _first_cell(confusion: list[list[int]]) -> tuple[int, int]:
    """Return the label and call of the commoner mistake or, if there is no mistake, of the right calls of label 1."""
    missed, false_alarms = confusion[1][0], confusion[0][1]
    if false_alarms > missed:
        return 0, 1
    return (1, 0) if missed else (1, 1)


class ScoresPage(QWidget):
    """The page shows the headline scores, the scores by class, and the confusion matrix with each cell's examples."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._rows: dict[str, int] = {}
        self._cell_title = ""
        self.figures = {name: (label(role="figure"), label(role="muted", wrap=True)) for name in _FIGURES}
        self.caution = label(role="warning", wrap=True)
        self._classes, self.matrix = TextTable("Scores by class"), ConfusionMatrix()
        self._notes = label(role="muted", wrap=True)
        self._cell = label(role="heading")
        self.items = RowList("Examples in the cell", self._describe, "No example is in this cell.")
        self.open = button("Open", self._open, "open-in-app")
        self._why = button("Why", self.explain, "lightbulb-outline")
        self.items.activated.connect(self._open)
        self.matrix.cell_chosen.connect(self._show_cell)
        figures = row(*(card(name, column(*labels, None, spacing=0)) for name, labels in self.figures.items()))
        self._matrix_title = label(role="heading", wrap=True)
        self.matrix.setToolTip("Choose a cell to list its examples")
        matrix = card("", self._matrix_title, self.matrix, grow=self.matrix)
        lower = row(matrix, card("", row(self._cell, None, self._why, self.open), self.items, grow=self.items))
        lower.setStretch(0, 1)
        lower.setStretch(1, 1)
        self.setLayout(column(figures, self.caution, card("", self._classes, self._notes), lower, grow=lower))

    def show_run(self, run: Run, report: Report) -> None:
        self._report, self._names, scores = report, TASKS[run.sport].classes, report.scores
        self._run = run
        self._subjects: Subjects = subjects_of(run, self._shell)
        auc, brier = report.chance_scores.auc, report.chance_scores.brier
        beside_headline = "\n".join(filter(None, (findings.rounds_text(report), findings.baseline_text(report))))
        self._show_score("Balanced accuracy", scores.balanced_accuracy, beside_headline)
        self._show_score("Accuracy", scores.accuracy, f"The commoner class gets {scores.accuracy.baseline:.2f}")
        self._show_score("AUC", auc, f"A coin gets {auc.baseline:.2f}")
        self._show_score("Brier score", brier, f"Lower is better\nThe usual chance gets {brier.baseline:.2f}")
        under = findings.protocol_text(report).replace(", ", "\n") or "that training never saw"
        self._show_figure("Held out", f"{scores.count:,}", f"from {scores.groups} {report.group_name}\n{under}")
        self.caution.setText(findings.caution(run, report))
        self._notes.setText(" ".join(findings.remarks(run, report)))
        for note in (self.caution, self._notes):
            note.setVisible(bool(note.text()))
        table = findings.class_table(run, report)
        self._classes.show_rows(table.header, table.rows)
        self._matrix_title.setText(findings.threshold_text(run, report))
        self.matrix.show_counts(scores.confusion, self._names)
        self.matrix.cells[_first_cell(scores.confusion)].click()

    def _show_score(self, name: str, score: Estimate, beside: str) -> None:
        self._show_figure(name, score.bare, f"95 % interval {score.low:.2f}–{score.high:.2f}\n{beside}")

    def _show_figure(self, name: str, value: str, about: str) -> None:
        figure, detail = self.figures[name]
        figure.setText(value)
        detail.setText(about)

    def _show_cell(self, actual: int, called: int) -> None:
        report = self._report
        found = {report.ids[n]: n for n, call in report.called.items() if report.labels[n] == actual and call == called}
        self._rows = found
        self._cell_title = f"Really {self._names[actual]}, predicted {self._names[called]}"
        self._cell.setText(self._cell_title)
        self.items.set_keys(
            sorted(found, key=lambda id_: -abs(report.held_out[found[id_]] - report.thresholds[found[id_]]))
        )
        self.items.scrollToTop()
        for each in (self.open, self._why):
            each.setEnabled(bool(found))

    def _prediction(self, key: str) -> Prediction:
        return self._report.prediction(self._rows[key], self._run.id)

    def _describe(self, key: str) -> RowText:
        return self._subjects.describe(self._prediction(key))

    def explain(self) -> None:
        if self.items.keys:
            self._subjects.explain(self._prediction(self.items.current or self.items.keys[0]))

    def _open(self) -> None:
        if keys := self.items.keys:
            at = self.items.row_of(self.items.current) or 0
            self._subjects.open(keys[at:] + keys[:at], self._cell_title)
