"""These rules say which attempts a catch model may learn from."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from models.examples import UNLABELLED, Examples, Note, NoteKind
from models.options import Settings
from pipeline.catch.attempts import Attempt, Outcome
from pipeline.catch.windows import runs_past_ends
from pipeline.footage.copies import known_footage
from pipeline.store.ordering import in_order
from pipeline.store.project import Project
from pipeline.texts import counted, folded

_LABELS: dict[Outcome | None, int] = {Outcome.CATCH: 1, Outcome.DROP: 0}


def catch_examples(project: Project, settings: Settings, simulated: bool, needs_sound: bool) -> Examples:
    recordings = project.recordings.by_id
    attempts = [a for a in project.attempts.by_id.values() if recordings[a.recording].simulated == simulated]
    attempts = in_order(project, (a for a in attempts if a.outcome is None or a.outcome.counts))
    notes = []

    def leave_out(is_unusable: Callable[[Attempt], bool], why: str) -> None:
        if count := sum(1 for attempt in attempts if attempt.outcome and is_unusable(attempt)):
            notes.append(Note(f"{counted(count, 'labelled attempt')} left out: {why}.", NoteKind.LEFT_OUT))
        attempts[:] = [attempt for attempt in attempts if not is_unusable(attempt)]

    if unmarked := sum(1 for attempt in attempts if attempt.outcome and attempt.key_frame is None):
        text = f"{counted(unmarked, 'labelled attempt')} left out: no confirmed key frame."
        notes.append(Note(text, NoteKind.LEFT_OUT))
    attempts = [a if a.key_frame is not None else replace(a, outcome=None) for a in attempts]
    attempts = [attempt for attempt in attempts if project.suggestions.frame(attempt) is not None]
    leave_out(lambda a: needs_sound and not recordings[a.recording].has_sound, "no sound")
    hold_out = str(settings.get("hold_out", "recordings"))
    field = {"athletes": "athlete", "locations": "location"}.get(hold_out)
    if field:
        leave_out(lambda a: bool(a.outcome) and not getattr(a, field), f"no {field} named")
    if padded := sum(runs_past_ends(recordings[a.recording], a.key_time_s or 0) for a in attempts if a.outcome):
        notes.append(Note(f"{counted(padded, 'window')} padded, past a recording's end."))
    originals = known_footage(project)
    labelled = {attempt.recording for attempt in attempts if attempt.outcome}
    if copies := len(labelled) - len({originals[id_] for id_ in labelled}):
        text = f"Copies of the same footage count as one recording, and stay on one side: {copies:,} found."
        notes.append(Note(text, NoteKind.LEFT_OUT))
    footage = [originals[attempt.recording] for attempt in attempts]
    return Examples(
        ids=[attempt.id for attempt in attempts],
        frames=[project.suggestions.frame(attempt) or 0 for attempt in attempts],
        labels=np.array([_LABELS.get(attempt.outcome, UNLABELLED) for attempt in attempts], np.int8),
        groups=_linked(attempts, originals, field) if field else footage,
        group_name=hold_out,
        simulated=simulated,
        notes=tuple(notes),
        sources=[attempt.recording for attempt in attempts],
        footage=footage,
        subclasses=[attempt.subclasses for attempt in attempts],
    )


def _linked(attempts: list[Attempt], originals: dict[str, str], field: str) -> list[str]:
    """Athletes or locations that share footage form one group, since footage is never divided.

    A group is named for one of its recordings, so that a run's files hold nobody's name.
    """
    parents: dict[str, str] = {}

    def root(footage: str) -> str:
        while parents.setdefault(footage, footage) != footage:
            parents[footage] = parents[parents[footage]]
            footage = parents[footage]
        return footage

    first_footage_of: dict[str, str] = {}
    for attempt in attempts:
        if attempt.outcome:
            footage = originals[attempt.recording]
            parents[root(footage)] = root(first_footage_of.setdefault(folded(getattr(attempt, field)), footage))
    return [root(originals[attempt.recording]) for attempt in attempts]
