"""A dialog asks which of the catch paper's comparisons to run, and starts them."""

from PySide6.QtWidgets import QCheckBox

from app.dialogs.form import FormDialog
from app.dialogs.messages import tell_problems
from app.operations.learning import compare
from app.workspace import Shell
from models.catch import comparison
from pipeline.errors import SidelineError
from widgets.parts import label

_SUBJECTS = {
    2: "augmenting sound",
    4: "augmenting pictures",
    5: "picture size",
    6: "number of frames",
    8: "augmenting the fused network",
}


def ask_comparison(shell: Shell) -> None:
    project = shell.document.project
    advice = "Each variant is trained and scored on your attempts. The work resumes if it is interrupted."
    dialog = FormDialog(shell.window, "The catch paper's comparisons", advice, "Start")
    estimate = label(role="warning", wrap=True)
    boxes = {table: QCheckBox(f"Table {table}: {subject}") for table, subject in _SUBJECTS.items()}

    def chosen() -> list[int]:
        return [table for table, box in boxes.items() if box.isChecked()]

    def show_estimate() -> None:
        dialog.accept_button.setEnabled(False)
        try:
            duration = comparison.duration_text(comparison.estimate_s(project, chosen(), {}))
            estimate.setText(f"Roughly {duration} on this computer's processor." if chosen() else "")
            dialog.accept_button.setEnabled(bool(chosen()))
        except SidelineError as error:
            estimate.setText(str(error))

    def finish(compared: comparison.Comparison) -> None:
        shell.say("The comparison is done. See it in Review.")
        tell_problems(shell.window, "The comparison was made without what could not be read", compared.problems)

    for box in boxes.values():
        box.setChecked(True)
        box.toggled.connect(show_estimate)
        dialog.form.addRow(box)
    dialog.form.addRow(estimate)
    show_estimate()
    if dialog.exec():
        shell.start(compare(shell.editor, chosen(), {}), finish)
