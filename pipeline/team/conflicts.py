"""The differences between annotators that wait to be settled."""

from collections.abc import Sequence

from pipeline.catch.attempts import Attempt
from pipeline.store.opinions import Opinion
from pipeline.store.project import Project
from pipeline.team.merging import differences


def conflicts(project: Project) -> list[Opinion]:
    """Less those that a later edit has ended."""
    attempts = project.attempts.by_id
    return [o for o in project.opinions.open() if o.attempt in attempts and differences(attempts[o.attempt], o.theirs)]


def describe(attempt: Attempt, fields: Sequence[str]) -> str:
    texts = {
        "key_frame": f"frame {attempt.key_frame}",
        "outcome": attempt.outcome.label if attempt.outcome else "",
        "subclasses": "+".join(attempt.subclasses),
    }
    return " · ".join(texts[name] if name in texts else f"{name} {getattr(attempt, name)}" for name in fields)
