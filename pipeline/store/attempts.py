"""The project's attempts, and every state that each has had."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property
from operator import attrgetter
from typing import Any

from pipeline.catch.attempts import DEFAULT_SUBCLASSES, Attempt, Change, Outcome
from pipeline.catch.passes import Pass
from pipeline.store.database import Database
from pipeline.store.settings import Settings
from pipeline.texts import now_text

_COLUMNS = [field.name for field in fields(Attempt)]
_values = attrgetter(*_COLUMNS)
_PASS_FIELDS = [field.name for field in fields(Pass)]
_pass_values = attrgetter(*_PASS_FIELDS)
_OUTCOMES: dict[str | None, Outcome | None] = {None: None} | {outcome.value: outcome for outcome in Outcome}


@dataclass(frozen=True)
class Revision:
    at: datetime
    author: str
    action: str
    attempt: Attempt | None
    """None if it was deleted."""


class Attempts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._settings = Settings(database)

    @cached_property
    def by_id(self) -> dict[str, Attempt]:
        return {row[1]: from_row(row) for row in self._database.rows("SELECT * FROM attempts")}

    def apply(self, changes: Sequence[Change], action: str, author: str) -> None:
        """Store all of the changes, or none if the disk refuses."""
        now = now_text()
        rows = {change.attempt.id: to_row(change.after) if change.after else None for change in changes}
        history = [(id_, now, author, action, row and json.dumps(row)) for id_, row in rows.items()]
        removed = [(id_,) for id_, row in rows.items() if row is None]
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM attempts WHERE id = ?", removed)
            self._database.put("attempts", [row for row in rows.values() if row])
            self._database.put("attempt_history", history)
            used = {name for change in changes if change.after for name in change.after.subclasses}
            if unlisted := used.difference(self.subclasses):
                self.subclasses = (*self.subclasses, *sorted(unlisted))
        for change in changes:
            if change.after:
                self.by_id[change.after.id] = change.after
            else:
                self.by_id.pop(change.attempt.id, None)

    def are_stale(self, changes: Sequence[Change]) -> bool:
        """Whether one of their attempts was edited after they were planned."""
        return any(self.by_id.get(change.attempt.id) != change.before for change in changes)

    def history(self, attempt: str) -> list[Revision]:
        """Oldest first."""
        query = "SELECT at, author, action, state FROM attempt_history WHERE attempt = ? ORDER BY rowid"
        return [
            Revision(datetime.fromisoformat(at), author, action, state and from_json(state))
            for at, author, action, state in self._database.rows(query, attempt)
        ]

    def states(self) -> dict[str, list[str | None]]:
        """For each attempt, oldest first and less those that were undone. `from_json` reads one."""
        found: dict[str, list[str | None]] = defaultdict(list)
        query = "SELECT attempt, action LIKE 'Undo:%', state FROM attempt_history ORDER BY rowid"
        for id_, is_undo, state in self._database.rows(query):
            if is_undo:
                del found[id_][-1:]
            else:
                found[id_].append(state)
        return found

    @property
    def subclasses(self) -> tuple[str, ...]:
        """The subclasses on offer."""
        return tuple(self._settings.get("subclasses", DEFAULT_SUBCLASSES))

    @subclasses.setter
    def subclasses(self, names: Sequence[str]) -> None:
        self._settings.set("subclasses", list(names))


def to_row(attempt: Attempt) -> tuple[object, ...]:
    values = _values(attempt)
    return (
        *values[:5],
        "+".join(attempt.subclasses),
        *values[6:-1],
        attempt.thrown and json.dumps(dict(zip(_PASS_FIELDS, _pass_values(attempt.thrown), strict=True))),
    )


def json_path(field: str) -> str:
    """Where SQLite finds it in a row kept as JSON."""
    return f"$[{_COLUMNS.index(field)}]"


def to_json(attempt: Attempt) -> str:
    return json.dumps(to_row(attempt))


def from_json(text: str) -> Attempt:
    return from_row(json.loads(text))


def from_row(row: Sequence[Any]) -> Attempt:
    recording, id_, frame, time_s, outcome, subclasses, athlete, location, background, flagged, *rest, thrown = row
    names = tuple(subclasses.split("+")) if subclasses else ()
    details: tuple[Any, ...] = (
        athlete,
        location,
        background,
        bool(flagged),
        *rest,
        thrown and Pass(**json.loads(thrown)),
    )
    return Attempt(recording, id_, frame, time_s, _OUTCOMES[outcome], names, *details)
