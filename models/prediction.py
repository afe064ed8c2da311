"""Using a trained model on a project, its own or another's."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import numpy as np

from models.examples import Examples
from models.model_file import MODEL_NAME, SavedModel, load_model, read_model
from models.report import REPORT_NAME, Report
from pipeline.errors import SidelineError
from pipeline.files import content_hash, replacing
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run


@dataclass(frozen=True)
class Predicted:
    run: Run
    predictions: list[Prediction]

    def store(self, project: Project) -> None:
        with project.database.transaction():
            if self.run not in project.runs.all():
                project.runs.add(self.run, [])
            project.runs.show_predictions(self.run, self.predictions)

    def __str__(self) -> str:
        simulated = " (simulated)" * self.run.simulated
        return f"{len(self.predictions)} predictions by {self.run.id}{simulated}"


def predict(root: Path, run: Run, progress: Progress) -> Predicted:
    with Project(root, writable=False) as project:
        folder = project.runs.folder(run.id)
        return _predict(project, run, folder / MODEL_NAME, progress)


def predict_with_file(root: Path, path: Path, progress: Progress) -> Predicted:
    """The file joins the project as a run without scores, once however often it is used."""
    saved = read_model(path)
    run_id = f"{saved.spec.name}-from-{content_hash(path)[:8]}"
    with Project(root, writable=False) as project:
        created = datetime.now(UTC).isoformat(timespec="seconds")
        known = (run for run in project.runs.all() if run.id == run_id)
        run = next(known, Run(run_id, saved.spec.name, saved.spec.sport, created, saved.simulated, None))
        predicted = _predict(project, run, path, progress)
        with replacing(project.runs.folder(run_id) / MODEL_NAME) as partial:
            shutil.copyfile(path, partial)
    return predicted


def _predict(project: Project, run: Run, path: Path, progress: Progress) -> Predicted:
    progress.report(0, "Loading the model")
    saved, learner = load_model(path)
    settings = saved.settings | {"hold_out": "recordings"}
    examples = saved.spec.examples(project, settings, saved.simulated)
    if not len(examples):
        kind = "simulated" if saved.simulated else "real"
        raise SidelineError(f"{run.id} was trained on {kind} data, and the project has no {kind} item that it can read")
    inputs = learner.inputs(project, examples, progress.part(0.05, 0.9))
    progress.report(0.9, "Predicting")
    probabilities = learner.predict(inputs, np.arange(len(examples)))
    folder = project.runs.folder(run.id)
    report = Report.load(folder) if (folder / REPORT_NAME).exists() else None
    return Predicted(run, mark_predictions(examples, probabilities, saved, report))


def mark_predictions(
    examples: Examples, probabilities: np.ndarray, saved: SavedModel, report: Report | None
) -> list[Prediction]:
    """Where the run has a held-out prediction, that one stands: the refitted model has seen the answer."""
    held_out = {(report.ids[row], report.frames[row]): p for row, p in report.held_out.items()} if report else {}
    seen = set(saved.trained_on)
    return [
        Prediction(id_, frame, held_out[id_, frame], Basis.HELD_OUT)
        if (id_, frame) in held_out
        else Prediction(id_, frame, probability, Basis.TRAINING if id_ in seen else Basis.NEW)
        for id_, frame, probability in zip(examples.ids, examples.frames, probabilities.tolist(), strict=True)
    ]


def new_run_id(root: Path, model: str) -> str:
    return next(id_ for n in count(1) if not (root / "runs" / (id_ := f"{model}-{n}")).exists())


def export_model(project: Project, run: Run, path: Path) -> None:
    read_model(project.runs.folder(run.id) / MODEL_NAME).save(path)
