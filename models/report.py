"""`run.json`: what a run was given, how it was split, and what it predicted."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from models.learner import Epoch
from models.options import Value
from models.scores import Scores, score
from pipeline.errors import FileError

REPORT_NAME = "run.json"


@dataclass(frozen=True)
class Round:
    """Row numbers into the report's items."""

    train: list[int]
    validation: list[int]
    test: list[int]
    probabilities: list[float]
    """For `test`."""


@dataclass(frozen=True)
class Report:
    model: str
    settings: dict[str, Value]
    fingerprint: str
    simulated: bool
    group_name: str
    ids: list[str]
    frames: list[int]
    labels: list[int]
    groups: list[str]
    rounds: list[Round]
    epochs: list[Epoch]
    """The last round's."""
    notes: list[str]
    duration_s: float

    @cached_property
    def held_out(self) -> dict[int, float]:
        """Each tested row's probability, averaged over the rounds that held it out."""
        seen: dict[int, list[float]] = {}
        for round_ in self.rounds:
            for row, probability in zip(round_.test, round_.probabilities, strict=True):
                seen.setdefault(row, []).append(probability)
        return {row: sum(values) / len(values) for row, values in seen.items()}

    @cached_property
    def scores(self) -> Scores:
        rows = list(self.held_out)
        predicted = np.array(list(self.held_out.values())) >= 0.5
        return score(np.array(self.labels)[rows], predicted, [self.groups[row] for row in rows])

    def save(self, folder: Path) -> None:
        # An undefined score is written as null: NaN is not JSON.
        scores = json.loads(json.dumps(asdict(self.scores)), parse_constant=lambda _: None)
        (folder / REPORT_NAME).write_text(json.dumps(asdict(self) | {"scores": scores}), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Report":
        path = folder / REPORT_NAME
        try:
            values = json.loads(path.read_text(encoding="utf-8"))
            del values["scores"]
            values["rounds"] = [Round(**round_) for round_ in values["rounds"]]
            values["epochs"] = [Epoch(**epoch) for epoch in values["epochs"]]
            return cls(**values)
        except (OSError, ValueError, KeyError, TypeError):
            raise FileError(path, f"is missing or damaged in {folder}") from None
