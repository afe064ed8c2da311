"""Rolling copies of the database, and going back to one."""

import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from pipeline.errors import SidelineError
from pipeline.files import replacing
from pipeline.store.database import connect

KEPT = 10
_STAMP = "%Y%m%dT%H%M%S%fZ"


def list_backups(database: Path) -> list[Path]:
    """Oldest first."""
    return sorted((database.parent / "backups").glob("project-*Z.db"))


def taken_at(backup: Path) -> datetime:
    """In local time."""
    return datetime.strptime(backup.stem, f"project-{_STAMP}").replace(tzinfo=UTC).astimezone()


def back_up(database: Path) -> None:
    """Safe from any thread while the project is being edited."""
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


def latest_sound(database: Path) -> Path | None:
    """The newest backup that is whole: what damaged the database may have reached its backups."""
    for backup in reversed(list_backups(database)):
        with suppress(sqlite3.Error), closing(connect(backup, writable=False)) as connection:
            if backup.stat().st_size and connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                return backup
    return None


def restore_latest(database: Path) -> Path:
    """Put the newest sound backup in place of the database, and return where the old file is kept."""
    if not (backup := latest_sound(database)):
        raise SidelineError(f"{database.parent} has no usable backup")
    kept = database.with_name(f"replaced-{datetime.now(UTC):{_STAMP}}.db")
    with replacing(database) as partial:
        shutil.copyfile(backup, partial)
        for ending in ("", "-wal", "-shm", "-journal"):
            if (part := Path(f"{database}{ending}")).exists():
                part.rename(f"{kept}{ending}")
    return kept
