"""These are the Share menu's exports: label sheets, files for other tools, reels, bundles, metrics and rhythms."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from app.actions import Handlers
from app.dialogs.form import FormDialog
from app.operations.export_options import ExportOptions
from app.workspace import Shell
from widgets.parts import combo


class Sharing:
    """Sharing asks what to export, and hands it to the shell."""

    def __init__(self, shell: Shell, selection: Callable[[], list[str]]) -> None:
        """`selection` gives the rows chosen in Label."""
        self._shell, self._project = shell, shell.document.project
        self._selection = selection

    def handlers(self) -> Handlers:
        return {
            "export_labels": lambda: self._shell.export("labels", ExportOptions()),
            "export_metrics": lambda: self._shell.export("metrics", ExportOptions()),
            "export_rhythms": lambda: self._shell.export("rhythms", ExportOptions()),
            "export_other": self._export_other,
            "export_reel": self._export_reel,
            "export_bundle": self._export_bundle,
        }

    def _export_other(self) -> None:
        from app.exchange.export_dialog import ExportDialog

        dialog = ExportDialog(self._shell.window, self._project)
        if dialog.exec():
            self._shell.export(dialog.chosen.name, dialog.options())

    def _export_reel(self) -> None:
        if ids := [key for key in self._selection() if key in self._project.attempts.by_id]:
            self._shell.export("reel", ExportOptions(keys=ids, tracks=self._shell.actions["show_tracks"].isChecked()))
        else:
            self._shell.say("Select the attempts for the reel in Label first.")

    def _export_bundle(self) -> None:
        advice = "One file for another annotator, who merges it into a project of their own and sends a bundle back."
        dialog, keys = FormDialog(self._shell.window, "Hand out a bundle", advice, "Export…"), self._selection()
        parts: dict[str, object] = {f"The {len(keys):,} selected in Label": True} if len(keys) > 1 else {}
        dialog.add("Attempts", part := combo("Attempts", parts | {"The whole project": False}))
        labels, media = QCheckBox("With the labels; leave them out to measure agreement"), QCheckBox("With the videos")
        for box in (labels, media):
            box.setChecked(True)
            dialog.form.addRow(box)
        if dialog.exec():
            chosen = keys if part.currentData() else None
            options = ExportOptions(keys=chosen, no_labels=not labels.isChecked(), no_media=not media.isChecked())
            self._shell.export("bundle", options)
