"""An attempt is always written down by field name, so that a field can be added without breaking old data.

A season has 25,000 attempts, which is why the functions here avoid copying them from one form to the next.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import Any

from pipeline.catch.attempts import Attempt, BallMark, Outcome
from pipeline.catch.passes import Pass
from pipeline.store.database import Record

FIELDS = [field.name for field in fields(Attempt)]
"""The table `attempts` has a column of each of these names."""

_values = attrgetter(*FIELDS)
_DEFAULTS = _values(Attempt(recording="", id=""))
_OUTCOME, _SUBCLASSES, _FLAGGED, _THROWN = map(FIELDS.index, ("outcome", "subclasses", "flagged", "thrown"))
_BALL = FIELDS.index("ball")
_PASS_FIELDS = [field.name for field in fields(Pass)]
_pass_values = attrgetter(*_PASS_FIELDS)
_OUTCOMES = {None: None} | {outcome.value: outcome for outcome in Outcome}
_encoded = json.JSONEncoder(check_circular=False).encode
_PASSES_KEPT = 1024


def to_fields(attempt: Attempt) -> dict[str, Any]:
    """Return the fields that differ from their defaults, for JSON. History, opinions and bundles keep these."""
    named = zip(FIELDS, _values(attempt), _DEFAULTS, strict=True)
    values = {name: value for name, value, default in named if value != default}
    if attempt.thrown:
        values["thrown"] = _pass_fields(attempt.thrown)
    return values


def from_fields(values: Mapping[str, Any]) -> Attempt:
    """A field that is absent takes its default."""
    typed = dict(values)
    if outcome := typed.get("outcome"):
        typed["outcome"] = _OUTCOMES[outcome]
    if thrown := typed.get("thrown"):
        typed["thrown"] = Pass(**thrown)
    if (ball := typed.get("ball")) is not None:
        typed["ball"] = BallMark(*ball)
    typed["subclasses"] = tuple(typed.get("subclasses", ()))
    typed["flagged"] = bool(typed.get("flagged"))
    return Attempt(**typed)


def to_json(attempt: Attempt) -> str:
    return _encoded(to_fields(attempt))


def from_json(text: str) -> Attempt:
    return from_fields(json.loads(text))


def to_columns(attempt: Attempt) -> list[Any]:
    """Return its values for the columns `FIELDS`."""
    values = list(_values(attempt))
    values[_SUBCLASSES] = "+".join(attempt.subclasses)
    values[_THROWN] = _pass_json(attempt.thrown) if attempt.thrown else None
    values[_BALL] = ball_to_json(attempt.ball)
    return values


def from_columns(columns: Sequence[Any]) -> Attempt:
    """Return the attempt for the values of the columns `FIELDS`."""
    values = list(columns)
    values[_OUTCOME] = _OUTCOMES[columns[_OUTCOME]]
    values[_SUBCLASSES] = tuple(columns[_SUBCLASSES].split("+")) if columns[_SUBCLASSES] else ()
    values[_FLAGGED] = bool(columns[_FLAGGED])
    values[_THROWN] = _pass_from_json(columns[_THROWN]) if columns[_THROWN] else None
    values[_BALL] = ball_from_json(columns[_BALL])
    return Attempt(*values)


def to_record(attempt: Attempt) -> Record:
    """Return its row by column name, as the bin keeps it."""
    return dict(zip(FIELDS, to_columns(attempt), strict=True))


def from_record(record: Record) -> Attempt:
    """A row that went to the bin before a column was added takes that field's default."""
    return from_columns([record.get(name, default) for name, default in zip(FIELDS, _DEFAULTS, strict=True)])


def ball_to_json(ball: BallMark | None) -> str | None:
    return _encoded(ball) if ball else None


def ball_from_json(text: str | None) -> BallMark | None:
    return BallMark(*json.loads(text)) if text else None


def _pass_fields(thrown: Pass) -> dict[str, Any]:
    """`dataclasses.asdict` gives the same, in ten times as long."""
    return dict(zip(_PASS_FIELDS, _pass_values(thrown), strict=True))


@lru_cache(maxsize=_PASSES_KEPT)
def _pass_json(thrown: Pass) -> str:
    return _encoded(_pass_fields(thrown))


@lru_cache(maxsize=_PASSES_KEPT)
def _pass_from_json(text: str) -> Pass:
    return Pass(**json.loads(text))
