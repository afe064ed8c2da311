"""A training run, from a project's labels to a finished run folder."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from models.catalogue import CLASS_NAMES, ModelSpec, model_named
from models.examples import Examples
from models.learner import Epoch
from models.model_file import MODEL_NAME, SavedModel
from models.options import Settings, complete
from models.prediction import mark_predictions, new_run_id
from models.report import Report, Round
from models.splits import Split, k_fold, shortfall, single_split
from pipeline.errors import SidelineError
from pipeline.files import replacing
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run

_FOLDS = 5


@dataclass(frozen=True)
class Trained:
    run: Run
    predictions: list[Prediction]

    def store(self, project: Project) -> None:
        project.runs.add(self.run, self.predictions)


def what_is_missing(spec: ModelSpec, settings: Settings, examples: Examples) -> str | None:
    """Why training cannot start, if it cannot."""
    missing = shortfall(examples, CLASS_NAMES[spec.sport], _FOLDS if settings["split"] == "5-fold" else 3)
    return missing and " ".join([missing, *(note for note in examples.notes if "left out" in note)])


def splits_for(settings: Settings, examples: Examples) -> list[Split]:
    seed = int(settings["seed"])
    return k_fold(examples, _FOLDS, seed) if settings["split"] == "5-fold" else single_split(examples, seed)


def train(root: Path, model: str, given: Mapping[str, object], progress: Progress) -> Trained:
    """Score on held-out data, refit on all of it, and write the run's folder whole or not at all."""
    started = time.monotonic()
    spec = model_named(model)
    settings = complete(spec.options, given)
    with Project(root, writable=False) as project:
        examples = spec.examples(project, settings)
        if missing := what_is_missing(spec, settings, examples):
            raise SidelineError(missing)
        splits = splits_for(settings, examples)
        progress.report(0, "Loading the model")
        learner = spec.build(settings)
        inputs = learner.inputs(project, examples, progress.part(0, 0.1))
    rounds: list[Round] = []
    curves = _Curves(progress)
    edges = np.linspace(0.1, 0.85, len(splits) + 1)
    for split, start, end in zip(splits, edges, edges[1:], strict=False):
        curves.begin(f"Round {len(rounds) + 1} of {len(splits)}: " if len(splits) > 1 else "")
        learner.fit(inputs, examples, split, curves.part(start, end))
        parts = split.train, split.validation, split.test, learner.predict(inputs, split.test)
        rounds.append(Round(*(part.tolist() for part in parts)))
        if progress.stop_requested:
            break
    learner.refit(inputs, examples, progress.part(0.85, 0.98))
    progress.report(0.98, "Saving the run")
    report = Report(
        model=model,
        settings=settings,
        fingerprint=examples.fingerprint,
        simulated=examples.simulated,
        group_name=examples.group_name,
        ids=examples.ids,
        frames=examples.frames,
        labels=examples.labels.tolist(),
        groups=examples.groups,
        rounds=rounds,
        epochs=curves.epochs,
        notes=[*examples.notes, *["Training was stopped early."] * progress.stop_requested],
        duration_s=time.monotonic() - started,
    )
    trained_on = [examples.ids[row] for row in examples.labelled]
    saved = SavedModel(spec, settings, examples.simulated, trained_on, learner.weights())
    probabilities = learner.predict(inputs, np.arange(len(examples)))
    created = datetime.now(UTC).isoformat(timespec="seconds")
    accuracy = report.scores.balanced_accuracy.value
    run = Run(new_run_id(root, model), model, spec.sport, created, examples.simulated, accuracy)
    with replacing(root / "runs" / run.id) as folder:
        folder.mkdir()
        report.save(folder)
        saved.save(folder / MODEL_NAME)
    return Trained(run, mark_predictions(examples, probabilities, saved, report))


class _Curves(Progress):
    """Passes everything on, and keeps the current round's epochs."""

    def __init__(self, outer: Progress) -> None:
        self._outer = outer
        self.begin("")

    def begin(self, prefix: str) -> None:
        self._prefix = prefix
        self.epochs: list[Epoch] = []

    def report(self, fraction: float, text: str) -> None:
        self._outer.report(fraction, self._prefix + text)

    def deliver(self, value: object) -> None:
        if isinstance(value, Epoch):
            self.epochs.append(value)
        self._outer.deliver(value)

    @property
    def stop_requested(self) -> bool:
        return self._outer.stop_requested
