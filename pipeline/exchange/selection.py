"""A selection says which attempts an export holds."""

from dataclasses import dataclass

from pipeline.catch.attempts import Attempt, Outcome
from pipeline.errors import SidelineError
from pipeline.store.ordering import confirmed
from pipeline.store.project import Project
from pipeline.texts import folded


@dataclass(frozen=True)
class Selection:
    """A selection narrows an export to one athlete, day or outcome. A field that is None lets every attempt through."""

    athlete: str | None = None
    session: str | None = None
    """This is the day of filming, as YYYY-MM-DD."""
    outcome: Outcome | None = None

    @property
    def is_everything(self) -> bool:
        return self == EVERYTHING

    def attempts(self, project: Project) -> list[Attempt]:
        """Return the confirmed attempts that fit, in order. A filter that matches nothing is an error."""
        attempts = confirmed(project)
        if self.is_everything:
            return attempts
        chosen = [attempt for attempt in attempts if self._fits(project, attempt)]
        if not chosen:
            raise SidelineError(f"No attempt has {self._in_words()}, so nothing was exported")
        return chosen

    def _fits(self, project: Project, attempt: Attempt) -> bool:
        return (
            (self.athlete is None or folded(self.athlete) == folded(attempt.athlete))
            and self.session in (None, project.recordings.by_id[attempt.recording].session)
            and self.outcome in (None, attempt.outcome)
        )

    def _in_words(self) -> str:
        wanted = {"athlete": self.athlete, "session": self.session, "outcome": self.outcome}
        return " and ".join(f"the {name} “{value}”" for name, value in wanted.items() if value is not None)


EVERYTHING = Selection()
