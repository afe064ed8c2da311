"""A mirror is a table held in memory."""

from collections.abc import Callable

from pipeline.store.database import Database


class Mirror[Value]:
    """A mirror holds a table's rows by key, read when they are first needed and again whenever the database reloads.

    It is always the same dictionary, so a view may keep hold of it.
    """

    def __init__(self, database: Database, read: Callable[[], dict[str, Value]]) -> None:
        self._read = read
        self._by_key: dict[str, Value] | None = None
        database.on_reload(self._reload)

    @property
    def by_key(self) -> dict[str, Value]:
        if self._by_key is None:
            self._by_key = self._read()
        return self._by_key

    def _reload(self) -> None:
        if self._by_key is not None:
            fresh = self._read()
            self._by_key.clear()
            self._by_key.update(fresh)
