"""The preview of an import, where the user says what its columns and values mean."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from app.dialogs.form import FormDialog
from pipeline.catch.attempts import Outcome
from pipeline.exchange.label_studio import DEFAULT_RATE
from pipeline.exchange.reading import MAPPABLE, Preview, Translation
from pipeline.texts import counted, first_few
from widgets.fields import number_field
from widgets.parts import combo, label
from widgets.text_table import TextTable

_MOST_WORDS = 12
_PROBLEMS_SHOWN = 3
_ACROSS = 4
_TITLES = {name: name.replace("_", " ").capitalize() for name in MAPPABLE} | {"time_s": "Time (s)"}


class PreviewDialog(FormDialog):
    def __init__(self, parent: QWidget, title: str, preview: Preview, how: Translation, recordings: list[str]) -> None:
        more = ", and the rows whose outcomes you explain below" * bool(preview.plan.unknown_outcomes)
        super().__init__(
            parent, f"Import {title}", f"{preview.format}: {preview.plan}{more}. It can be undone.", "Import"
        )
        self.setMinimumWidth(860)
        self._how, self._theirs = how, preview.columns
        if replaced := preview.plan.replaced:
            self.form.addRow(label(f"It replaces {counted(replaced, 'outcome')} that the project has.", "warning"))
        shown = [name for name in MAPPABLE[:-1] if any(row[name] for row in preview.sample)]
        self.table = TextTable("The first rows")
        self.table.show_rows(
            [_TITLES[name] for name in shown], [[row[name][:28] for name in shown] for row in preview.sample]
        )
        self.table.setVisible(bool(shown))
        self.form.addRow(self.table)
        given = {name: name for name in preview.columns if name not in how.columns} | {
            o: t for t, o in how.columns.items()
        }
        offered: dict[str, object] = {"–": "", **{name: name for name in preview.columns}}
        self.columns = self._grid(
            "Which column holds", {ours: (offered, given.get(ours, "")) for ours in MAPPABLE}, _TITLES
        )
        meanings: dict[str, object] = {
            "Skip these rows": None,
            **{o.label: o.value for o in Outcome},
            "Not labelled": "",
        }
        words = list(dict.fromkeys([*how.values, *preview.plan.unknown_outcomes]))[:_MOST_WORDS]
        self.outcomes = self._grid(
            "What these outcomes mean", {word: (meanings, how.values.get(word)) for word in words}, {}
        )
        self.recording = combo("Recording", {"As the file says": "", **{name: name for name in recordings[:2000]}})
        self.recording.setCurrentIndex(max(self.recording.findData(how.recording), 0))
        self.add("Recording", self.recording)
        self._rate = number_field("Frame rate", how.rate or 0, 0, 1000, "fps", 3)
        self._rate.setSpecialValueText(f"As the file says, else {DEFAULT_RATE:g} fps")
        if preview.format == "Label Studio":
            self.add("Its frame rate", self._rate)
        problems = [problem for problem in preview.plan.problems if "map it to one" not in problem]
        if problems:
            self.form.addRow(label(first_few(problems, _PROBLEMS_SHOWN), "warning", wrap=True))
        for box in (*self.columns.values(), self.recording):
            box.currentIndexChanged.connect(self._name_button)
        self._rate.valueChanged.connect(self._name_button)

    def _name_button(self) -> None:
        self.accept_button.setText("Import" if self.is_final else "Preview again")

    @property
    def is_final(self) -> bool:
        """Other columns give other rows, which the user should see first."""
        return replace(self.translation, values=self._how.values) == self._how

    def _grid(
        self, title: str, choices: dict[str, tuple[dict[str, object], object]], titles: dict[str, str]
    ) -> dict[str, QComboBox]:
        grid, boxes = QGridLayout(), {}
        for position, (name, (items, chosen)) in enumerate(choices.items()):
            boxes[name] = box = combo(name, items)
            box.setCurrentIndex(max(box.findData(chosen), 0))
            line, across = divmod(position, _ACROSS)
            grid.addWidget(label(titles.get(name, name)[:24], "muted"), line, 2 * across)
            grid.addWidget(box, line, 2 * across + 1)
            grid.setColumnStretch(2 * across + 1, 1)
        if choices:
            self.form.addRow(label(title, "heading"))
            self.form.addRow(grid)
        return boxes

    @property
    def translation(self) -> Translation:
        chosen = {box.currentData(): ours for ours, box in self.columns.items() if box.currentData()}
        unused = {name: "" for name in self._theirs if name in MAPPABLE and name not in chosen}
        columns = unused | {theirs: ours for theirs, ours in chosen.items() if theirs != ours}
        values = {word: box.currentData() for word, box in self.outcomes.items() if box.currentData() is not None}
        return replace(
            self._how,
            values=values,
            columns=columns,
            recording=self.recording.currentData(),
            rate=self._rate.value() or None,
        )
