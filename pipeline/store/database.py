"""This module opens, upgrades and closes `project.db`."""

import json
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pipeline.errors import SidelineError
from pipeline.store.upgrades import APPLICATION_ID, FORMAT_VERSION, STEPS

Record = dict[str, Any]
"""A record is a table's row, by column name."""


class DamagedDatabaseError(SidelineError):
    """The database cannot be read. Its file is left as it was found."""


def connect(path: Path, writable: bool) -> sqlite3.Connection:
    """The path is quoted whole, since SQLite refuses a URI with a host, which is what a Windows share would give."""
    uri = f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode={'rwc' if writable else 'ro'}"
    return sqlite3.connect(uri, uri=True, isolation_level=None)


class Database:
    """This is one connection to a project's database, which it presents in today's format.

    A writer upgrades an older file. A reader leaves the file alone, and upgrades a copy in memory.
    """

    def __init__(self, path: Path, writable: bool) -> None:
        self.path = path
        self.writable = writable
        self._reloaders: list[Callable[[], object]] = []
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
        try:
            version = self._checked_version()
            if self.writable:
                self._connection.execute("PRAGMA journal_mode = WAL")
                self._connection.execute("PRAGMA synchronous = FULL")
                self._connection.execute("PRAGMA fullfsync = ON")  # on macOS, a plain sync stops at the drive's cache
                self._connection.execute("PRAGMA foreign_keys = ON")
                self._upgrade(version)
            elif version < FORMAT_VERSION:
                self._move_to_memory()
                self._upgrade(version)
                self._connection.execute("PRAGMA query_only = ON")
        except sqlite3.OperationalError as error:
            raise SidelineError(f"{self.path} cannot be opened: {error}") from None
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from None

    def _checked_version(self) -> int:
        run = self._connection.execute
        run("PRAGMA trusted_schema = OFF")
        if self.writable and (verdict := run("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        [(version,)] = self.rows("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise SidelineError(f"{self.path.parent} was saved by a newer Sideline; update to open it")
        if self.rows("SELECT 1 FROM sqlite_master") and self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise SidelineError(f"{self.path} is not a Sideline project")
        return version

    def _move_to_memory(self) -> None:
        with closing(self._connection) as file:
            self._connection = sqlite3.connect(":memory:", isolation_level=None)
            self._connection.execute("PRAGMA trusted_schema = OFF")
            file.backup(self._connection)

    def _upgrade(self, version: int) -> None:
        for number, step in enumerate(STEPS[version:], start=version + 1):
            with self.transaction() as connection:
                step(connection)
                connection.execute(f"PRAGMA user_version = {number}")
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")

    def rows(self, query: str, *values: object) -> list[Any]:
        """Return the query's result as tuples, for queries that name their columns."""
        with self._reading():
            return self._connection.execute(query, values).fetchall()

    def records(self, query: str, *values: object) -> list[Record]:
        """Return the query's result by column name."""
        with self._reading():
            cursor = self._connection.execute(query, values)
            names = [name for name, *_ in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """A reader skips the check on opening, so this is where it meets damage."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_CORRUPT:
                raise self._damaged(error) from None
            raise

    def _damaged(self, error: sqlite3.DatabaseError) -> DamagedDatabaseError:
        return DamagedDatabaseError(f"{self.path} is damaged ({error})")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block is stored when it ends, or none of it, on disk and in memory alike.

        Inner blocks join the outer one.
        """
        if self._connection.in_transaction:
            yield self._connection
            return
        changes_before = self.changes
        try:
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield self._connection
        except BaseException as error:
            if self.changes != changes_before:
                self.reload()
            if isinstance(error, sqlite3.OperationalError):
                raise SidelineError(f"Could not save to {self.path}: {error}") from None
            raise

    def on_reload(self, reloader: Callable[[], object]) -> None:
        """Every store that holds rows in memory registers a function here that reads them again."""
        self._reloaders.append(reloader)

    def reload(self) -> None:
        """Bring memory back in line with the file: after a failed transaction, or after rows were moved wholesale."""
        for reloader in self._reloaders:
            reloader()

    def insert(self, table: str, records: Sequence[Mapping[str, object]], replace: bool = True) -> None:
        """Store records that all have the same columns. The table's other columns get their defaults.

        One whose key is taken replaces the old row or, without `replace`, is passed over.
        """
        if records:
            names = list(records[0])
            self.insert_rows(table, names, ([record[name] for name in names] for record in records), replace)

    def insert_rows(
        self, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]], replace: bool = True
    ) -> None:
        """Do the same for rows of values under the named columns, which is quicker where there are thousands."""
        if not all(name.isidentifier() for name in columns):  # those in the bin come from the file
            raise DamagedDatabaseError(f"{self.path} is damaged (a row of {table} has a strange column)")
        on_conflict, marks = "REPLACE" if replace else "IGNORE", ", ".join("?" for _ in columns)
        with self.transaction() as connection:
            connection.executemany(
                f"INSERT OR {on_conflict} INTO {table} ({', '.join(columns)}) VALUES ({marks})", rows
            )

    def delete(self, table: str, column: str, ids: Collection[str]) -> None:
        """Delete the rows that have one of the ids in that column."""
        if ids:
            statement = f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))"
            with self.transaction() as connection:
                connection.execute(statement, (json.dumps(list(ids)),))

    def compact(self) -> None:
        """Rewrite the file, so that deleted text is in neither its free pages nor its log."""
        self._connection.execute("VACUUM")
        self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @property
    def changes(self) -> int:
        """This counts the rows that the connection has written."""
        return self._connection.total_changes

    def close(self) -> None:
        if self.writable:
            # A closed project is one file, which also opens from a read-only disk.
            with suppress(sqlite3.OperationalError):
                self._connection.execute("PRAGMA busy_timeout = 0")
                self._connection.execute("PRAGMA journal_mode = DELETE")
        self._connection.close()
