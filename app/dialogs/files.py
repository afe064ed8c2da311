"""These dialogs choose files and folders, starting where the user last was."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from app.preferences import Preferences


def _choose(parent: QWidget, title: str, mode: QFileDialog.FileMode, kinds: str = "", name: str = "") -> list[Path]:
    preferences = Preferences()
    dialog = QFileDialog(parent, title, preferences.text("folder", str(Path.home())), kinds)
    dialog.setFileMode(mode)
    if name:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(name).suffix)
        dialog.selectFile(name)
    paths = [Path(file) for file in dialog.selectedFiles()] if dialog.exec() else []
    if paths:
        preferences.setValue("folder", str(paths[0].parent))
    return paths


def files_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return _choose(parent, title, QFileDialog.FileMode.ExistingFiles, f"{kinds};;All files (*)")


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    return next(iter(_choose(parent, title, QFileDialog.FileMode.ExistingFile, f"{kinds};;All files (*)")), None)


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    return next(iter(_choose(parent, title, QFileDialog.FileMode.Directory)), None)


def file_to_save(parent: QWidget, title: str, name: str, kinds: str = "") -> Path | None:
    return next(iter(_choose(parent, title, QFileDialog.FileMode.AnyFile, kinds, name)), None)
