"""The store of attempts holds each as it is now."""

from collections.abc import Mapping, Sequence

from pipeline.catch.attempts import DEFAULT_SUBCLASSES, Attempt, Change
from pipeline.store.attempt_fields import FIELDS, from_columns, to_columns
from pipeline.store.database import Database
from pipeline.store.history import EditKind, History
from pipeline.store.mirror import Mirror
from pipeline.store.settings import Settings


class Attempts:
    """Every change to an attempt goes through `apply`, which also writes it to the history."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._settings = Settings(database)
        self._mirror = Mirror(database, self._read)
        self.history = History(database)

    @property
    def by_id(self) -> dict[str, Attempt]:
        return self._mirror.by_key

    def _read(self) -> dict[str, Attempt]:
        attempts = map(from_columns, self._database.rows(f"SELECT {', '.join(FIELDS)} FROM attempts"))
        return {attempt.id: attempt for attempt in attempts}

    def apply(
        self,
        changes: Sequence[Change],
        action: str,
        author: str,
        kind: EditKind = EditKind.EDIT,
        revisions: Mapping[str, str] | None = None,
    ) -> None:
        """Store all of the changes, or none if the disk refuses. `action` names them for the user."""
        stored = [change.after for change in changes if change.after]
        removed = [change.attempt.id for change in changes if change.after is None]
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM attempts WHERE id = ?", [(id_,) for id_ in removed])
            self._database.insert_rows("attempts", FIELDS, map(to_columns, stored))
            self.history.record(changes, action, author, kind, revisions or {})
            self.offer_subclasses(sorted({name for attempt in stored for name in attempt.subclasses}))
            for id_ in removed:
                self.by_id.pop(id_, None)
            self.by_id.update({attempt.id: attempt for attempt in stored})

    def are_stale(self, changes: Sequence[Change]) -> bool:
        """Whether one of their attempts was edited after they were planned."""
        return any(self.by_id.get(change.attempt.id) != change.before for change in changes)

    def forget(self, ids: Sequence[str]) -> None:
        """Keep the ids of a removed athlete's attempts and recordings, so that no merge brings them in again."""
        self._database.insert("forgotten", [{"id": id_} for id_ in ids])

    def forgotten(self) -> set[str]:
        return {id_ for (id_,) in self._database.rows("SELECT id FROM forgotten")}

    @property
    def subclasses(self) -> tuple[str, ...]:
        """These subclasses are on offer in Label."""
        return tuple(self._settings.get("subclasses", DEFAULT_SUBCLASSES))

    @subclasses.setter
    def subclasses(self, names: Sequence[str]) -> None:
        self._settings.set("subclasses", list(names))

    def offer_subclasses(self, names: Sequence[str]) -> None:
        """Add those that are not on offer yet."""
        offered = self.subclasses
        if set(names).difference(offered):
            self.subclasses = list(dict.fromkeys([*offered, *names]))
