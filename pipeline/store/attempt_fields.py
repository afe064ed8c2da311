"""How an attempt is written down: always by field name, so that a field can be added without breaking old data."""

import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from pipeline.catch.attempts import Attempt, Outcome
from pipeline.catch.passes import Pass
from pipeline.store.database import Record

_BLANK = Attempt(recording="", id="")
_DEFAULTS = {field.name: getattr(_BLANK, field.name) for field in fields(Attempt)}
_PASS_FIELDS = [field.name for field in fields(Pass)]
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}  # a look-up is far quicker than `Outcome(value)`


def to_fields(attempt: Attempt) -> dict[str, Any]:
    """The fields that differ from their defaults, as JSON can hold them. History, opinions and bundles keep these."""
    values = {name: value for name, default in _DEFAULTS.items() if (value := getattr(attempt, name)) != default}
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
    typed["subclasses"] = tuple(typed.get("subclasses", ()))
    typed["flagged"] = bool(typed.get("flagged"))
    return Attempt(**typed)


def to_json(attempt: Attempt) -> str:
    return json.dumps(to_fields(attempt))


def from_json(text: str) -> Attempt:
    return from_fields(json.loads(text))


def to_record(attempt: Attempt) -> Record:
    """Its row in the table `attempts`, which has a column for each field."""
    record = {name: getattr(attempt, name) for name in _DEFAULTS}
    record["subclasses"] = "+".join(attempt.subclasses)
    record["thrown"] = json.dumps(_pass_fields(attempt.thrown)) if attempt.thrown else None
    return record


def from_record(record: Record) -> Attempt:
    subclasses = record["subclasses"].split("+") if record["subclasses"] else ()
    thrown = json.loads(record["thrown"]) if record["thrown"] else None
    return from_fields(record | {"subclasses": subclasses, "thrown": thrown})


def _pass_fields(thrown: Pass) -> dict[str, Any]:
    """`dataclasses.asdict` gives the same, in ten times as long."""
    return {name: getattr(thrown, name) for name in _PASS_FIELDS}
