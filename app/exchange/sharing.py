"""These are the Share menu's exports: files for other tools, reels and bundles."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from app.actions import Handlers
from app.dialogs.files import file_to_save
from app.dialogs.form import FormDialog
from app.exchange.merging import BUNDLES, Merging
from app.jobs.process import JobProcess
from app.workspace import Shell
from pipeline.exchange import DEFAULT_TEMPLATE
from pipeline.exchange.paper_names import check_template
from pipeline.team import BUNDLE_SUFFIX
from pipeline.texts import counted
from widgets.parts import combo

_WRITING = "pipeline.exchange.writing:export_"
_TABLES = "Tables (*.csv *.parquet *.xlsx)"
_PAPER_SET = "The catch paper's videos and WAV files"
_FORMATS = {
    "Sportscode XML: attempts and possessions": (f"{_WRITING}sportscode", "sportscode", ""),
    "BORIS": (f"{_WRITING}boris", "project.boris", "BORIS projects (*.boris)"),
    "Label Studio": (f"{_WRITING}label_studio", "tasks.json", "JSON (*.json)"),
    _PAPER_SET: ("pipeline.exchange.paper_set:export_paper_set", "data set", ""),
    "Training set, HDF5": ("models.training_set:export_hdf5", "training.h5", "HDF5 (*.h5)"),
    "Training set, TFRecord": ("models.tfrecord_set:export_tfrecord", "training", ""),
    "Possessions, CSV or Parquet": (f"{_WRITING}possessions", "possessions.csv", _TABLES),
    "Predictions, CSV or Parquet": (f"{_WRITING}predictions", "predictions.csv", _TABLES),
}
"""The task, a name for what it writes, and the kinds of file; none for a folder."""


def template_field(shell: Shell) -> QLineEdit:
    return QLineEdit(shell.document.project.settings.get("name template", DEFAULT_TEMPLATE))


def keep_template(shell: Shell, field: QLineEdit) -> str:
    check_template(field.text())
    shell.document.project.settings.set("name template", field.text())
    return field.text()


class Sharing:
    """This asks what to export and where, and starts the job that writes it."""

    def __init__(self, shell: Shell, selection: Callable[[], list[str]]) -> None:
        """`selection` gives the rows chosen in Label."""
        self._shell, self._window, self._project = shell, shell.window, shell.document.project
        self._selection = selection
        self._merging = Merging(shell)

    def merge(self, source: Path) -> None:
        self._merging.merge(source)

    def handlers(self) -> Handlers:
        return {
            "export_other": self._export,
            "export_reel": self._export_reel,
            "export_bundle": self._export_bundle,
            **self._merging.handlers(),
        }

    def _export(self) -> None:
        dialog = FormDialog(
            self._window,
            "Export for another tool",
            "Sportscode, the paper's set and TFRecord are written as a folder of files.",
            "Export…",
        )
        dialog.setMinimumWidth(560)
        template = template_field(self._shell)
        choice = combo(
            "Format", {name: name for name in _FORMATS}, lambda: template.setEnabled(choice.currentData() == _PAPER_SET)
        )
        template.setEnabled(False)
        dialog.add("Format", choice)
        dialog.add("File names", template)
        if dialog.exec():
            task, name, kinds = _FORMATS[choice.currentData()]
            extra = [keep_template(self._shell, template)] if template.isEnabledTo(dialog) else []
            if path := file_to_save(self._window, "Export", name, kinds):
                self._shell.export(path, JobProcess(task, self._project.root, *extra, path))

    def _export_reel(self) -> None:
        if not (ids := [key for key in self._selection() if key in self._project.attempts.by_id]):
            self._shell.say("Select the attempts for the reel in Label first.")
        elif path := file_to_save(
            self._window, f"Export {counted(len(ids), 'attempt')} as a reel", "reel.mp4", "MP4 (*.mp4)"
        ):
            self._shell.export(path, JobProcess("pipeline.exchange.reel:export_reel", self._project.root, ids, path))

    def _export_bundle(self) -> None:
        advice = "One file for another annotator, who merges it into a project of their own and sends a bundle back."
        dialog, keys = FormDialog(self._window, "Hand out a bundle", advice, "Export…"), self._selection()
        parts: dict[str, object] = {f"The {len(keys):,} selected in Label": True} if len(keys) > 1 else {}
        dialog.add("Attempts", part := combo("Attempts", parts | {"The whole project": False}))
        labels, media = QCheckBox("With the labels; leave them out to measure agreement"), QCheckBox("With the videos")
        for box in (labels, media):
            box.setChecked(True)
            dialog.form.addRow(box)
        if dialog.exec() and (path := file_to_save(self._window, "Save the bundle", f"bundle{BUNDLE_SUFFIX}", BUNDLES)):
            choices = keys if part.currentData() else None, labels.isChecked(), media.isChecked()
            self._shell.export(
                path, JobProcess("pipeline.team.bundles:export_bundle", self._project.root, *choices, path)
            )
