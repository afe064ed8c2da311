"""Other annotators' labels, as they arrived, beside ours at that time."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.catch.attempts import Attempt
from pipeline.store.attempts import from_json, to_row
from pipeline.store.database import Database


@dataclass(frozen=True, slots=True)
class Opinion:
    id: str
    """A digest of what they said: the same again is passed over."""
    attempt: str
    ours: Attempt | None
    """None if theirs was new to the project."""
    theirs: Attempt
    open: bool
    """Whether it conflicts with ours and nobody has settled that."""


class Opinions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def ids(self) -> set[str]:
        return {row[0] for row in self._database.rows("SELECT id FROM opinions")}

    def compared(self) -> list[Opinion]:
        """Those that met an attempt of ours, oldest first."""
        rows = self._database.rows("SELECT * FROM opinions WHERE ours IS NOT NULL ORDER BY rowid")
        return [
            Opinion(id_, attempt, from_json(ours), from_json(theirs), bool(is_open))
            for id_, attempt, ours, theirs, is_open in rows
        ]

    def add(self, opinions: Sequence[Opinion]) -> None:
        rows = [
            (o.id, o.attempt, o.ours and json.dumps(to_row(o.ours)), json.dumps(to_row(o.theirs)), o.open)
            for o in opinions
        ]
        self._database.put("opinions", rows)

    def remove(self, opinions: Sequence[Opinion]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM opinions WHERE id = ?", [(opinion.id,) for opinion in opinions])

    def set_open(self, opinion: Opinion, is_open: bool) -> None:
        with self._database.transaction() as connection:
            connection.execute("UPDATE opinions SET open = ? WHERE id = ?", (is_open, opinion.id))
