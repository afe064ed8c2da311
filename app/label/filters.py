"""The search and the filters decide which rows Label lists."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

from pipeline.catch.attempts import TEXT_FIELDS, Attempt, Outcome, Recording
from pipeline.store.runs import Basis, Prediction

_typed_texts = attrgetter(*TEXT_FIELDS)


@dataclass(frozen=True)
class Candidate:
    """A candidate is a row as a filter sees it."""

    attempt: Attempt
    has_key_frame: bool
    """A suggested key frame counts as well as a marked one."""
    prediction: Prediction | None
    strength: float | None
    """This is the strength of its suggested throw."""


@dataclass(frozen=True)
class Filter:
    """A filter is one entry in the menu beside the search."""

    keeps: Callable[[Candidate], bool]
    rank: Callable[[Candidate], float] | None = None
    """A rank makes the list a queue, with the lowest on top."""


def _is_disputed(row: Candidate) -> bool:
    outcome, prediction = row.attempt.outcome, row.prediction
    if prediction is None or prediction.basis is Basis.TRAINING or outcome is None or not outcome.counts:
        return False
    return prediction.positive != (outcome is Outcome.CATCH)


def _confidence(row: Candidate) -> float:
    return row.prediction.confidence if row.prediction else 0


def _is_suggested_throw(row: Candidate) -> bool:
    return row.attempt.key_frame is None and row.strength is not None


def _having(outcome: Outcome) -> Filter:
    return Filter(lambda row: row.attempt.outcome is outcome)


EVERYTHING = "All"
FILTERS = {
    EVERYTHING: Filter(lambda _: True),
    "Not labelled": Filter(lambda row: not row.attempt.labelled),
    **{outcome.label: _having(outcome) for outcome in Outcome},
    "Flagged": Filter(lambda row: row.attempt.flagged),
    "No subclass": Filter(lambda row: not row.attempt.subclasses),
    "No athlete": Filter(lambda row: not row.attempt.athlete),
    "Strongest first": Filter(_is_suggested_throw, rank=lambda row: -(row.strength or 0)),
    "Weakest first": Filter(_is_suggested_throw, rank=lambda row: row.strength or 0),
    "Least sure first": Filter(lambda row: row.has_key_frame and not row.attempt.labelled, rank=_confidence),
    "Model disagrees": Filter(_is_disputed, rank=lambda row: -_confidence(row)),
}


def has_words(words: list[str], recording: Recording, attempt: Attempt) -> bool:
    """`words` are in lower case."""
    kind = "simulated" if recording.simulated else ""
    texts = *_typed_texts(attempt), attempt.author, *attempt.subclasses
    text = " ".join((recording.name, recording.session, kind, *texts)).casefold()
    return all(word in text for word in words)
