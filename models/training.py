"""A training run leads from a project's labels to a finished run folder."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from models.catalogue import ModelSpec, model_named
from models.evaluation import FOLDS, Evaluation
from models.examples import Examples, Note
from models.learner import Began, Learner, read_inputs
from models.model_file import SavedModel
from models.options import Settings, complete
from models.prediction import copies_of_training_data, fresh_predictions, with_bases
from models.report import Report, Round, wilcoxon_p_values
from models.splits import shortfall
from pipeline.errors import SidelineError
from pipeline.files import replacing
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import MODEL_NAME, Prediction, Run
from pipeline.tasks import TASKS
from pipeline.texts import now_text

_PARTS_OF_A_SPLIT = 3
_CHECKED = 0.1
"""So much of the reading is done when copies have been looked for."""
_LEARNT = 0.98
"""So much of a training is done when only predicting and saving remain."""


@dataclass(frozen=True)
class Trained:
    """The result holds a finished run, for the process that owns the project to store."""

    run: Run
    predictions: list[Prediction]
    problems: tuple[str, ...] = ()
    """Each file that could not be read has a line here."""

    def store(self, project: Project) -> None:
        with project.database.transaction():
            project.runs.add(self.run, self.predictions)
            if project.runs.shown(self.run.sport) == self.run.id:
                TASKS[self.run.sport].adopt(project, self.run)


def what_is_missing(spec: ModelSpec, settings: Settings, examples: Examples) -> str | None:
    """Say why training cannot start, if it cannot."""
    parts = FOLDS if settings.get("split") == "5-fold" else _PARTS_OF_A_SPLIT
    missing = shortfall(examples, spec.task.classes, parts)
    return missing and " ".join([missing, *examples.left_out, spec.task.advice_on_too_few]).strip()


def _checked(spec: ModelSpec, settings: Settings, examples: Examples) -> Examples:
    if missing := what_is_missing(spec, settings, examples):
        raise SidelineError(missing)
    return examples


def trainable(project: Project, spec: ModelSpec, settings: Settings) -> Examples:
    return _checked(spec, settings, spec.examples(project, settings))


def trainable_inputs(
    project: Project, spec: ModelSpec, learner: Learner, examples: Examples, progress: Progress
) -> tuple[Examples, object]:
    """Return the examples that can be read, with their inputs, if they are still enough to train on."""
    examples, inputs = read_inputs(project, learner, examples, progress)
    return _checked(spec, learner.settings, examples), inputs


def train(root: Path, model: str, given: Mapping[str, object], progress: Progress) -> Trained:
    """Score on held-out data, refit on all of it, and write the run's folder whole or not at all."""
    started = time.monotonic()
    spec = model_named(model)
    settings = complete(spec.options, given)
    with Project(root, writable=False) as project:
        reading = progress.part(0, spec.reading_share)
        spec.task.find_copies(project, reading.part(0, _CHECKED))
        examples = trainable(project, spec, settings)
        progress.deliver(Began(model, examples.simulated))
        reading.report(_CHECKED, "Loading the model")
        learner = spec.build(settings)
        examples, inputs = trainable_inputs(project, spec, learner, examples, reading.part(_CHECKED, 1))
        evaluation = Evaluation(project, spec, learner, examples, inputs)
        copies = copies_of_training_data(project, spec.task, (examples.ids[row] for row in examples.labelled))
    learning, scoring_share = progress.part(spec.reading_share, _LEARNT), evaluation.rounds / (evaluation.rounds + 1)
    rounds = evaluation.run(learning.part(0, scoring_share))
    learner.refit(inputs, examples, learning.part(scoring_share, 1))
    progress.report(_LEARNT, "Predicting, and saving the run")
    report = _report(spec, settings, evaluation, rounds, progress.stop_requested, time.monotonic() - started)
    saved = SavedModel.of(spec, learner, examples, examples.labelled)
    held_out = [report.prediction(row) for row in report.held_out]
    fresh = fresh_predictions(learner, inputs, examples)
    predictions = with_bases(fresh, examples, held_out, set(saved.trained_on), copies)
    with Project(root, writable=False) as project:
        accuracy = report.scores.balanced_accuracy.value
        run = Run(project.runs.new_id(model), model, spec.task.sport, now_text(), examples.simulated, accuracy)
        with replacing(project.runs.folder(run.id)) as folder:
            folder.mkdir()
            report.save(folder)
            saved.save(folder / MODEL_NAME)
            evaluation.keep_models(set(report.round_of.values()), folder)
    evaluation.forget()
    return Trained(run, predictions, examples.problems)


def _report(
    spec: ModelSpec, settings: Settings, evaluation: Evaluation, rounds: list[Round], stopped: bool, duration_s: float
) -> Report:
    examples = evaluation.examples
    return Report(
        model=spec.name,
        settings=dict(settings),
        fingerprint=examples.fingerprint,
        simulated=examples.simulated,
        group_name=examples.group_name,
        ids=examples.ids,
        frames=examples.frames,
        labels=examples.labels.tolist(),
        groups=examples.groups,
        rounds=rounds,
        epochs=evaluation.epochs,
        notes=[*examples.notes, Note("Training was stopped early.")] if stopped else list(examples.notes),
        duration_s=duration_s,
        p_values=wilcoxon_p_values(rounds, examples.labels) if len(rounds) > 1 else {},
        teams=examples.teams,
        directions=examples.directions,
        unread_ids=list(examples.unread_ids),
    )
