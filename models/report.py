"""`run.json` records what a run was given, how it was split, and what it predicted."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from models.examples import Examples, Note, NoteKind
from models.learner import Epoch
from models.options import Value
from models.scores import ChanceScores, Scores, balanced_fit, score, score_chances
from pipeline.errors import FileError
from pipeline.store.runs import Basis, Prediction, Unlike
from pipeline.store.upgrades.runs import unpacked_stamp

REPORT_NAME = "run.json"
FORMAT_VERSION = 3
_ONE_MATCH_IN_FORMAT_1 = "One match is weak evidence: the scores say little about other matches or teams."


@dataclass(frozen=True)
class Round:
    """A round is one fit on one split, and what it said of the held-out part.

    The parts are row numbers into the report.
    """

    train: list[int]
    validation: list[int]
    test: list[int]
    probabilities: list[float]
    """Each row of `test` has one."""
    threshold: float = 0.5
    chosen: str = ""
    """This is what the search of settings chose."""
    baselines: dict[str, list[bool]] = field(default_factory=dict)
    """This is what a coin, and any simpler model, calls each of `test`."""
    beats_chance: list[bool] = field(default_factory=list)
    """This says, for each of `test`, whether the round's model had beaten a coin on examples like it.

    Format 1 has none.
    """
    unlike: list[str] = field(default_factory=list)
    """Each of `test` has a value of `Unlike`, or an empty one. Formats 1 and 2 have none."""

    @property
    def called(self) -> np.ndarray:
        return np.array(self.probabilities) >= self.threshold


def round_accuracies(rounds: Sequence[Round], labels: np.ndarray) -> np.ndarray:
    """Return (rounds, 1 + baselines) balanced accuracies: the model's, then each baseline's."""
    calls = [(labels[each.test], [each.called, *each.baselines.values()]) for each in rounds]
    return np.array([[balanced_fit(truth, np.array(called, float)).accuracy for called in by] for truth, by in calls])


def wilcoxon_p_values(rounds: Sequence[Round], labels: np.ndarray) -> dict[str, float]:
    """Return the one-sided p-value against each baseline."""
    from scipy.stats import wilcoxon

    ours, *others = round_accuracies(rounds, labels).T
    gains = zip(rounds[0].baselines, (ours - theirs for theirs in others), strict=True)
    return {name: float(wilcoxon(gain, alternative="greater").pvalue) if gain.any() else 1.0 for name, gain in gains}


@dataclass(frozen=True)
class Report:
    """A report holds a run's examples and rounds, from which every score is worked out.

    It names no person and no file.
    """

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
    """These are the last round's."""
    notes: list[Note]
    duration_s: float
    p_values: dict[str, float] = field(default_factory=dict)
    """These test that it beats each baseline. They are kept, since loading SciPy's tests would freeze the window."""
    teams: list[int] = field(default_factory=list)
    directions: list[int] = field(default_factory=list)
    unread_ids: list[str] = field(default_factory=list)
    """These labelled examples were left out because their files could not be read."""

    @cached_property
    def examples(self) -> Examples:
        """These are the examples as they were when the run was trained."""
        return Examples(
            ids=self.ids,
            frames=self.frames,
            labels=np.array(self.labels),
            groups=self.groups,
            group_name=self.group_name,
            simulated=self.simulated,
            teams=self.teams,
            directions=self.directions,
        )

    def _by_row[T](self, values: Callable[[Round], Iterable[T]]) -> dict[int, T]:
        """Return each tested row's value, from the first round that held it out.

        A mean over rounds would score a committee of models, which does better than the one that is kept.
        """
        found: dict[int, T] = {}
        for round_ in self.rounds:
            for row, value in zip(round_.test, values(round_), strict=True):
                found.setdefault(row, value)
        return found

    @cached_property
    def held_out(self) -> dict[int, float]:
        """These are the held-out probabilities, by row."""
        return self._by_row(lambda round_: round_.probabilities)

    @cached_property
    def called(self) -> dict[int, bool]:
        return self._by_row(lambda round_: round_.called.tolist())

    @cached_property
    def round_of(self) -> dict[int, int]:
        """This gives, for each held-out row, the position of the round whose prediction counts."""
        found: dict[int, int] = {}
        for position, round_ in enumerate(self.rounds):
            for row in round_.test:
                found.setdefault(row, position)
        return found

    @cached_property
    def thresholds(self) -> dict[int, float]:
        """The thresholds are by held-out row.

        Each round sets its own threshold, and no single one gives the run's scores.
        """
        return {row: self.rounds[position].threshold for row, position in self.round_of.items()}

    @cached_property
    def _beats_chance(self) -> dict[int, bool]:
        return self._by_row(lambda round_: round_.beats_chance or [True for _ in round_.test])

    @cached_property
    def _unlike(self) -> dict[int, str]:
        return self._by_row(lambda round_: round_.unlike or ["" for _ in round_.test])

    def prediction(self, row: int, run_id: str = "") -> Prediction:
        """Return the held-out prediction that the scores count for a row."""
        return Prediction(
            item=self.ids[row],
            frame=self.frames[row],
            probability=self.held_out[row],
            basis=Basis.HELD_OUT,
            positive=self.called[row],
            threshold=self.thresholds[row],
            beats_chance=self._beats_chance[row],
            team=self.examples.team(row),
            direction=self.examples.direction(row),
            unlike=Unlike(self._unlike[row]) if self._unlike[row] else None,
            run=run_id,
        )

    def leaked_rows(self, today: Examples) -> set[int]:
        """Return the held-out rows whose round learnt from a copy of their footage, as far as is known today."""
        row_today = {id_: row for row, id_ in enumerate(today.ids)}
        known = {row: row_today[id_] for row, id_ in enumerate(self.ids) if id_ in row_today}
        leaked = set()
        for position, round_ in enumerate(self.rounds):
            sources_by_footage = defaultdict(set)
            for learnt in (known[row] for row in round_.train + round_.validation if row in known):
                sources_by_footage[today.footage[learnt]].add(today.sources[learnt])
            for row in (row for row in round_.test if row in known and self.round_of[row] == position):
                if sources_by_footage[today.footage[known[row]]] - {today.sources[known[row]]}:
                    leaked.add(row)
        return leaked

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

    @cached_property
    def chance_scores(self) -> ChanceScores:
        rows = list(self.held_out)
        probabilities = np.array(list(self.held_out.values()))
        return score_chances(self.examples.labels[rows], probabilities, [self.groups[row] for row in rows])

    def baseline_scores(self, name: str) -> Scores:
        return self.scores_of(self._by_row(lambda round_: round_.baselines[name]))

    def save(self, folder: Path) -> None:
        # An undefined score is written as null: NaN is not JSON.
        scores = json.loads(json.dumps(asdict(self.scores)), parse_constant=lambda _: None)
        values = asdict(self) | {"format": FORMAT_VERSION, "scores": scores}
        (folder / REPORT_NAME).write_text(json.dumps(values), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Report":
        path = folder / REPORT_NAME
        try:
            values = json.loads(path.read_text(encoding="utf-8"))
            del values["scores"]
            if values.pop("format", 1) == 1:
                _upgrade_format_1(values)
            values["notes"] = [Note(note["text"], NoteKind(note["kind"])) for note in values["notes"]]
            values["rounds"] = [Round(**round_) for round_ in values["rounds"]]
            values["epochs"] = [Epoch(**epoch) for epoch in values["epochs"]]
            return cls(**values)
        except (OSError, ValueError, KeyError, TypeError):
            raise FileError(path, f"is missing or damaged in {folder}") from None

    @classmethod
    def load_if_any(cls, folder: Path) -> "Report | None":
        """A model that came from a file has no report."""
        return cls.load(folder) if (folder / REPORT_NAME).exists() else None


def _upgrade_format_1(values: dict[str, Any]) -> None:
    """Format 1 kept notes as bare text, and packed each possession's team and direction into its frame."""
    values["notes"] = [
        {"text": text, "kind": NoteKind.WEAK_EVIDENCE if text == _ONE_MATCH_IN_FORMAT_1 else NoteKind.REMARK}
        for text in values["notes"]
    ]
    if "protocol" in values["settings"]:
        stamps = [unpacked_stamp(stamp) for stamp in values["frames"]]
        for name, column in (("frames", "frame"), ("teams", "team"), ("directions", "direction")):
            values[name] = [stamp[column] for stamp in stamps]
