"""Opinions are other annotators' labels, as they arrived, beside ours at that time."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from pipeline.catch.attempts import Attempt
from pipeline.store.attempt_fields import from_json
from pipeline.store.database import Database

_ATTEMPTS_KEPT = 25_000
_parsed = lru_cache(maxsize=_ATTEMPTS_KEPT)(from_json)  # the queue of conflicts is checked again after every key

_MEETINGS = """
    SELECT attempt,
        coalesce(json_extract(ours, '$.author'), ''), json_extract(ours, '$.outcome'),
        json_extract(ours, '$.key_frame'),
        coalesce(json_extract(theirs, '$.author'), ''), json_extract(theirs, '$.outcome'),
        json_extract(theirs, '$.key_frame')
    FROM opinions WHERE ours IS NOT NULL ORDER BY rowid
"""


class Judgement(NamedTuple):
    """A judgement is what one annotator said of an attempt."""

    author: str
    outcome: str
    key_frame: int | None


class Meeting(NamedTuple):
    """A meeting is two annotators' judgements of one attempt."""

    attempt: str
    ours: Judgement
    theirs: Judgement


class Opinion(NamedTuple):
    """An opinion is one revision from another project.

    Its attempts stay JSON, since a merge sends thousands between processes.
    """

    id: str
    attempt: str
    ours_json: str | None
    """This is None if there was no label of ours to compare it with."""
    theirs_json: str
    open: bool
    """This says whether it conflicts with ours, and has been neither settled nor withdrawn."""
    revision: str

    @property
    def theirs(self) -> Attempt:
        return _parsed(self.theirs_json)


class Opinions:
    """This store holds the second opinions."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def revisions(self) -> set[str]:
        """Return the ids of all that have been merged."""
        return {revision for (revision,) in self._database.rows("SELECT revision FROM opinions")}

    def open(self) -> list[Opinion]:
        """Return the open conflicts, oldest first."""
        query = "SELECT id, attempt, ours, theirs, open, revision FROM opinions WHERE open ORDER BY rowid"
        return [Opinion(*row) for row in self._database.rows(query)]

    def meetings(self) -> list[Meeting]:
        """Return those where both had given an outcome, oldest first.

        SQLite picks the fields: whole attempts take far longer.
        """
        meetings = []
        for attempt, we, our_outcome, our_frame, they, their_outcome, their_frame in self._database.rows(_MEETINGS):
            if our_outcome and their_outcome:
                ours, theirs = Judgement(we, our_outcome, our_frame), Judgement(they, their_outcome, their_frame)
                meetings.append(Meeting(attempt, ours, theirs))
        return meetings

    def add(self, opinions: Sequence[Opinion]) -> None:
        with self._database.transaction() as connection:
            statement = "INSERT OR REPLACE INTO opinions (id, attempt, ours, theirs, open, revision) VALUES "
            connection.executemany(f"{statement} (?, ?, ?, ?, ?, ?)", opinions)

    def remove(self, opinions: Sequence[Opinion]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM opinions WHERE id = ?", [(opinion.id,) for opinion in opinions])

    def set_open(self, opinions: Iterable[Opinion], is_open: bool) -> None:
        with self._database.transaction() as connection:
            connection.executemany("UPDATE opinions SET open = ? WHERE id = ?", [(is_open, o.id) for o in opinions])
