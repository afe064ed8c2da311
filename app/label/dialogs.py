"""These dialogs show an attempt's history, and edit the project's list of subclasses."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from app.dialogs.form import FormDialog
from app.keymap import SUBCLASS_KEYS
from pipeline.catch.attempts import TEXT_FIELDS, Attempt
from pipeline.errors import SidelineError
from pipeline.store.history import Revision
from pipeline.texts import distinct
from widgets.parts import button, column, row
from widgets.text_table import TextTable


def show_history(parent: QWidget, revisions: Sequence[Revision]) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("History of this attempt")
    dialog.setMinimumWidth(820)
    table = TextTable("History", most_rows=16)
    rows = [(f"{r.at.astimezone():%Y-%m-%d %H:%M}", r.author, r.action, _state(r.attempt)) for r in reversed(revisions)]
    table.show_rows(("When", "Who", "Edit", "Labels afterwards"), rows)
    dialog.setLayout(column(table, row(None, button("Close", dialog.accept)), margin=16))
    dialog.exec()


def _state(attempt: Attempt | None) -> str:
    if attempt is None:
        return "Deleted"
    frame = "" if attempt.key_frame is None else f"frame {attempt.key_frame}"
    texts = [getattr(attempt, name) for name in TEXT_FIELDS]
    flag = "flagged" if attempt.flagged else ""
    return " · ".join(filter(None, (frame, attempt.outcome, *attempt.subclasses, *texts, flag)))


def ask_subclasses(parent: QWidget, names: Sequence[str]) -> list[str] | None:
    advice = f"One a line. The first {SUBCLASS_KEYS} get number keys. Attempts keep any that you remove."
    dialog = FormDialog(parent, "Subclasses", advice, "Save")
    editor = QPlainTextEdit(tabChangesFocus=True)
    editor.setPlainText("\n".join(names))
    dialog.form.addRow(editor)
    editor.setFocus()
    if not dialog.exec():
        return None
    if "+" in editor.toPlainText():
        raise SidelineError("A subclass cannot contain +, which joins subclasses in a label sheet")
    return distinct(editor.toPlainText().splitlines())
