"""`run.json`: what a run was given, how it was split, and what it predicted."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from models.learner import Epoch
from models.options import Value
from models.scores import Scores, balanced_fit, score
from pipeline.errors import FileError

REPORT_NAME = "run.json"
T = TypeVar("T")


@dataclass(frozen=True)
class Round:
    """Row numbers into the report's items."""

    train: list[int]
    validation: list[int]
    test: list[int]
    probabilities: list[float]
    """For `test`."""
    threshold: float = 0.5
    chosen: str = ""
    """By the search of settings."""
    baselines: dict[str, list[bool]] = field(default_factory=dict)
    """What a coin, and any simpler model, calls each of `test`."""

    @property
    def called(self) -> np.ndarray:
        return np.array(self.probabilities) >= self.threshold


def round_accuracies(rounds: Sequence[Round], labels: np.ndarray) -> np.ndarray:
    """(rounds, 1 + baselines) balanced: the model's, then each baseline's."""
    calls = [(labels[each.test], [each.called, *each.baselines.values()]) for each in rounds]
    return np.array([[balanced_fit(truth, np.array(called, float))[1] for called in by] for truth, by in calls])


def wilcoxon_p_values(rounds: Sequence[Round], labels: np.ndarray) -> dict[str, float]:
    """One-sided, against each baseline."""
    from scipy.stats import wilcoxon

    ours, *others = round_accuracies(rounds, labels).T
    gains = zip(rounds[0].baselines, (ours - theirs for theirs in others), strict=True)
    return {name: float(wilcoxon(gain, alternative="greater").pvalue) if gain.any() else 1.0 for name, gain in gains}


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
    p_values: dict[str, float] = field(default_factory=dict)
    """That it beats each baseline. Kept here, since loading SciPy's tests would freeze the window."""

    def _by_row(self, values: Callable[[Round], Iterable[T]]) -> dict[int, T]:
        """Each tested row's value, from the first round that held it out.

        A mean over rounds would score a committee of models, which does better than the one that is kept.
        """
        found: dict[int, T] = {}
        for round_ in self.rounds:
            for row, value in zip(round_.test, values(round_), strict=True):
                found.setdefault(row, value)
        return found

    @cached_property
    def held_out(self) -> dict[int, float]:
        """Probabilities, by row."""
        return self._by_row(lambda round_: round_.probabilities)

    @cached_property
    def called(self) -> dict[int, bool]:
        return self._by_row(lambda round_: round_.called.tolist())

    @property
    def threshold(self) -> float:
        return sum(round_.threshold for round_ in self.rounds) / len(self.rounds)

    def scores_of(self, called: Mapping[int, bool]) -> Scores:
        rows = list(called)
        labels, groups = np.array([self.labels[row] for row in rows]), [self.groups[row] for row in rows]
        return score(labels, np.array(list(called.values())), groups)

    @cached_property
    def scores(self) -> Scores:
        return self.scores_of(self.called)

    @cached_property
    def by_round(self) -> np.ndarray:
        return round_accuracies(self.rounds, np.array(self.labels))

    def baseline_scores(self, name: str) -> Scores:
        return self.scores_of(self._by_row(lambda round_: round_.baselines[name]))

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
