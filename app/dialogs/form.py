"""A dialog of labelled fields."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from widgets.parts import column, label


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, advice: str = "", accept: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(460)
        self.form = QFormLayout()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.buttons()[0].setIcon(QIcon())
        self.accept_button = self.buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
        self.accept_button.setDefault(True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        advices = [label(advice, "muted", wrap=True)] if advice else []
        self.setLayout(column(*advices, self.form, self.buttons, spacing=14, margin=16))

    def add(self, name: str, field: QWidget) -> None:
        self.form.addRow(label(name), field)
