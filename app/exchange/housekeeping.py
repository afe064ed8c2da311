"""Deleting into the bin, restoring from it, and removing an athlete."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QListWidget

from app.dialogs.form import FormDialog
from app.dialogs.messages import confirm, tell
from app.jobs.process import JobProcess
from app.jobs.queue import Job, Lane
from app.logs import empty_log
from app.workspace import Shell
from pipeline.errors import SidelineError
from pipeline.footage.copies import find_copies
from pipeline.store.bin import Kind, empty_bin, list_bin, put_in_bin
from pipeline.store.project import Project
from pipeline.team.removal import remove_athlete
from pipeline.team.removal_plan import plan_removal, removable_names
from pipeline.team.undeleting import undelete
from pipeline.texts import counted, first_few, folded
from widgets.parts import button, combo, label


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
    project = shell.document.project
    things = [(Kind.RUN, run.id, run.id) for run in project.runs.all()]
    things += [(Kind.MATCH, match.id, match.name) for match in project.matches.by_id.values()]
    things += [(Kind.RECORDING, recording.id, recording.name) for recording in project.recordings.by_id.values()]
    dialog = FormDialog(
        shell.window, "Delete", "They go to the bin with their labels, and can be restored.", "Move to the bin"
    )
    chosen = _chooser(dialog, [f"{kind.capitalize()}: {name}" for kind, _, name in things])

    def delete(opened: Project) -> None:
        picked = [things[row] for row in chosen()]
        for kind in (Kind.RUN, Kind.MATCH, Kind.RECORDING):
            put_in_bin(opened, kind, {id_: name for its_kind, id_, name in picked if its_kind is kind})

    if dialog.exec() and chosen():
        shell.reopen(delete)


def show_bin(shell: Shell) -> None:
    items, author = list_bin(shell.document.project), shell.document.preferences.author
    dialog = FormDialog(shell.window, "Bin", "Choose what to restore." if items else "The bin is empty.", "Restore")
    texts = [f"{datetime.fromisoformat(i.at).astimezone():%d %b %H:%M}  {i.kind.capitalize()}: {i.name}" for i in items]
    chosen = _chooser(dialog, texts)

    def empty() -> None:
        if confirm(dialog, f"Delete the {len(items):,} things in the bin for good, with their files?", "Empty the bin"):
            empty_bin(shell.document.project, author)
            dialog.reject()

    def restore(opened: Project) -> None:
        if conflicts := undelete(opened, [items[row].id for row in chosen()], author):
            shell.say(f"{counted(conflicts, 'conflict')} with newer labels. Settle them in Review ▸ Annotators.")

    emptier = button("Empty the bin…", empty, "delete-forever-outline")
    emptier.setAutoDefault(False)
    emptier.setEnabled(bool(items))
    dialog.form.addRow(emptier)
    if dialog.exec() and chosen():
        shell.reopen(restore)


def ask_removal(shell: Shell) -> None:
    project = shell.document.project
    names = removable_names(project)
    if not names:
        raise SidelineError("No attempt names an athlete")

    def go_on(_: None) -> None:
        QTimer.singleShot(0, shell.window, lambda: _ask_whom(shell, names))  # once the job has ended

    shell.jobs.add(Job("Look for repeated footage", Lane.FILES, JobProcess(find_copies, project.root), go_on))


def _ask_whom(shell: Shell, names: list[str]) -> None:
    project = shell.document.project
    advice = "For an athlete who asks to be forgotten. It skips the bin, and cannot be undone."
    dialog, summary = FormDialog(shell.window, "Remove an athlete", advice, "Remove…"), label(role="warning", wrap=True)

    def show_plan() -> None:
        summary.setText(first_few(str(plan_removal(project, athlete.currentData())).splitlines(), 10))

    def remove(opened: Project) -> None:
        empty_log()
        remove_athlete(opened, plan := plan_removal(opened, name))
        first, _, rest = str(plan).partition("\n")
        tell(
            shell.window,
            f"Removed: {first} The details list what is kept or flagged." if rest else f"Removed: {first}",
            rest,
            warning=False,
        )

    dialog.add("Athlete", athlete := combo("Athlete", {each: each for each in names}, show_plan))
    dialog.form.addRow(summary)
    show_plan()
    if dialog.exec() and confirm(
        shell.window, f"Remove {(name := athlete.currentData())} for good?", "Remove for good"
    ):
        shell.reopen(remove)
