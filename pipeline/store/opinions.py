"""Other annotators' labels, as they arrived, beside ours at that time."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.catch.attempts import Attempt
from pipeline.store.attempts import from_json, json_path, to_row
from pipeline.store.database import Database

Verdict = tuple[str, str, int | None]
"""Author, outcome and key frame."""
Meeting = tuple[str, Verdict, Verdict]
"""An attempt's id, our verdict and theirs."""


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

    def open(self) -> list[Opinion]:
        """Oldest first."""
        rows = self._database.rows("SELECT id, attempt, ours, theirs FROM opinions WHERE open ORDER BY rowid")
        return [Opinion(id_, attempt, from_json(ours), from_json(theirs), True) for id_, attempt, ours, theirs in rows]

    def meetings(self) -> list[Meeting]:
        """Oldest first, where both had given an outcome. SQLite picks the fields: whole attempts take far longer."""
        paths = [json_path(name) for name in ("author", "outcome", "key_frame")]
        fields = ", ".join(f"json_extract({side}, '{path}')" for side in ("ours", "theirs") for path in paths)
        rows = self._database.rows(f"SELECT attempt, {fields} FROM opinions WHERE ours IS NOT NULL ORDER BY rowid")
        return [(row[0], row[1:4], row[4:]) for row in rows if row[2] and row[5]]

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
