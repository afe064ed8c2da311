"""Opening, migrating and closing `project.db`."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pipeline.errors import SidelineError
from pipeline.store.schema import APPLICATION_ID, FORMAT_VERSION, MIGRATIONS


class DamagedDatabaseError(SidelineError):
    """The file is left as it was found."""


def connect(path: Path, writable: bool) -> sqlite3.Connection:
    """The path is quoted whole, since SQLite refuses a URI with a host, which is what a Windows share would give."""
    uri = f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode={'rwc' if writable else 'ro'}"
    return sqlite3.connect(uri, uri=True, isolation_level=None)


class Database:
    def __init__(self, path: Path, writable: bool) -> None:
        self.path = path
        self.writable = writable
        try:
            self._connection = connect(path, writable)
        except sqlite3.OperationalError as error:
            raise SidelineError(f"{path} cannot be opened: {error}") from None
        try:
            self._prepare()
        except BaseException:
            self._connection.close()
            raise

    def _prepare(self) -> None:
        run = self._connection.execute
        try:
            run("PRAGMA trusted_schema = OFF")
            if self.writable and (verdict := run("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
            version = run("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise SidelineError(f"{self.path.parent} was saved by a newer Sideline; update to open it")
            if self.rows("SELECT 1 FROM sqlite_master") and self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
                raise SidelineError(f"{self.path} is not a Sideline project")
            if self.writable:
                run("PRAGMA journal_mode = WAL")
                run("PRAGMA synchronous = FULL")
                run("PRAGMA fullfsync = ON")  # on macOS, a plain sync stops at the drive's cache
                run("PRAGMA foreign_keys = ON")
                self._migrate(version)
            elif version < FORMAT_VERSION:
                raise SidelineError(f"{self.path.parent} needs upgrading: open it once in the window")
        except sqlite3.OperationalError as error:
            raise SidelineError(f"{self.path} cannot be opened: {error}") from None
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from None

    def _migrate(self, version: int) -> None:
        for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
            stamp = f"PRAGMA user_version = {number}; PRAGMA application_id = {APPLICATION_ID};"
            self._connection.executescript(f"BEGIN; {script} {stamp} COMMIT;")

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            return self._connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            # A reader skips the check on opening, so this is where it meets damage.
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_CORRUPT:
                raise self._damaged(error) from None
            raise

    def _damaged(self, error: sqlite3.DatabaseError) -> DamagedDatabaseError:
        return DamagedDatabaseError(f"{self.path} is damaged ({error})")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block is on disk when it ends, or none of it. Inner blocks join the outer one."""
        if self._connection.in_transaction:
            yield self._connection
            return
        try:
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield self._connection
        except sqlite3.OperationalError as error:
            raise SidelineError(f"Could not save to {self.path}: {error}") from None

    def put(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        """Insert whole rows, replacing those with the same key."""
        if rows:
            with self.transaction() as connection:
                marks = ", ".join("?" * len(rows[0]))
                connection.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", rows)

    def compact(self) -> None:
        """Rewrite the file, so that deleted text is in neither its free pages nor its log."""
        self._connection.execute("VACUUM")
        self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @property
    def changes(self) -> int:
        return self._connection.total_changes

    def close(self) -> None:
        if self.writable:
            # A closed project is one file, which also opens from a read-only disk.
            with suppress(sqlite3.OperationalError):
                self._connection.execute("PRAGMA busy_timeout = 0")
                self._connection.execute("PRAGMA journal_mode = DELETE")
        self._connection.close()
