"""This dialog previews an import of labels, and asks what its columns and words mean."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from app.dialogs.form import FormDialog
from pipeline.catch.attempts import Outcome
from pipeline.exchange.label_studio import DEFAULT_RATE
from pipeline.exchange.reading import MAPPABLE, Format, Preview, Translation
from pipeline.texts import counted, first_few
from widgets.fields import number_field
from widgets.parts import combo, label
from widgets.text_table import TextTable

_MOST_WORDS = 12
_MOST_RECORDINGS = 2000
_PROBLEMS_SHOWN = 3
_CELL_LETTERS = 28
_TITLE_LETTERS = 24
_BOXES_ACROSS = 4
_TITLES = {name: name.replace("_", " ").capitalize() for name in MAPPABLE} | {"time_s": "Time (s)"}
_MEANINGS: dict[str, object] = {
    "Skip these rows": None,
    **{outcome.label: outcome.value for outcome in Outcome},
    "Not labelled": "",
}


class PreviewDialog(FormDialog):
    """The preview's summary follows the user's answers, so it always says what the Import button would do."""

    def __init__(self, parent: QWidget, title: str, preview: Preview, how: Translation, recordings: list[str]) -> None:
        super().__init__(parent, f"Import {title}", accept="Import")
        self.setMinimumWidth(860)
        self._how, self._preview = how, preview
        self.summary = label(wrap=True)
        self.form.addRow(self.summary)
        if replaced := preview.plan.replaced:
            self.form.addRow(label(f"It replaces {counted(replaced, 'outcome')} that the project has.", "warning"))
        self.table = self._add_sample()
        self.columns = self._add_columns()
        asked = preview.plan.unknown_outcomes[:_MOST_WORDS]
        words = dict.fromkeys([*how.values, *(unknown.word for unknown in asked)])
        meanings = {word: (_MEANINGS, how.values.get(word)) for word in words}
        self.outcomes = self._add_grid("What these outcomes mean", meanings, {})
        names: dict[str, object] = {name: name for name in recordings[:_MOST_RECORDINGS]}
        self.recording = combo("Recording", {"As the file says": "", **names})
        self.recording.setCurrentIndex(max(self.recording.findData(how.recording), 0))
        self.add("Recording", self.recording)
        self._rate = number_field("Frame rate", how.rate or 0, 0, 1000, "fps", 3)
        self._rate.setSpecialValueText(f"As the file says, else {DEFAULT_RATE:g} fps")
        if Format.LABEL_STUDIO in preview.formats:
            self.add("Its frame rate", self._rate)
        not_asked = preview.plan.unknown_outcomes[_MOST_WORDS:]
        if problems := preview.plan.faults + [message for unknown in not_asked for message in unknown.messages]:
            self.form.addRow(label(first_few(problems, _PROBLEMS_SHOWN), "warning", wrap=True))
        for box in (*self.columns.values(), *self.outcomes.values(), self.recording):
            box.currentIndexChanged.connect(self._follow_answers)
        self._rate.valueChanged.connect(self._follow_answers)
        self._follow_answers()

    def _add_sample(self) -> TextTable:
        sample = self._preview.sample
        shown = [name for name in MAPPABLE if name != "id" and any(row[name] for row in sample)]
        rows = [[_shortened(name, row[name]) for name in shown] for row in sample]
        table = TextTable("The first rows")
        table.show_rows([_TITLES[name] for name in shown], rows)
        table.setVisible(bool(shown))
        self.form.addRow(table)
        return table

    def _add_columns(self) -> dict[str, QComboBox]:
        theirs, renamed = self._preview.columns, self._how.columns
        source_of = {name: name for name in theirs if name not in renamed}
        source_of |= {ours: their for their, ours in renamed.items()}
        offered: dict[str, object] = {"–": "", **{name: name for name in theirs}}
        choices = {ours: (offered, source_of.get(ours, "")) for ours in MAPPABLE}
        return self._add_grid("Which column holds", choices, _TITLES)

    def _follow_answers(self) -> None:
        self.accept_button.setText("Import" if self.is_final else "Preview again")
        self.summary.setText(self._summary() if self.is_final else "Preview again to see what your answers change.")

    def _summary(self) -> str:
        plan, explained = self._preview.plan, self.translation.values
        answered = [unknown for unknown in plan.unknown_outcomes if unknown.word in explained]
        new = sum(unknown.new for unknown in answered)
        known = sum(len(unknown.lines) for unknown in answered) - new
        skipped = sum(len(unknown.lines) for unknown in plan.unknown_outcomes) - new - known
        effects = [
            (plan.added + new, "adds {}", "attempt"),
            (plan.updated, "updates {}", "attempt"),
            (known, "applies {} to attempts that are here already", "row"),
            (plan.unchanged, "leaves {} unchanged", "attempt"),
            (plan.left_deleted, "leaves {} deleted", "attempt"),
            (skipped, "skips {} until you say below what the outcomes mean", "row"),
        ]
        parts = [words.format(counted(count, noun)) for count, words, noun in effects if count]
        listed = " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1]))) if parts else "changes nothing"
        return f"{self._preview.format}: the import {listed}. It can be undone."

    @property
    def is_final(self) -> bool:
        """Other columns, or a new meaning for a word that had one, give other rows, which the user should see first."""
        chosen = self.translation
        keeps_meanings = all(chosen.values.get(word) == meaning for word, meaning in self._how.values.items())
        return keeps_meanings and replace(chosen, values=self._how.values) == self._how

    def _add_grid(
        self, title: str, choices: Mapping[str, tuple[dict[str, object], object]], titles: dict[str, str]
    ) -> dict[str, QComboBox]:
        grid, boxes = QGridLayout(), {}
        for position, (name, (items, chosen)) in enumerate(choices.items()):
            boxes[name] = box = combo(name, items)
            box.setCurrentIndex(max(box.findData(chosen), 0))
            line, across = divmod(position, _BOXES_ACROSS)
            grid.addWidget(label(titles.get(name, name)[:_TITLE_LETTERS], "muted"), line, 2 * across)
            grid.addWidget(box, line, 2 * across + 1)
            grid.setColumnStretch(2 * across + 1, 1)
        if choices:
            self.form.addRow(label(title, "heading"))
            self.form.addRow(grid)
        return boxes

    @property
    def translation(self) -> Translation:
        chosen = {box.currentData(): ours for ours, box in self.columns.items() if box.currentData()}
        unused = {name: "" for name in self._preview.columns if name in MAPPABLE and name not in chosen}
        columns = unused | {theirs: ours for theirs, ours in chosen.items() if theirs != ours}
        values = {word: box.currentData() for word, box in self.outcomes.items() if box.currentData() is not None}
        return replace(
            self._how,
            values=values,
            columns=columns,
            recording=self.recording.currentData(),
            rate=self._rate.value() or None,
        )


def _shortened(column: str, text: str) -> str:
    """A long path keeps its end, where the file's name is."""
    if len(text) <= _CELL_LETTERS:
        return text
    return f"…{text[-_CELL_LETTERS:]}" if column == "file" else f"{text[:_CELL_LETTERS]}…"
