"""Preferences keep what this user, on this computer, chose last time."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QWidget

from app.author import login_name
from pipeline.store.project import is_project

_RECENT_KEPT = 8


class Preferences(QSettings):
    """The preferences live in an INI file in the user's folder of settings, apart from any project."""

    def __init__(self) -> None:
        folder = platformdirs.user_config_path("Sideline", appauthor=False)
        super().__init__(str(folder / "sideline.ini"), QSettings.Format.IniFormat)

    def text(self, name: str, default: str = "") -> str:
        return str(self.value(name, default))

    def state(self, name: str) -> QByteArray:
        value = self.value(name)
        return value if isinstance(value, QByteArray) else QByteArray()

    @property
    def author(self) -> str:
        return self.text("author") or login_name()

    @property
    def theme(self) -> str:
        return "light" if self.text("theme") == "light" else "dark"

    @property
    def recent_projects(self) -> list[Path]:
        """The newest comes first, and those that have gone are left out."""
        paths = [Path(line) for line in self.text("recent").splitlines()]
        return [path for path in paths if is_project(path)]

    def remember_project(self, root: Path) -> None:
        paths = list(dict.fromkeys([root, *self.recent_projects]))[:_RECENT_KEPT]
        self.setValue("recent", "\n".join(map(str, paths)))

    def save_layout(self, view: QWidget) -> None:
        for splitter in view.findChildren(QSplitter):
            self.setValue(f"layout/{splitter.objectName()}", splitter.saveState())

    def restore_layout(self, view: QWidget) -> None:
        for splitter in view.findChildren(QSplitter):
            splitter.restoreState(self.state(f"layout/{splitter.objectName()}"))
