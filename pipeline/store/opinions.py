"""Other annotators' labels, as they arrived, beside ours at that time."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pipeline.catch.attempts import Attempt
from pipeline.store.attempts import from_json, json_path
from pipeline.store.database import Database

Verdict = tuple[str, str, int | None]
"""Author, outcome and key frame."""
Meeting = tuple[str, Verdict, Verdict]
"""An attempt's id, our verdict and theirs."""
_parsed = lru_cache(maxsize=25_000)(from_json)  # the queue is checked again after every key


class Opinion(NamedTuple):
    """A row of its table. The attempts stay JSON, since a merge hands tens of thousands from one process to another."""

    id: str
    """A digest of what they said: the same again is passed over."""
    attempt: str
    ours_json: str | None
    """None if theirs was new to the project."""
    theirs_json: str
    open: bool
    """Whether it conflicts with ours and nobody has settled that."""

    @property
    def theirs(self) -> Attempt:
        return _parsed(self.theirs_json)


class Opinions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def ids(self) -> set[str]:
        return {row[0] for row in self._database.rows("SELECT id FROM opinions")}

    def open(self) -> list[Opinion]:
        """Oldest first. An annotator's later word on an attempt replaces their earlier one."""
        latest = (
            "SELECT max(rowid) FROM opinions WHERE attempt IN (SELECT attempt FROM opinions WHERE open) "
            f"GROUP BY attempt, json_extract(theirs, '{json_path('author')}')"
        )
        rows = self._database.rows(f"SELECT * FROM opinions WHERE open AND rowid IN ({latest}) ORDER BY rowid")
        return [Opinion(*row) for row in rows]

    def meetings(self) -> list[Meeting]:
        """Oldest first, where both had given an outcome. SQLite picks the fields: whole attempts take far longer."""
        paths = [json_path(name) for name in ("author", "outcome", "key_frame")]
        fields = ", ".join(f"json_extract({side}, '{path}')" for side in ("ours", "theirs") for path in paths)
        rows = self._database.rows(f"SELECT attempt, {fields} FROM opinions WHERE ours IS NOT NULL ORDER BY rowid")
        return [(row[0], row[1:4], row[4:]) for row in rows if row[2] and row[5]]

    def add(self, opinions: Sequence[Opinion]) -> None:
        self._database.put("opinions", opinions)

    def remove(self, opinions: Sequence[Opinion]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM opinions WHERE id = ?", [(opinion.id,) for opinion in opinions])

    def set_open(self, opinion: Opinion, is_open: bool) -> None:
        with self._database.transaction() as connection:
            connection.execute("UPDATE opinions SET open = ? WHERE id = ?", (is_open, opinion.id))
