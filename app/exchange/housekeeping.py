"""These dialogs delete into the bin, restore from it, and remove an athlete."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QListWidget

from app.dialogs.form import FormDialog
from app.dialogs.messages import confirm, tell
from app.operations import housekeeping
from app.workspace import Shell
from pipeline.errors import SidelineError
from pipeline.housekeeping.removal_plan import plan_removal, removable_names
from pipeline.store.bin import list_bin
from pipeline.texts import counted, first_few, folded
from widgets.parts import button, combo, label

_LINES_OF_A_PLAN = 10


def _chooser(dialog: FormDialog, texts: list[str]) -> Callable[[], list[int]]:
    choices, search = QListWidget(), QLineEdit(placeholderText="Search", clearButtonEnabled=True)
    choices.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
    choices.setUniformItemSizes(True)
    choices.addItems(texts)

    def narrow(text: str) -> None:
        for row, each in enumerate(texts):
            choices.setRowHidden(row, folded(text) not in folded(each))

    search.textChanged.connect(narrow)
    dialog.form.addRow(search)
    dialog.form.addRow(choices)
    dialog.resize(620, 480)
    return lambda: [index.row() for index in choices.selectedIndexes() if not choices.isRowHidden(index.row())]


def ask_delete(shell: Shell) -> None:
    things = housekeeping.deletables(shell.document.project)
    advice = "They go to the bin with their labels, and can be restored."
    dialog = FormDialog(shell.window, "Delete", advice, "Move to the bin")
    chosen = _chooser(dialog, [f"{thing.kind.capitalize()}: {thing.name}" for thing in things])
    if dialog.exec() and chosen():
        housekeeping.delete(shell.editor, [things[row] for row in chosen()])


def show_bin(shell: Shell) -> None:
    items = list_bin(shell.document.project)
    dialog = FormDialog(shell.window, "Bin", "Choose what to restore." if items else "The bin is empty.", "Restore")
    texts = [f"{datetime.fromisoformat(i.at).astimezone():%d %b %H:%M}  {i.kind.capitalize()}: {i.name}" for i in items]
    chosen = _chooser(dialog, texts)

    def empty() -> None:
        if confirm(dialog, f"Delete the {len(items):,} things in the bin for good, with their files?", "Empty the bin"):
            housekeeping.empty_bin(shell.editor)
            dialog.reject()

    emptier = button("Empty the bin…", empty, "delete-forever-outline")
    emptier.setAutoDefault(False)
    emptier.setEnabled(bool(items))
    dialog.form.addRow(emptier)
    if not (dialog.exec() and chosen()):
        return
    if conflicts := housekeeping.undelete(shell.editor, [items[row].id for row in chosen()]):
        shell.say(f"{counted(conflicts, 'conflict')} with newer labels. Settle them in Review ▸ Annotators.")


def ask_removal(shell: Shell) -> None:
    names = removable_names(shell.document.project)
    if not names:
        raise SidelineError("No attempt names an athlete")

    def go_on(_: None) -> None:
        QTimer.singleShot(0, shell.window, lambda: _ask_whom(shell, names))  # once the job has ended

    shell.start(housekeeping.find_all_copies(shell.editor), go_on)


def _ask_whom(shell: Shell, names: list[str]) -> None:
    advice = "For an athlete who asks to be forgotten. It skips the bin, and cannot be undone."
    dialog, summary = FormDialog(shell.window, "Remove an athlete", advice, "Remove…"), label(role="warning", wrap=True)

    def show_plan() -> None:
        plan = plan_removal(shell.document.project, athlete.currentData())
        summary.setText(first_few(str(plan).splitlines(), _LINES_OF_A_PLAN))

    athlete = combo("Athlete", {each: each for each in names}, show_plan)
    dialog.add("Athlete", athlete)
    dialog.form.addRow(summary)
    show_plan()
    if dialog.exec() and confirm(shell.window, f"Remove {athlete.currentData()} for good?", "Remove for good"):
        what, _, remarks = str(housekeeping.remove_athlete(shell.editor, athlete.currentData())).partition("\n")
        more = " The details list what is kept or flagged." if remarks else ""
        tell(shell.window, f"Removed: {what}{more}", remarks, warning=False)
