"""One run's held-out scores, and the examples behind each number."""

from PySide6.QtWidgets import QWidget

from app.review.subjects import Subjects, subjects_of
from app.workspace import Shell
from models.catalogue import CLASS_NAMES
from models.report import Report
from pipeline.store.runs import Run
from widgets.confusion_matrix import ConfusionMatrix
from widgets.parts import button, card, column, label, row
from widgets.row_list import RowList, RowText
from widgets.text_table import TextTable


class ScoresPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._probabilities: dict[str, float] = {}
        self._cell_title = ""
        self._figures = {
            name: (label(role="figure"), label(role="muted")) for name in ("Balanced accuracy", "Accuracy", "Held out")
        }
        self.caution = label(role="warning", wrap=True)
        self._classes, self.matrix = TextTable("Scores by class"), ConfusionMatrix()
        self._notes = label(role="muted", wrap=True)
        self._cell = label(role="heading")
        self.items = RowList("Examples in the cell", self._describe, "No example is in this cell.")
        self.open = button("Open", self._open, "open-in-app")
        self.items.activated.connect(self._open)
        self.matrix.cell_chosen.connect(self._show_cell)
        figures = row(*(card(name, column(*labels, spacing=0)) for name, labels in self._figures.items()))
        matrix = card("Confusion matrix: choose a cell to see its examples", self.matrix, grow=self.matrix)
        lower = row(matrix, card("", row(self._cell, None, self.open), self.items, grow=self.items))
        lower.setStretch(0, 1)
        lower.setStretch(1, 1)
        self.setLayout(column(figures, self.caution, card("", self._classes, self._notes), lower, grow=lower))

    def show_run(self, run: Run, report: Report) -> None:
        self._report, self._names, scores = report, CLASS_NAMES[run.sport], report.scores
        self._subjects: Subjects = subjects_of(run.sport, self._shell)
        balanced, plain = scores.balanced_accuracy, scores.accuracy
        texts = (
            (f"{balanced.value:.2f}", f"95 % interval {balanced.low:.2f}–{balanced.high:.2f}\nA coin gets 0.50"),
            (
                f"{plain.value:.2f}",
                f"95 % interval {plain.low:.2f}–{plain.high:.2f}\nThe commoner class gets {plain.baseline:.2f}",
            ),
            (f"{scores.count:,}", f"examples from {scores.groups} {report.group_name}\nthat training never saw"),
        )
        for (figure, detail), (value, about) in zip(self._figures.values(), texts, strict=True):
            figure.setText(value)
            detail.setText(about)
        simulated = "Simulated data: these scores show only that the code works." * run.simulated
        self.caution.setText(simulated or scores.caution(report.group_name) or "")
        self._notes.setText(" ".join(report.notes))
        for note in (self.caution, self._notes):
            note.setVisible(bool(note.text()))
        rows = [
            (
                name.capitalize(),
                of.count,
                of.precision,
                of.recall,
                of.f1,
                f"{of.precision.baseline:.2f} / 0.50 / {of.f1.baseline:.2f}",
            )
            for name, of in zip(self._names, scores.classes, strict=True)
        ]
        self._classes.show_rows(("Class", "Count", "Precision", "Recall", "F1", "A coin gets"), rows[::-1])
        self.matrix.show_counts(scores.confusion, self._names)
        self.matrix.cells[max((1, 0), (0, 1), key=lambda cell: scores.confusion[cell[0]][cell[1]])].click()

    def _show_cell(self, actual: int, called: int) -> None:
        report = self._report
        found = {
            report.ids[n]: p for n, p in report.held_out.items() if report.labels[n] == actual and (p >= 0.5) == called
        }
        self._probabilities = found
        self._cell_title = f"Really {self._names[actual]}, predicted {self._names[called]}"
        self._cell.setText(f"{self._cell_title}: surest first")
        self.items.set_keys(sorted(found, key=lambda id_: -abs(found[id_] - 0.5)))
        self.items.scrollToTop()
        self.open.setEnabled(bool(found))

    def _describe(self, key: str) -> RowText:
        probability = self._probabilities[key]
        verdict = f"{self._names[probability >= 0.5]} {max(probability, 1 - probability):.0%}"
        return self._subjects.describe(key, verdict)

    def _open(self) -> None:
        if keys := self.items.keys:
            at = self.items.row_of(self.items.current) or 0
            self._subjects.open(keys[at:] + keys[:at], self._cell_title)
