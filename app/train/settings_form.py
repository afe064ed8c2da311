"""The settings form is made from a model's options."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox, QWidget

from models.options import Option, Value
from widgets.parts import combo, label


class SettingsForm(QWidget):
    """The form offers a field for each of a model's settings."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.fields: dict[str, QSpinBox | QComboBox] = {}

    def offer(self, options: Sequence[Option]) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self.fields = {option.name: self._field(option) for option in options}
        for option in options:
            self.fields[option.name].setToolTip(option.help)
            self._form.addRow(label(option.label, "muted"), self.fields[option.name])

    def _field(self, option: Option) -> QSpinBox | QComboBox:
        if isinstance(option.choices, range):
            number = QSpinBox(minimum=option.choices[0], maximum=option.choices[-1])
            number.setAccessibleName(option.label)
            number.setValue(int(option.default))
            return number
        choice = combo(option.label, {str(value): value for value in option.choices})
        choice.setCurrentIndex(option.choices.index(option.default))
        choice.currentIndexChanged.connect(lambda _: self.changed.emit())
        return choice

    @property
    def settings(self) -> dict[str, Value]:
        return {n: f.value() if isinstance(f, QSpinBox) else f.currentData() for n, f in self.fields.items()}
