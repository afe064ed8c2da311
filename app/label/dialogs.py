"""These dialogs show an attempt's history, edit the list of subclasses, and ask how to narrow the suggestions."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QSlider, QWidget

from app.dialogs.form import FormDialog
from app.keymap import SUBCLASS_KEYS
from pipeline.catch.attempts import TEXT_FIELDS, Attempt
from pipeline.errors import SidelineError
from pipeline.store.history import Revision
from pipeline.store.receiver_areas import AreaRevision
from pipeline.texts import counted, distinct
from widgets.parts import button, column, combo, label, row
from widgets.text_table import TextTable

_FIRST_LEAST_PERCENT = 50


def show_history(parent: QWidget, revisions: Sequence[Revision], areas: Sequence[AreaRevision]) -> None:
    """`areas` are those of the attempt's recording."""
    dialog = QDialog(parent)
    dialog.setWindowTitle("History of this attempt")
    dialog.setMinimumWidth(820)
    table = TextTable("History", most_rows=16)
    steps = [(each.at, each.author, each.action, _state(each.attempt)) for each in revisions]
    steps += [(each.at, each.author, f"{'Mark' if each.area else 'Clear'} the receiver's area", "") for each in areas]
    steps.sort(key=lambda step: step[0])
    rows = [(f"{at.astimezone():%Y-%m-%d %H:%M}", *cells) for at, *cells in reversed(steps)]
    table.show_rows(("When", "Who", "Edit", "Labels afterwards"), rows)
    dialog.setLayout(column(table, row(None, button("Close", dialog.accept)), margin=16))
    dialog.exec()


def _state(attempt: Attempt | None) -> str:
    if attempt is None:
        return "Deleted"
    frame = "" if attempt.key_frame is None else f"frame {attempt.key_frame}"
    texts = [getattr(attempt, name) for name in TEXT_FIELDS]
    flag = "flagged" if attempt.flagged else ""
    ball = f"ball marked in frame {attempt.ball.frame}" if attempt.ball else ""
    return " · ".join(filter(None, (frame, attempt.outcome, *attempt.subclasses, attempt.quadrant, *texts, ball, flag)))


def ask_least_strength(parent: QWidget, strengths: Sequence[float], where: str) -> float | None:
    """Return the strength under which suggestions are to be rejected. `where` says which ones these are."""
    advice = "A suggestion's strength says how sure Sideline is that there is a throw. Rejected ones do not return."
    dialog = FormDialog(parent, "Reject weak suggestions", advice, "Reject")
    slider, percent = QSlider(Qt.Orientation.Horizontal), label()
    slider.setMaximum(100)
    slider.setValue(_FIRST_LEAST_PERCENT)
    slider.setAccessibleName("Least strength")
    percent.setMinimumWidth(40)
    dialog.form.addRow("Reject those under", row(slider, percent, grow=slider))
    dialog.form.addRow(effect := label())

    def least() -> float:
        return (slider.value() - 0.5) / 100  # the list rounds, and one that it shows at 50% is not under 50%

    def show_effect() -> None:
        weak = sum(strength < least() for strength in strengths)
        percent.setText(f"{slider.value()}%")
        effect.setText(f"This rejects {weak:,} of {counted(len(strengths), f'{where} suggestion')}.")
        dialog.accept_button.setEnabled(weak > 0)

    slider.valueChanged.connect(show_effect)
    show_effect()
    return least() if dialog.exec() else None


def ask_whether_all(parent: QWidget, recordings: int) -> bool | None:
    """Ask whether an area is for all the selected recordings. None cancels it."""
    advice = "Recordings from a camera that did not move can share an area. Their suggestions are searched again."
    dialog = FormDialog(parent, "The receiver's area", advice, "Mark")
    choices: dict[str, object] = {f"All {recordings:,} selected recordings": True, "This recording alone": False}
    dialog.add("Mark it in", choice := combo("Mark it in", choices))
    return choice.currentData() if dialog.exec() else None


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
