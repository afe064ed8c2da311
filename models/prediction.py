"""Prediction uses a trained model on a project, its own or another's."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from models.data_changes import changes_since
from models.examples import Examples
from models.learner import Learner, read_inputs
from models.model_file import SavedModel, load_model, read_model
from models.report import Report
from models.tasks import LearningTask
from pipeline.errors import SidelineError
from pipeline.files import content_hash, replacing
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import MODEL_NAME, Basis, Prediction, Run
from pipeline.tasks import TASKS
from pipeline.texts import counted, now_text

# These shares of the progress are reached when each step is done.
_LOADED, _CHECKED, _READ = 0.05, 0.2, 0.9
_HASH_DIGITS = 8


@dataclass(frozen=True)
class Predicted:
    """The result holds a run's fresh predictions, for the process that owns the project to store."""

    run: Run
    predictions: list[Prediction]
    problems: tuple[str, ...] = ()
    """Each file that could not be read has a line here."""
    changes: str = ""
    """This says what has changed in the labels since the run was trained, if anything has."""

    def store(self, project: Project) -> None:
        with project.database.transaction():
            if self.run not in project.runs.all():
                project.runs.add(self.run, [])
            project.runs.show_predictions(self.run, self.predictions)
            TASKS[self.run.sport].adopt(project, self.run)

    def __str__(self) -> str:
        return f"{counted(len(self.predictions), 'prediction')} by {self.run.title}"


def predict(root: Path, run: Run, progress: Progress) -> Predicted:
    with Project(root, writable=False) as project:
        return _predict(project, run, project.runs.folder(run.id) / MODEL_NAME, progress)


def predict_with_file(root: Path, path: Path, progress: Progress) -> Predicted:
    """The file joins the project as a run without scores, once however often it is used."""
    saved = read_model(path)
    run_id = f"{saved.spec.name}-from-{content_hash(path)[:_HASH_DIGITS]}"
    with Project(root, writable=False) as project:
        known = (run for run in project.runs.all() if run.id == run_id)
        run = next(known, Run(run_id, saved.spec.name, saved.spec.task.sport, now_text(), saved.simulated, None))
        predicted = _predict(project, run, path, progress)
        with replacing(project.runs.folder(run_id) / MODEL_NAME) as partial:
            shutil.copyfile(path, partial)
    return predicted


def _predict(project: Project, run: Run, path: Path, progress: Progress) -> Predicted:
    progress.report(0, "Loading the model")
    saved, learner = load_model(path)
    saved.spec.task.find_copies(project, progress.part(_LOADED, _CHECKED))
    examples, inputs = read_inputs(project, learner, readable(project, run, saved), progress.part(_CHECKED, _READ))
    progress.report(_READ, "Predicting")
    report = Report.load_if_any(project.runs.folder(run.id))
    held_out = _still_held_out(project, run, report, examples) if report else []
    copies = copies_of_training_data(project, saved.spec.task, saved.trained_on, saved.trained_sources)
    fresh = fresh_predictions(learner, inputs, examples)
    predictions = with_bases(fresh, examples, held_out, set(saved.trained_on), copies)
    return Predicted(run, predictions, examples.problems, changes_since(project, run, report) if report else "")


def check_rules(project: Project, run: Run, saved: SavedModel) -> None:
    if saved.context != (context := saved.spec.task.context(project)):
        how = "Change them back in Replay, or train again"
        raise SidelineError(
            f"{run.id} was made for other rules ({saved.context}) than the project's ({context}). {how}"
        )


def readable(project: Project, run: Run, saved: SavedModel) -> Examples:
    """Return everything in the project that the model can judge."""
    check_rules(project, run, saved)
    settings = saved.settings | {"hold_out": saved.spec.option("hold_out").default, "windows": "first"}
    examples = saved.spec.examples(project, settings, saved.simulated)
    if not len(examples):
        kind = "simulated" if saved.simulated else "real"
        cause = f"{run.id} was trained on {kind} data, and the project has no {kind} item that it can read."
        raise SidelineError(" ".join([cause, *examples.left_out]))
    return examples


def fresh_predictions(learner: Learner, inputs: object, examples: Examples) -> list[Prediction]:
    """Return what the learner says of each example, as if every one were new to it."""
    rows = np.arange(len(examples))
    probabilities = learner.predict(inputs, rows).tolist()
    subclasses, beats_chance = learner.predict_subclasses(inputs, rows), learner.beats_chance(inputs, rows).tolist()
    unlike = learner.unlike(inputs, rows)
    return [
        Prediction(
            item=examples.ids[row],
            frame=examples.frames[row],
            probability=probability,
            basis=Basis.NEW,
            positive=probability >= learner.threshold,
            subclasses=subclasses[row],
            threshold=learner.threshold,
            beats_chance=beats_chance[row],
            team=examples.team(row),
            direction=examples.direction(row),
            unlike=unlike[row],
        )
        for row, probability in enumerate(probabilities)
    ]


def with_bases(
    fresh: list[Prediction], examples: Examples, held_out: Iterable[Prediction], trained_on: Set[str], copies: Set[str]
) -> list[Prediction]:
    """Mark what the model was trained on. A held-out prediction is kept instead: the refitted model saw the answer."""
    held_out_by_item, predictions = {each.item: each for each in held_out}, []
    for prediction, source in zip(fresh, examples.sources, strict=True):
        if kept := held_out_by_item.get(prediction.item):
            predictions.append(replace(kept, subclasses=prediction.subclasses))
        elif prediction.item in trained_on or source in copies:
            predictions.append(replace(prediction, basis=Basis.TRAINING))
        else:
            predictions.append(prediction)
    return predictions


def _still_held_out(project: Project, run: Run, report: Report, examples: Examples) -> list[Prediction]:
    """Return the held-out predictions that stand. One whose round learnt from a copy was never really held out."""
    leaked = report.leaked_rows(examples)
    predictions = (report.prediction(row, run.id) for row in report.held_out if row not in leaked)
    task = TASKS[run.sport]
    items = dict(task.items(project, run.id, passed_over=[]))  # `examples` has named what cannot be read
    return [
        each
        for each in predictions
        if (item := items.get(task.item_id(each.item))) and task.stands(project, item, each)
    ]


def copies_of_training_data(
    project: Project, task: LearningTask, trained_on: Iterable[str], trained_sources: Iterable[str] = ()
) -> set[str]:
    """Return the recordings or matches that repeat what a model was trained on, under other examples' ids."""
    trained_here = task.sources_of(project, trained_on)
    trained_anywhere = trained_here | set(trained_sources)
    originals = task.originals(project, also=sorted(trained_anywhere))
    trained_by_original = defaultdict(set)
    for source in trained_anywhere:
        trained_by_original[originals[source]].add(source)
    copies = {source for source, original in originals.items() if trained_by_original[original] - {source}}
    # The very file that it was trained on in another project is a copy too, if its attempts were marked afresh.
    return copies | (trained_anywhere - trained_here)


def export_model(project: Project, run: Run, path: Path) -> None:
    read_model(project.runs.folder(run.id) / MODEL_NAME).save(path)
