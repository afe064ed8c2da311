"""A conflict is a difference between annotators that waits to be settled."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.catch.attempts import Attempt, Change
from pipeline.store.history import EditKind
from pipeline.store.opinions import Opinion
from pipeline.store.project import Project
from pipeline.team.merging import differences, taking


def conflicts(project: Project) -> list[Opinion]:
    """Return the open ones, less those that a later edit has ended."""
    attempts = project.attempts.by_id
    return [o for o in project.opinions.open() if o.attempt in attempts and differences(attempts[o.attempt], o.theirs)]


def describe(attempt: Attempt, fields: Sequence[str]) -> str:
    texts = {
        "key_frame": f"frame {attempt.key_frame}",
        "outcome": attempt.outcome.label if attempt.outcome else "",
        "subclasses": "+".join(attempt.subclasses),
    }
    return " · ".join(texts[name] if name in texts else f"{name} {getattr(attempt, name)}" for name in fields)


@dataclass(frozen=True)
class Settlement:
    """A settlement is a choice between our label and theirs.

    Even keeping ours makes a revision, so that the choice reaches the other project when it merges this one.
    """

    opinion: Opinion
    change: Change
    action: str

    @classmethod
    def of(cls, project: Project, opinion: Opinion, take_theirs: bool) -> "Settlement":
        ours = project.attempts.by_id[opinion.attempt]
        if take_theirs:
            return cls(opinion, Change(ours, taking(ours, opinion.theirs)), "Take theirs")
        return cls(opinion, Change(ours, ours), "Keep ours")

    def store(self, project: Project, author: str) -> None:
        with project.database.transaction():
            project.opinions.set_open([self.opinion], False)
            project.attempts.apply([self.change], self.action, author, EditKind.SETTLEMENT)

    def unstore(self, project: Project, author: str) -> None:
        with project.database.transaction():
            project.opinions.set_open([self.opinion], True)
            project.attempts.apply([self.change.reversed()], f"Undo: {self.action}", author, EditKind.UNDO)
