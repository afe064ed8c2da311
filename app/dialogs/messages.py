"""Messages and questions are always shown as plain text."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from pipeline.texts import first_few

_PROBLEMS_SHOWN = 8


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Sideline", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def tell(parent: QWidget | None, text: str, details: str = "", warning: bool = True) -> None:
    """The message takes no keys, so that it can appear in the middle of labelling without eating one."""
    box = _box(parent, QMessageBox.Icon.Warning if warning else QMessageBox.Icon.Information, text)
    box.setDetailedText(details)
    box.setStandardButtons(QMessageBox.StandardButton.Ok)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    box.setModal(False)
    box.show()


def tell_problems(parent: QWidget, summary: str, problems: Sequence[str]) -> None:
    if problems:
        details = "\n".join(problems) if len(problems) > _PROBLEMS_SHOWN else ""
        tell(parent, f"{summary}.\n\n{first_few(problems, _PROBLEMS_SHOWN)}", details)


def confirm(parent: QWidget, text: str, yes: str) -> bool:
    box = _box(parent, QMessageBox.Icon.Question, text)
    accept = box.addButton(yes, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    return box.clickedButton() is accept
