"""Each function here works out what one label key changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pipeline.catch.attempts import ARRIVALS, Attempt, Change, Outcome
from pipeline.labelling.accepting import with_key_frame
from pipeline.store.project import Project


@dataclass(frozen=True)
class Moment:
    """A moment is one frame of a recording, with the time at which it shows."""

    recording: str
    frame: int
    time_s: float


def new_attempt(moment: Moment, like: Attempt | None) -> Attempt:
    """Make an attempt that takes who and where from `like`, since those seldom change within a recording."""
    attempt = Attempt(moment.recording, key_frame=moment.frame, key_time_s=moment.time_s)
    if like is None:
        return attempt
    return replace(attempt, athlete=like.athlete, location=like.location, background=like.background)


def set_fields(attempts: Sequence[Attempt], **values: Any) -> list[Change]:
    return [Change(attempt, replace(attempt, **values)) for attempt in attempts]


def set_key_frame(attempt: Attempt, moment: Moment) -> list[Change]:
    return set_fields([attempt], key_frame=moment.frame, key_time_s=moment.time_s)


def set_outcome(attempts: Sequence[Attempt], outcome: Outcome | None) -> list[Change]:
    return set_fields(attempts, outcome=outcome)


def set_seen_outcome(project: Project, attempts: Sequence[Attempt], outcome: Outcome) -> list[Change]:
    """One attempt is on screen with its suggested key frame, so labelling it confirms that too."""
    if len(attempts) == 1:
        return [Change(attempts[0], replace(with_key_frame(project, attempts[0]), outcome=outcome))]
    return set_outcome(attempts, outcome)


def next_quadrant(project: Project, attempts: Sequence[Attempt]) -> list[Change]:
    """Give them all the quadrant that comes after the first one's."""
    shown = project.sightings.quadrant(attempts[0]) if attempts else ""
    following = ARRIVALS[(ARRIVALS.index(shown) + 1) % len(ARRIVALS)] if shown in ARRIVALS else ARRIVALS[0]
    return set_fields(attempts, quadrant=following)


def cuttable(project: Project, attempts: Sequence[Attempt]) -> dict[str, float]:
    """Return the strengths, by attempt, of the suggested throws that neither an outcome nor the rig vouches for."""
    waiting = (project.suggestions.pending(each) for each in attempts if not (each.outcome or each.thrown))
    return {each.attempt: each.strength for each in waiting if each and each.strength is not None}


def toggle_flag(attempts: Sequence[Attempt]) -> list[Change]:
    return set_fields(attempts, flagged=not all(attempt.flagged for attempt in attempts))


def toggle_subclass(attempts: Sequence[Attempt], name: str) -> list[Change]:
    """Give the subclass to all the attempts, or take it away if all have it."""
    added = set() if all(name in attempt.subclasses for attempt in attempts) else {name}
    changes = []
    for attempt in attempts:
        subclasses = (set(attempt.subclasses) - {name}) | added
        changes.append(Change(attempt, replace(attempt, subclasses=tuple(sorted(subclasses)))))
    return changes
