"""Which attempts a catch model may learn from."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from models.examples import UNLABELLED, Examples
from models.options import Settings
from pipeline.catch.attempts import Attempt, Outcome
from pipeline.catch.label_sheet import in_order
from pipeline.catch.windows import is_padded
from pipeline.store.project import Project
from pipeline.texts import counted

_LABELS: dict[Outcome | None, int] = {Outcome.CATCH: 1, Outcome.DROP: 0}


def catch_examples(project: Project, settings: Settings, simulated: bool, needs_sound: bool) -> Examples:
    recordings = project.recordings.by_id
    attempts = [a for a in project.attempts.by_id.values() if recordings[a.recording].simulated == simulated]
    attempts = in_order(project, (a for a in attempts if a.outcome is None or a.outcome.counts))
    notes = []

    def leave_out(is_unusable: Callable[[Attempt], bool], why: str) -> None:
        if count := sum(bool(attempt.outcome) for attempt in attempts if is_unusable(attempt)):
            notes.append(f"{counted(count, 'labelled attempt')} left out: {why}.")
        attempts[:] = [attempt for attempt in attempts if not is_unusable(attempt)]

    if unmarked := sum(bool(attempt.outcome) and attempt.key_frame is None for attempt in attempts):
        notes.append(f"{counted(unmarked, 'labelled attempt')} left out: no confirmed key frame.")
    attempts = [a if a.key_frame is not None else replace(a, outcome=None) for a in attempts]
    attempts = [attempt for attempt in attempts if project.suggestions.frame(attempt) is not None]
    leave_out(lambda a: needs_sound and not recordings[a.recording].has_sound, "no sound")
    hold_out = str(settings.get("hold_out", "recordings"))
    field = {"athletes": "athlete", "locations": "location"}.get(hold_out)
    if field:
        leave_out(lambda a: bool(a.outcome) and not getattr(a, field), f"no {field} named")
    if padded := sum(is_padded(a.key_time_s or 0, recordings[a.recording].duration_s) for a in attempts if a.outcome):
        notes.append(f"{counted(padded, 'window')} padded, past a recording's end.")
    return Examples(
        ids=[attempt.id for attempt in attempts],
        frames=[project.suggestions.frame(attempt) or 0 for attempt in attempts],
        labels=np.array([_LABELS.get(attempt.outcome, UNLABELLED) for attempt in attempts], np.int8),
        groups=_linked(attempts, field) if field else [attempt.recording for attempt in attempts],
        group_name=hold_out,
        simulated=simulated,
        notes=tuple(notes),
        subclasses=[attempt.subclasses for attempt in attempts],
    )


def _linked(attempts: list[Attempt], field: str) -> list[str]:
    """Athletes or locations that share a recording form one group, since a recording is never divided."""
    parents: dict[str, str] = {}

    def root(name: str) -> str:
        while parents.setdefault(name, name) != name:
            parents[name] = parents[parents[name]]
            name = parents[name]
        return name

    for attempt in attempts:
        if attempt.outcome:
            parents[root(attempt.recording)] = root(f"{field} {getattr(attempt, field).casefold()}")
    return [root(attempt.recording) for attempt in attempts]
