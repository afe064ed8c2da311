"""Accepting turns what Sideline offers for an attempt into a person's labels."""

from dataclasses import dataclass, replace

from pipeline.catch.attempts import Attempt, Outcome
from pipeline.catch.throws import Fate
from pipeline.store.project import Project
from pipeline.store.runs import Prediction
from pipeline.texts import folded

_OUTCOMES = {Fate.HELD: Outcome.CATCH, Fate.LOST: Outcome.DROP}
_WORDS = {Fate.HELD: "seems caught", Fate.LOST: "seems dropped", Fate.UNSURE: "unsure"}
_SEEN = {
    Fate.HELD: "The ball stays with the athlete.",
    Fate.LOST: "The ball goes on to the ground.",
    Fate.UNSURE: "The picture does not show where the ball ends up.",
}


@dataclass(frozen=True)
class UntrainedVerdict:
    """This verdict comes from what the ball is seen to do after the touch. It has no probability."""

    fate: Fate

    @property
    def outcome(self) -> Outcome | None:
        return _OUTCOMES.get(self.fate)

    @property
    def unsure(self) -> bool:
        return self.outcome is None

    @property
    def reason(self) -> str:
        return _SEEN[self.fate]

    def __str__(self) -> str:
        return _WORDS[self.fate]


def untrained_verdict(project: Project, attempt: Attempt, prediction: Prediction | None) -> UntrainedVerdict | None:
    """Return what its sighting says, unless a trained model has spoken, as `prediction`."""
    sighting = None if prediction else project.sightings.standing(attempt)
    return UntrainedVerdict(sighting.fate) if sighting else None


def predicted_outcome(prediction: Prediction) -> Outcome:
    return Outcome.CATCH if prediction.positive else Outcome.DROP


def awaits_outcome(project: Project, attempt: Attempt, prediction: Prediction | None) -> bool:
    """Say whether its verdict is unsure, so that a person has to give the outcome."""
    verdict = prediction or untrained_verdict(project, attempt, prediction)
    return attempt.outcome is None and verdict is not None and verdict.unsure


def with_key_frame(project: Project, attempt: Attempt) -> Attempt:
    """Return the attempt with its suggested key frame, if it has no other."""
    found = project.suggestions.pending(attempt)
    return replace(attempt, key_frame=found.frame, key_time_s=found.time_s) if found else attempt


def accepted(project: Project, attempt: Attempt, prediction: Prediction | None) -> Attempt:
    """Suggestions fill only what is empty, and only in an attempt that is not labelled yet.

    An unsure verdict fills nothing.
    """
    if attempt.labelled:
        return attempt
    outcome, subclasses = None, _movements(project, attempt)
    if untrained := untrained_verdict(project, attempt, prediction):
        outcome = untrained.outcome
    elif prediction and not prediction.unsure:
        outcome, subclasses = predicted_outcome(prediction), prediction.subclasses or subclasses
    attempt = with_key_frame(project, attempt)
    return replace(attempt, outcome=attempt.outcome or outcome, subclasses=attempt.subclasses or subclasses)


def _movements(project: Project, attempt: Attempt) -> tuple[str, ...]:
    """Return the movements that were seen, as far as the project has subclasses of their names."""
    sighting = project.sightings.standing(attempt)
    if sighting is None or not sighting.movements:
        return ()
    return tuple(sorted(name for name in project.attempts.subclasses if folded(name) in sighting.movements))
