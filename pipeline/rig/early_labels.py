"""Early labels are given while a take is still being recorded. They wait in the project, so that a kill loses none."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

from pipeline.catch.attempts import Attempt, Outcome
from pipeline.store.project import Project

_SETTING = "early labels"


@dataclass(frozen=True)
class EarlyLabel:
    """An early label is what the operator has said about a throw that has no attempt yet."""

    outcome: Outcome | None = None
    flagged: bool = False
    author: str = ""

    def put_on(self, attempt: Attempt) -> Attempt:
        return replace(attempt, outcome=self.outcome, flagged=attempt.flagged or self.flagged, author=self.author)


def early_labels(project: Project) -> dict[str, EarlyLabel]:
    """Return the waiting labels, by the id that each throw's attempt will have."""
    return {
        attempt_id: EarlyLabel(
            outcome=Outcome(saved["outcome"]) if saved["outcome"] else None,
            flagged=saved["flagged"],
            author=saved["author"],
        )
        for attempt_id, saved in project.settings.get(_SETTING, {}).items()
    }


def set_early_label(project: Project, attempt_id: str, label: EarlyLabel) -> None:
    _save(project, early_labels(project) | {attempt_id: label})


def forget_early_labels(project: Project, attempt_ids: Collection[str]) -> None:
    labels = early_labels(project)
    if any(attempt_id in labels for attempt_id in attempt_ids):
        _save(project, {attempt_id: label for attempt_id, label in labels.items() if attempt_id not in attempt_ids})


def _save(project: Project, labels: dict[str, EarlyLabel]) -> None:
    project.settings.set(_SETTING, {attempt_id: asdict(label) for attempt_id, label in labels.items()})
