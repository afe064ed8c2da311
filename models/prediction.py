"""Using a trained model on a project, its own or another's."""

import shutil
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from models.examples import Examples
from models.learner import Learner
from models.model_file import MODEL_NAME, SavedModel, load_model, read_model
from models.report import REPORT_NAME, Report
from models.zone.examples import rules_context
from pipeline.errors import SidelineError
from pipeline.files import content_hash, replacing
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run, Sport
from pipeline.texts import counted, now_text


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
        return f"{counted(len(self.predictions), 'prediction')} by {self.run.id}{simulated}"


def predict(root: Path, run: Run, progress: Progress) -> Predicted:
    with Project(root, writable=False) as project:
        folder = project.runs.folder(run.id)
        return _predict(project, run, folder / MODEL_NAME, progress)


def predict_with_file(root: Path, path: Path, progress: Progress) -> Predicted:
    """The file joins the project as a run without scores, once however often it is used."""
    saved = read_model(path)
    run_id = f"{saved.spec.name}-from-{content_hash(path)[:8]}"
    with Project(root, writable=False) as project:
        created = now_text()
        known = (run for run in project.runs.all() if run.id == run_id)
        run = next(known, Run(run_id, saved.spec.name, saved.spec.sport, created, saved.simulated, None))
        predicted = _predict(project, run, path, progress)
        with replacing(project.runs.folder(run_id) / MODEL_NAME) as partial:
            shutil.copyfile(path, partial)
    return predicted


def _predict(project: Project, run: Run, path: Path, progress: Progress) -> Predicted:
    progress.report(0, "Loading the model")
    saved, learner = load_model(path)
    examples = readable(project, run, saved)
    inputs = learner.inputs(project, examples, progress.part(0.05, 0.9))
    progress.report(0.9, "Predicting")
    folder = project.runs.folder(run.id)
    report = Report.load(folder) if (folder / REPORT_NAME).exists() else None
    return Predicted(run, predict_all(learner, inputs, examples, saved, report))


def check_rules(project: Project, run: Run, saved: SavedModel) -> None:
    if saved.spec.sport is Sport.SOCCER and saved.context != (context := rules_context(project)):
        how = "Change them back in Replay, or train again"
        raise SidelineError(
            f"{run.id} was made for other rules ({saved.context}) than the project's ({context}). {how}"
        )


def readable(project: Project, run: Run, saved: SavedModel) -> Examples:
    """Everything in the project that the model can judge."""
    check_rules(project, run, saved)
    settings = saved.settings | {"hold_out": saved.spec.option("hold_out").default, "windows": "first"}
    examples = saved.spec.examples(project, settings, saved.simulated)
    if not len(examples):
        kind = "simulated" if saved.simulated else "real"
        cause = f"{run.id} was trained on {kind} data, and the project has no {kind} item that it can read."
        raise SidelineError(" ".join([cause, *examples.left_out]))
    return examples


def predict_all(
    learner: Learner, inputs: object, examples: Examples, saved: SavedModel, report: Report | None
) -> list[Prediction]:
    """Where the run has a held-out prediction, that one stands: the refitted model has seen the answer."""
    rows, seen = np.arange(len(examples)), set(saved.trained_on)
    tested = {(report.ids[row], report.frames[row]): row for row in report.held_out} if report else {}
    judged = zip(learner.predict(inputs, rows).tolist(), learner.predict_subclasses(inputs, rows), strict=True)
    predictions = []
    for id_, frame, (probability, subclasses) in zip(examples.ids, examples.frames, judged, strict=True):
        if report and (row := tested.get((id_, frame))) is not None:
            prediction = Prediction(id_, frame, report.held_out[row], Basis.HELD_OUT, report.called[row], subclasses)
        else:
            basis = Basis.TRAINING if id_ in seen else Basis.NEW
            prediction = Prediction(id_, frame, probability, basis, probability >= learner.threshold, subclasses)
        predictions.append(prediction)
    return predictions


def new_run_id(root: Path, model: str) -> str:
    return next(id_ for n in count(1) if not (root / "runs" / (id_ := f"{model}-{n}")).exists())


def export_model(project: Project, run: Run, path: Path) -> None:
    read_model(project.runs.folder(run.id) / MODEL_NAME).save(path)
