"""The history keeps every state that each attempt has had, and who gave it that state."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from pipeline.catch.attempts import Attempt, Change
from pipeline.store.attempt_fields import from_json, to_json
from pipeline.store.database import Database
from pipeline.texts import now_text

_REVISION_BYTES = 8

_DELETIONS = """
    SELECT gone.at, gone.kind, (
        SELECT state FROM attempt_history WHERE attempt = gone.attempt AND state IS NOT NULL ORDER BY rowid DESC LIMIT 1
    )
    FROM attempt_history AS gone
    WHERE gone.state IS NULL AND gone.kind != 'undo'
      AND gone.rowid = (SELECT max(rowid) FROM attempt_history WHERE attempt = gone.attempt)
"""


class EditKind(StrEnum):
    """This says what sort of step a revision is. The words that the user sees for it are stored apart."""

    EDIT = "edit"
    UNDO = "undo"
    """It takes back the latest revision that still stands."""
    MERGE = "merge"
    SETTLEMENT = "settlement"
    """A person chose between two annotators' labels, even if the attempt stayed as it was."""
    PURGE = "purge"
    """A deleted attempt left the bin for good."""


@dataclass(frozen=True)
class Revision:
    """A revision is one step in an attempt's history."""

    at: datetime
    author: str
    action: str
    attempt: Attempt | None
    """It is None if the attempt was deleted."""


@dataclass(frozen=True)
class Deletion:
    """A deletion holds an attempt that somebody deleted, as it last was."""

    attempt: Attempt
    at: str
    is_purged: bool


@dataclass(frozen=True)
class Lineage:
    """A lineage is the ids of a project's revisions. It travels with the labels, so a merge can tell what is new."""

    current: dict[str, str] = field(default_factory=dict)
    """Each attempt has one revision that stands."""
    superseded: set[str] = field(default_factory=set)
    """These were edited, undone or deleted since."""
    settlements: set[str] = field(default_factory=set)
    """These current ones settled a conflict."""


def new_revision() -> str:
    return os.urandom(_REVISION_BYTES).hex()


class History:
    """The table of revisions only grows, until an athlete is removed."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self, changes: Sequence[Change], action: str, author: str, kind: EditKind, revisions: Mapping[str, str]
    ) -> None:
        """`revisions` has the ids of states that come unchanged from another project. Others get new ones."""
        now = now_text()
        rows = (
            (
                change.attempt.id,
                to_json(change.after) if change.after else None,
                revisions.get(change.attempt.id) or new_revision(),
                *(now, author, action, kind.value),
            )
            for change in changes
        )
        columns = ("attempt", "state", "revision", "at", "author", "action", "kind")
        self._database.insert_rows("attempt_history", columns, rows)

    def of(self, attempt_id: str) -> list[Revision]:
        """Return its revisions, the oldest first."""
        query = "SELECT at, author, action, state FROM attempt_history WHERE attempt = ? ORDER BY rowid"
        return [
            Revision(datetime.fromisoformat(at), author, action, from_json(state) if state else None)
            for at, author, action, state in self._database.rows(query, attempt_id)
        ]

    def deletions(self) -> list[Deletion]:
        """Undoing the edit that made an attempt is no deletion."""
        rows = self._database.rows(_DELETIONS)
        return [Deletion(from_json(state), at, kind == EditKind.PURGE) for at, kind, state in rows if state]

    def own_revisions(self) -> set[str]:
        """Return the ids of those made in this project. The opinions know those that came from others."""
        query = "SELECT revision FROM attempt_history WHERE kind != ?"
        return {revision for (revision,) in self._database.rows(query, EditKind.MERGE)}

    def lineage(self) -> Lineage:
        standing: dict[str, list[str]] = defaultdict(list)
        everything, settlements = set(), set()
        query = "SELECT attempt, kind, revision FROM attempt_history ORDER BY rowid"
        for attempt_id, kind, revision in self._database.rows(query):
            if kind == EditKind.UNDO:
                del standing[attempt_id][-1:]
                continue
            standing[attempt_id].append(revision)
            everything.add(revision)
            if kind == EditKind.SETTLEMENT:
                settlements.add(revision)
        current = {attempt_id: revisions[-1] for attempt_id, revisions in standing.items() if revisions}
        return Lineage(current, everything.difference(current.values()), settlements.intersection(current.values()))
