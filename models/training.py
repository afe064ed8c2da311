"""A training run, from a project's labels to a finished run folder."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from models.catalogue import CLASS_NAMES, ModelSpec, model_named
from models.evaluation import FOLDS, Evaluation
from models.examples import Examples
from models.model_file import MODEL_NAME, SavedModel
from models.options import Settings, complete
from models.prediction import new_run_id, predict_all
from models.report import Report, wilcoxon_p_values
from models.splits import shortfall
from pipeline.errors import SidelineError
from pipeline.files import replacing
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run, Sport
from pipeline.texts import now_text


@dataclass(frozen=True)
class Trained:
    run: Run
    predictions: list[Prediction]

    def store(self, project: Project) -> None:
        project.runs.add(self.run, self.predictions)


def what_is_missing(spec: ModelSpec, settings: Settings, examples: Examples) -> str | None:
    """Why training cannot start, if it cannot."""
    missing = shortfall(examples, CLASS_NAMES[spec.sport], FOLDS if settings.get("split") == "5-fold" else 3)
    advice = ["Import more matches, or try the other protocol."] * (spec.sport is Sport.SOCCER)
    return missing and " ".join([missing, *examples.left_out, *advice])


def trainable(project: Project, spec: ModelSpec, settings: Settings) -> Examples:
    examples = spec.examples(project, settings)
    if missing := what_is_missing(spec, settings, examples):
        raise SidelineError(missing)
    return examples


def train(root: Path, model: str, given: Mapping[str, object], progress: Progress) -> Trained:
    """Score on held-out data, refit on all of it, and write the run's folder whole or not at all."""
    started = time.monotonic()
    spec = model_named(model)
    settings = complete(spec.options, given)
    with Project(root, writable=False) as project:
        examples = trainable(project, spec, settings)
        evaluation = Evaluation(project, spec, settings, examples, progress.part(0, spec.reading_share))
    learning, scoring_share = progress.part(spec.reading_share, 0.98), evaluation.rounds / (evaluation.rounds + 1)
    rounds = evaluation.run(learning.part(0, scoring_share))
    learner, inputs = evaluation.learner, evaluation.inputs
    learner.refit(inputs, examples, learning.part(scoring_share, 1))
    progress.report(0.98, "Predicting, and saving the run")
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
        epochs=evaluation.epochs,
        notes=[*examples.notes, *["Training was stopped early."] * progress.stop_requested],
        duration_s=time.monotonic() - started,
        p_values=wilcoxon_p_values(rounds, examples.labels) if len(rounds) > 1 else {},
    )
    trained_on = [examples.ids[row] for row in examples.labelled]
    saved = SavedModel(spec, settings, examples.simulated, trained_on, learner.weights(), examples.context)
    predictions = predict_all(learner, inputs, examples, saved, report)
    created = now_text()
    accuracy = report.scores.balanced_accuracy.value
    run = Run(new_run_id(root, model), model, spec.sport, created, examples.simulated, accuracy)
    with replacing(root / "runs" / run.id) as folder:
        folder.mkdir()
        report.save(folder)
        saved.save(folder / MODEL_NAME)
    evaluation.forget()
    return Trained(run, predictions)
