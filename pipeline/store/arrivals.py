"""Files are listed on their way into `media/`. Whatever is never filed is deleted, so a kill leaves no stray video."""

import uuid
from pathlib import Path

from pipeline.store.database import Database
from pipeline.store.own_files import delete_own_files, media_in_use

_LIST_PREFIX = ".arriving-"


class Arrivals:
    """This is a list, kept on disk, of the files that one import or merge is about to copy in."""

    def __init__(self, project_root: Path) -> None:
        self._list = project_root / f"{_LIST_PREFIX}{uuid.uuid4().hex[:8]}"

    def announce(self, path: Path) -> None:
        """Call this before the file exists."""
        with self._list.open("a", encoding="utf-8") as file:
            file.write(f"{path.name}\n")

    def settle(self, database: Database) -> None:
        """Keep the files that recordings now refer to, and delete the others."""
        if self._list.exists():
            _settle(self._list, media_in_use(database))


def settle_all_arrivals(database: Database) -> None:
    """The process that holds the project's lock calls this on opening and closing, when no copying is under way."""
    if lists := list(database.path.parent.glob(f"{_LIST_PREFIX}*")):
        in_use = media_in_use(database)
        for each in lists:
            _settle(each, in_use)


def keep_all_arrivals(project_root: Path) -> None:
    """Keep them when the database goes back in time, and no longer says which of the files were filed."""
    for each in project_root.glob(f"{_LIST_PREFIX}*"):
        each.unlink()


def _settle(list_path: Path, in_use: set[Path]) -> None:
    media = list_path.parent / "media"
    # A last line that a kill cut short could name another file, so only whole lines count.
    names = list_path.read_text(encoding="utf-8", errors="replace").split("\n")[:-1]
    unfiled = [media / name for name in names if media / name not in in_use]
    delete_own_files(media.parent, [path for path in unfiled if path.is_file()])
    list_path.unlink()
