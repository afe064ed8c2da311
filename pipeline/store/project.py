"""A project is one folder that can be moved, zipped or opened on another system."""

import logging
import sqlite3
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from pipeline.errors import SidelineError
from pipeline.files import remove_partial_files
from pipeline.store import backups
from pipeline.store.arrivals import keep_all_arrivals, settle_all_arrivals
from pipeline.store.attempts import Attempts
from pipeline.store.database import DamagedDatabaseError, Database
from pipeline.store.matches import Matches
from pipeline.store.opinions import Opinions
from pipeline.store.receiver_areas import ReceiverAreas
from pipeline.store.recordings import Recordings
from pipeline.store.runs import Runs
from pipeline.store.searches import Searches
from pipeline.store.settings import Settings
from pipeline.store.sightings import Sightings
from pipeline.store.suggestions import Suggestions
from pipeline.store.tracks import Tracks

DATABASE_NAME = "project.db"
log = logging.getLogger(__name__)


def is_project(folder: Path) -> bool:
    return (folder / DATABASE_NAME).exists() or bool(backups.list_backups(folder / DATABASE_NAME))


class Project:
    """One process at a time may have it open for writing; any number may read beside it."""

    def __init__(self, root: Path, *, writable: bool = True, create: bool = False) -> None:
        self.root = root = root.resolve()
        path = root / DATABASE_NAME
        if not is_project(root):
            if not create:
                raise SidelineError(f"{root} is not a Sideline project")
            root.mkdir(parents=True, exist_ok=True)
        elif backups.list_backups(path) and not (path.exists() and path.stat().st_size):
            raise DamagedDatabaseError(f"{path} is empty or missing")
        self._lock = _lock(root) if writable else None
        try:
            self.database = Database(path, writable)
        except BaseException:
            self._unlock()
            raise
        self.settings = Settings(self.database)
        self.recordings = Recordings(self.database)
        self.attempts = Attempts(self.database)
        self.opinions = Opinions(self.database)
        self.suggestions = Suggestions(self.database)
        self.searches = Searches(self.database)
        self.tracks = Tracks(self.database)
        self.sightings = Sightings(self.database, self.recordings, self.suggestions, self.tracks)
        self.receiver_areas = ReceiverAreas(self.database)
        self.matches = Matches(self.database)
        self.runs = Runs(self.database)
        self._changes_backed_up = 0
        self._backup: threading.Thread | None = None
        if writable:
            for folder in ("media", "matches", "runs", "backups", "cache"):
                remove_partial_files(root / folder)
            for inner in (*root.glob("cache/*/"), *root.glob("runs/*/")):
                remove_partial_files(inner)
            settle_all_arrivals(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def back_up(self) -> None:
        """Start a backup in the background, if anything changed since the last one."""
        if self.database.changes != self._changes_backed_up:
            self.wait_for_backup()
            self._changes_backed_up = self.database.changes
            self._backup = threading.Thread(target=self._copy_database, name="backup")
            self._backup.start()

    def _copy_database(self) -> None:
        try:
            backups.back_up(self.database.path)
        except (OSError, sqlite3.Error):
            log.exception("No backup was made of %s", self.root)

    def wait_for_backup(self) -> None:
        if self._backup:
            self._backup.join()

    def close(self) -> None:
        self.back_up()
        self.wait_for_backup()
        self.recordings.checks.save()
        if self.database.writable:
            with suppress(OSError, SidelineError):  # the next opening tries again
                settle_all_arrivals(self.database)
        self.database.close()
        self._unlock()

    def _unlock(self) -> None:
        if self._lock:
            self._lock.release()


def restore_backup(root: Path) -> backups.Restored:
    """Go back to the newest backup that differs from the project as it is."""
    if not is_project(root):
        raise SidelineError(f"{root} is not a Sideline project")
    lock = _lock(root)
    try:
        keep_all_arrivals(root)
        return backups.restore_latest(root.resolve() / DATABASE_NAME)
    finally:
        lock.release()


def _lock(root: Path) -> FileLock:
    lock = FileLock(root / ".lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise SidelineError(f"{root} is open in another Sideline; close it there first") from None
    except OSError as error:
        raise SidelineError(f"{root} is read-only or full ({error.strerror}); copy it elsewhere to edit it") from None
    return lock
