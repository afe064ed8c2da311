"""Every list and export takes a project's attempts in the order that is set here."""

from collections.abc import Iterable

from pipeline.catch.attempts import Attempt
from pipeline.store.project import Project


def in_order(project: Project, attempts: Iterable[Attempt]) -> list[Attempt]:
    """Sort them by recording, as imported, then by key frame, marked or suggested."""
    position = {recording: n for n, recording in enumerate(project.recordings.by_id)}
    return sorted(attempts, key=lambda attempt: (position[attempt.recording], project.suggestions.order(attempt)))


def confirmed(project: Project) -> list[Attempt]:
    """Return the attempts in order, less the suggestions that nobody has touched."""
    return in_order(project, (a for a in project.attempts.by_id.values() if not project.suggestions.is_untouched(a)))
