"""One run's held-out scores, and the examples behind each number."""

from PySide6.QtWidgets import QWidget

from app.review.subjects import Subjects, subjects_of
from app.workspace import Shell
from models import findings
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
        self._rows: dict[str, int] = {}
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
        self._why = button("Why", self.explain, "lightbulb-outline")
        self.items.activated.connect(self._open)
        self.matrix.cell_chosen.connect(self._show_cell)
        figures = row(*(card(name, column(*labels, None, spacing=0)) for name, labels in self._figures.items()))
        self._matrix_title = label(role="heading")
        matrix = card("", self._matrix_title, self.matrix, grow=self.matrix)
        lower = row(matrix, card("", row(self._cell, None, self._why, self.open), self.items, grow=self.items))
        lower.setStretch(0, 1)
        lower.setStretch(1, 1)
        self.setLayout(column(figures, self.caution, card("", self._classes, self._notes), lower, grow=lower))

    def show_run(self, run: Run, report: Report) -> None:
        self._report, self._names, scores = report, CLASS_NAMES[run.sport], report.scores
        self._run = run
        self._subjects: Subjects = subjects_of(run, report, self._shell)
        balanced, plain = scores.balanced_accuracy, scores.accuracy
        under = findings.protocol_text(report) or "that training never saw"
        beside = "\n".join(filter(None, (findings.rounds_text(report), findings.baseline_text(report))))
        texts = (
            (
                f"{balanced.value:.2f}",
                f"95 % interval {balanced.low:.2f}–{balanced.high:.2f}\n{beside}",
            ),
            (
                f"{plain.value:.2f}",
                f"95 % interval {plain.low:.2f}–{plain.high:.2f}\nThe commoner class gets {plain.baseline:.2f}",
            ),
            (
                f"{scores.count:,}",
                f"examples from {scores.groups} {report.group_name}\n{under}",
            ),
        )
        for (figure, detail), (value, about) in zip(self._figures.values(), texts, strict=True):
            figure.setText(value)
            detail.setText(about)
        self.caution.setText(findings.caution(run, report))
        self._notes.setText(" ".join(note for note in report.notes if note not in self.caution.text()))
        for note in (self.caution, self._notes):
            note.setVisible(bool(note.text()))
        table = findings.class_table(run, report)
        self._classes.show_rows(table.header, table.rows)
        self._matrix_title.setText(f"It says {self._names[1]} from {report.threshold:.0%}. Choose a cell for examples")
        self.matrix.show_counts(scores.confusion, self._names)
        actual = int(scores.confusion[1][0] >= scores.confusion[0][1])
        self.matrix.cells[actual, 1 - actual if scores.confusion[actual][1 - actual] else actual].click()

    def _show_cell(self, actual: int, called: int) -> None:
        report = self._report
        found = {report.ids[n]: n for n, call in report.called.items() if report.labels[n] == actual and call == called}
        self._rows = found
        self._cell_title = f"Really {self._names[actual]}, predicted {self._names[called]}"
        self._cell.setText(self._cell_title)
        self.items.set_keys(sorted(found, key=lambda id_: -abs(report.held_out[found[id_]] - report.threshold)))
        self.items.scrollToTop()
        for each in (self.open, self._why):
            each.setEnabled(bool(found))

    def _describe(self, key: str) -> RowText:
        return self._subjects.describe(key, findings.verdict(self._run, self._report, self._rows[key]))

    def explain(self) -> None:
        if self.items.keys:
            self._subjects.explain(self._run, self.items.current or self.items.keys[0])

    def _open(self) -> None:
        if keys := self.items.keys:
            at = self.items.row_of(self.items.current) or 0
            self._subjects.open(keys[at:] + keys[:at], self._cell_title)
