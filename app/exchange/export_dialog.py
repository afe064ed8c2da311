"""This dialog chooses an export for another tool, and whichever options that export obeys."""

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from app.dialogs.form import FormDialog
from app.operations.export_options import ExportOptions
from app.operations.exports import EXPORTS, Export
from pipeline.catch.attempts import Outcome
from pipeline.exchange import DEFAULT_TEMPLATE
from pipeline.exchange.paper_names import check_template
from pipeline.reports.catch_rates import athlete_names
from pipeline.store.project import Project
from widgets.parts import combo

_TEMPLATE_SETTING = "name template"


def template_field(project: Project) -> QLineEdit:
    return QLineEdit(project.settings.get(_TEMPLATE_SETTING, DEFAULT_TEMPLATE))


def keep_template(project: Project, field: QLineEdit) -> str:
    check_template(field.text())
    project.settings.set(_TEMPLATE_SETTING, field.text())
    return field.text()


class ExportDialog(FormDialog):
    """The dialog shows a field for each option of the chosen format."""

    def __init__(self, parent: QWidget, project: Project) -> None:
        advice = "Sportscode, the paper's set and TFRecord are written as a folder of files."
        super().__init__(parent, "Export for another tool", advice, "Export…")
        self.setMinimumWidth(560)
        self._project = project
        formats: dict[str, object] = {each.title: each.name for each in EXPORTS.values() if not each.has_own_command}
        self.format = combo("Format", formats, self._show_options)
        self.add("Format", self.format)
        athletes = sorted(set(athlete_names(project.attempts.by_id.values()).values()), key=str.casefold)
        days = sorted({recording.session for recording in project.recordings.by_id.values()}, reverse=True)
        self.choices = {
            "athlete": self._add_choice("Athlete", "Everyone", {name: name for name in athletes}),
            "session": self._add_choice("Session", "Every day", {day: day for day in days}),
            "outcome": self._add_choice("Outcome", "Any", {outcome.label: outcome.value for outcome in Outcome}),
            "match": self._add_choice("Match", "All", {m.name: m.name for m in project.matches.by_id.values()}),
            "run": self._add_choice("Run", "As the lists show", {run.title: run.id for run in project.runs.all()}),
        }
        self._template = template_field(project)
        self.add("File names", self._template)
        self._show_options()

    def _add_choice(self, name: str, for_all: str, values: dict[str, str]) -> QComboBox:
        box = combo(name, {for_all: None})
        for text, value in values.items():  # one by one, since an athlete's name could be the first entry's text
            box.addItem(text, value)
        self.add(name, box)
        return box

    @property
    def chosen(self) -> Export:
        return EXPORTS[self.format.currentData()]

    def _show_options(self) -> None:
        for option, box in self.choices.items():
            self.form.setRowVisible(box, option in self.chosen.obeys and box.count() > 1)
        self.form.setRowVisible(self._template, "template" in self.chosen.obeys)
        self.adjustSize()

    def options(self) -> ExportOptions:
        values = {option: box.currentData() for option, box in self.choices.items() if option in self.chosen.obeys}
        if "template" in self.chosen.obeys:
            values["template"] = keep_template(self._project, self._template)
        return ExportOptions.named(values)
