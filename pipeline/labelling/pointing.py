"""A person can point out the ball in any frame of its flight. These rules say what that changes.

A click may be a slip, so it changes a key frame only if a flight passes through it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.catch.attempts import WINDOW_AFTER_S, Attempt, BallMark, Change, Recording
from pipeline.catch.throws import Throw
from pipeline.labelling.edits import Moment, new_attempt
from pipeline.labelling.suggesting import is_one_throw
from pipeline.store.project import Project
from pipeline.store.sightings import SAME_THROW_S, Sighted

_REACH = 0.5
"""A ball that is touched lies within this share of a person's height from their box."""


@dataclass(frozen=True)
class Correction:
    """A correction gives an attempt its key frame and its ball's mark, together with the tracks that lead there."""

    change: Change
    sighted: Sighted


def correction_for(
    project: Project,
    recording: Recording,
    attempts: Sequence[Attempt],
    watched: Attempt | None,
    ball: BallMark,
    throw: Throw,
) -> Correction | None:
    """Return what a click changes, or None if it seems to have missed.

    `attempts` are all of the recording's, `watched` was the current one, and `throw` goes through the click.
    """
    attempt: Attempt | None
    if watched and watched.key_frame == ball.frame:  # a person has said both when and where
        if not (throw.flights or _may_be_unseen_ball(project, watched, ball, throw)):
            return None
        attempt, throw = watched, replace(throw, frame=ball.frame, place=ball.place)
    elif throw.flights:
        attempt = _attempt_of(project, recording, attempts, watched, throw)
    else:
        return None
    touch = Moment(recording.id, int(throw.frame), float(project.recordings.index(recording.id).times_s[throw.frame]))
    after = replace(attempt or new_attempt(touch, watched), key_frame=touch.frame, key_time_s=touch.time_s, ball=ball)
    return Correction(Change(attempt, after), Sighted.of(after, throw))


def _may_be_unseen_ball(project: Project, attempt: Attempt, ball: BallMark, throw: Throw) -> bool:
    """A click with no flight is believed if it is within a person's reach, or if no place is known that it spoils."""
    if project.sightings.ball_place(attempt) is None:
        return True
    person = throw.athlete.box_at(ball.frame) if throw.athlete else None
    return person is not None and person.distance_to(ball.place) <= _REACH * person.height


def _attempt_of(
    project: Project, recording: Recording, attempts: Sequence[Attempt], watched: Attempt | None, throw: Throw
) -> Attempt | None:
    """Return the attempt that the throw belongs to, or None if it is one that nobody has marked or suggested."""

    def frames_off(attempt: Attempt) -> float:
        frame = project.suggestions.frame(attempt)
        return float("inf") if frame is None else abs(frame - throw.frame)

    nearest = min(attempts, key=frames_off, default=None)
    if nearest and frames_off(nearest) <= recording.frames_in(SAME_THROW_S):
        return nearest
    if watched is None or is_one_throw(recording, attempts) or project.suggestions.frame(watched) is None:
        return watched
    is_corrected = not watched.labelled and frames_off(watched) <= recording.frames_in(WINDOW_AFTER_S)
    return watched if is_corrected else None
