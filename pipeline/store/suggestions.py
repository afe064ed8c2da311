"""Suggested key frames are kept apart from people's labels.

One outlives its attempt, so a rejected one never returns.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

from pipeline.catch.attempts import Attempt
from pipeline.store.database import Database
from pipeline.store.mirror import Mirror


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A suggestion is where Sideline thinks that an attempt's key frame is."""

    attempt: str
    recording: str
    frame: int
    time_s: float
    strength: float | None = None
    """It says from 0 to 1 how sure it is that there is a throw here. A contact has none."""


class Suggestions:
    """This store holds the suggestions, and gives each attempt's key frame as marked or else suggested."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._mirror = Mirror(database, self._read)

    @property
    def by_attempt(self) -> dict[str, Suggestion]:
        return self._mirror.by_key

    def _read(self) -> dict[str, Suggestion]:
        records = self._database.records("SELECT * FROM suggestions")
        return {record["attempt"]: Suggestion(**record) for record in records}

    def add(self, suggestions: Sequence[Suggestion]) -> None:
        self._database.insert("suggestions", [asdict(suggestion) for suggestion in suggestions])
        self.by_attempt.update({suggestion.attempt: suggestion for suggestion in suggestions})

    def withdraw(self, attempt_ids: Collection[str]) -> None:
        """Take back suggestions that a later search does not bear out. Unlike rejected ones, they may return."""
        self._database.delete("suggestions", "attempt", attempt_ids)
        for id_ in attempt_ids:
            self.by_attempt.pop(id_, None)

    def pending(self, attempt: Attempt) -> Suggestion | None:
        return self.by_attempt.get(attempt.id) if attempt.key_frame is None else None

    def frame(self, attempt: Attempt) -> int | None:
        """Return its key frame, marked or else suggested."""
        return found.frame if (found := self.pending(attempt)) else attempt.key_frame

    def time_s(self, attempt: Attempt) -> float | None:
        return found.time_s if (found := self.pending(attempt)) else attempt.key_time_s

    def order(self, attempt: Attempt) -> tuple[bool, int, str]:
        frame = self.frame(attempt)
        return frame is None, frame or 0, attempt.id

    def is_untouched(self, attempt: Attempt) -> bool:
        return self.pending(attempt) is not None and attempt == Attempt(attempt.recording, attempt.id)
