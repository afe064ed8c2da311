"""The form for a rig's set-up is made from its settings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import Field, fields
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QTabWidget, QWidget

from app.dialogs.files import file_to_open, file_to_save
from app.dialogs.form import FormDialog
from pipeline.errors import SidelineError, describe
from pipeline.rig.machine import port_names
from pipeline.rig.microphone import microphone_names
from pipeline.rig.setup import SECTIONS, RigSetup, load_setup, save_setup, setup_from
from widgets.fields import number_field
from widgets.parts import FieldLabel, button, combo, editable_combo, label, row

_FILES = "Rig files (*.toml)"


def _camera_names() -> list[str]:
    from pipeline.rig.camera import camera_names

    return camera_names()


_FOUND: dict[tuple[str, str], Callable[[], list[str]]] = {
    ("camera", "source"): _camera_names,
    ("microphone", "source"): microphone_names,
    ("machine", "port"): port_names,
    ("trigger", "port"): port_names,
}


class RigDialog(FormDialog):
    """The dialog has a tab for each section of the rig file, and a field for each setting."""

    def __init__(self, parent: QWidget, setup: RigSetup) -> None:
        super().__init__(parent, "Rig set-up", "Devices are found by name, so a replug never swaps them.", "Connect")
        self.setMinimumWidth(620)
        self.fields: dict[tuple[str, str], QWidget] = {}
        tabs = QTabWidget()
        for section, kind in SECTIONS.items():
            form = QFormLayout(page := QWidget())
            for setting in fields(kind):
                self.fields[section, setting.name] = field = _field(section, setting)
                form.addRow(FieldLabel(setting.metadata["label"], field), field)
            if isinstance(choice := self.fields.get((section, "kind")), QComboBox):
                choice.currentTextChanged.connect(partial(self._show_rows, section, form))
                self._show_rows(section, form, choice.currentText())
            tabs.addTab(page, section.capitalize())
        self.problem = label(role="warning", wrap=True)
        files = button("Load a rig file…", self._load), button("Save a copy…", self._save_copy)
        for each in files:
            each.setAutoDefault(False)
        self.form.addRow(tabs)
        self.form.addRow(row(*files, None))
        self.form.addRow(self.problem)
        self._show(setup)

    def _show_rows(self, section: str, form: QFormLayout, kind: str) -> None:
        for number, setting in enumerate(fields(SECTIONS[section])):
            form.setRowVisible(number, kind in (setting.metadata["only"] or [kind]))

    def _show(self, setup: RigSetup) -> None:
        for (section, name), field in self.fields.items():
            value = getattr(getattr(setup, section), name)
            if isinstance(field, QComboBox):
                field.setCurrentText(field.itemText(0) if section == "camera" and not value else value)
            else:
                field.setProperty(_value_name(field), value)

    def setup(self) -> RigSetup:
        values: dict[str, dict[str, Any]] = {section: {} for section in SECTIONS}
        for (section, name), field in self.fields.items():
            value = field.property(_value_name(field))
            whole = isinstance(field, QDoubleSpinBox) and not field.decimals()
            values[section][name] = round(value) if whole else value
        return setup_from(values)

    @contextmanager
    def _showing_problems(self) -> Iterator[None]:
        self.problem.clear()
        try:
            yield
        except (SidelineError, OSError) as error:
            self.problem.setText(f"{describe(error)}.")

    def accept(self) -> None:
        with self._showing_problems():
            self.setup()
            super().accept()

    def _load(self) -> None:
        if path := file_to_open(self, "Load a rig file", _FILES):
            with self._showing_problems():
                self._show(load_setup(path))

    def _save_copy(self) -> None:
        with self._showing_problems():
            setup = self.setup()
            if path := file_to_save(self, "Save the rig file", "rig.toml", _FILES):
                save_setup(path, setup)


def _value_name(field: QWidget) -> str:
    return str(field.metaObject().userProperty().name())


def _field(section: str, setting: Field) -> QWidget:
    name, limits, unit = (setting.metadata[key] for key in ("label", "limits", "unit"))
    if find := _FOUND.get((section, setting.name)):
        choice = editable_combo(name)
        with suppress(SidelineError):  # without PortAudio there are no microphones to offer
            choice.addItems(find())
        if not choice.count() and (typed := choice.lineEdit()):
            typed.setPlaceholderText("None is plugged in")
        return choice
    if isinstance(setting.default, bool):
        return QCheckBox()
    if isinstance(setting.default, str):
        return combo(name, {text: text for text in limits}) if limits else QLineEdit()
    least, most = limits
    if isinstance(setting.default, int):
        return number_field(name, 0, least, most, unit, decimals=0)
    return number_field(name, 0, least, most, unit, decimals=3 if unit == "s" else 2)
