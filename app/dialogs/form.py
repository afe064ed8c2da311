"""Most of the window's questions are asked with a form."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from widgets.parts import FieldLabel, column, label
from widgets.tab_order import step_focus, tab_stops


class FormDialog(QDialog):
    """A form dialog has a line of advice, labelled fields, and a button that says what it does."""

    def __init__(self, parent: QWidget, title: str, advice: str = "", accept: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(460)
        self.form = QFormLayout()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.buttons.buttons()[0].setIcon(QIcon())
        self.accept_button = self.buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        advices = [label(advice, "muted", wrap=True)] if advice else []
        self.setLayout(column(*advices, self.form, self.buttons, spacing=14, margin=16))
        self.accept_button.setDefault(True)  # only now, since it has no effect on a button outside the dialog

    def add(self, name: str, field: QWidget) -> None:
        self.form.addRow(FieldLabel(name, field), field)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        next(tab_stops(self.form), self.accept_button).setFocus(Qt.FocusReason.TabFocusReason)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return step_focus(self, forwards)
