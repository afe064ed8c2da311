"""The backups are rolling copies of the database, and a project can go back to one."""

import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pipeline.errors import SidelineError
from pipeline.files import digest, replacing
from pipeline.store.database import Database, connect

KEPT = 10
_STAMP = "%Y%m%dT%H%M%S%fZ"


def list_backups(database: Path) -> list[Path]:
    """Return them oldest first."""
    return sorted((database.parent / "backups").glob("project-*Z.db"))


def taken_at(backup: Path) -> datetime:
    """Return the moment in local time."""
    return datetime.strptime(backup.stem, f"project-{_STAMP}").replace(tzinfo=UTC).astimezone()


def back_up(database: Path) -> None:
    """This is safe from any thread while the project is being edited."""
    target = database.parent / "backups" / f"project-{datetime.now(UTC):{_STAMP}}.db"
    with (
        replacing(target) as partial,
        closing(connect(database, writable=False)) as source,
        closing(sqlite3.connect(partial)) as copy,
    ):
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")
    for old in list_backups(database)[:-KEPT]:
        old.unlink()


def older_databases(database: Path) -> list[Path]:
    """Return the backups, and the databases that were set aside when one was restored."""
    return [*list_backups(database), *sorted(database.parent.glob("replaced-*.db"))]


def delete_older_databases(database: Path) -> None:
    for path in (*list_backups(database), *database.parent.glob("replaced-*.db*")):
        path.unlink()


def _content(database: Path) -> str | None:
    """Return a hash of all its rows in today's format, or None if it is damaged."""
    with suppress(SidelineError, sqlite3.Error, OSError), closing(Database(database, writable=False)) as opened:
        if database.stat().st_size and opened.rows("PRAGMA quick_check(1)") == [("ok",)]:
            tables = opened.rows("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
            return digest([digest(opened.rows(f'SELECT * FROM "{name}"')) for (name,) in tables])
    return None


def latest_sound(database: Path) -> Path | None:
    """Return the newest backup that is whole and differs from the database.

    What damaged the database may have reached its backups, and closing a project backs up its mistakes too.
    """
    unwanted = (None, _content(database))
    return next((backup for backup in reversed(list_backups(database)) if _content(backup) not in unwanted), None)


@dataclass(frozen=True)
class Restored:
    """This says what going back to a backup did."""

    taken_at: datetime
    kept: Path
    """This is where the database that it replaced now is."""

    def __str__(self) -> str:
        when = f"{self.taken_at:%d %B %Y, %H:%M:%S}"
        return f"Restored the backup of {when}. The database that it replaces is kept as {self.kept}"


def restore_latest(database: Path) -> Restored:
    """Go one backup back. Doing it again goes further back."""
    if not (backup := latest_sound(database)):
        raise SidelineError(f"{database.parent} has no usable backup from before its present state")
    kept = database.with_name(f"replaced-{datetime.now(UTC):{_STAMP}}.db")
    with replacing(database) as partial:
        shutil.copyfile(backup, partial)
        for ending in ("", "-wal", "-shm", "-journal"):
            if (part := Path(f"{database}{ending}")).exists():
                part.rename(f"{kept}{ending}")
    # Later backups are damaged, or the same as the file that was kept. The next restore must not go forwards to them.
    for later in list_backups(database):
        if later > backup:
            later.unlink()
    return Restored(taken_at(backup), kept)
