"""A run's features, splits and held-out predictions are offered here as data frames."""

import polars as pl

from models.examples import UNLABELLED
from models.learner import read_inputs
from models.loaded import model_of
from models.prediction import check_rules
from models.report import Report
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Run


def _report_of(project: Project, run: Run) -> Report:
    if report := Report.load_if_any(project.runs.folder(run.id)):
        return report
    raise SidelineError(f"{run.id} has no splits or scores, as with a model from another project")


def splits_table(project: Project, run: Run) -> pl.DataFrame:
    """Return a row for each example in each round, with the part that it was in."""
    report = _report_of(project, run)
    rows = [
        (number, report.ids[row], report.groups[row], part)
        for number, round_ in enumerate(report.rounds, start=1)
        for part, members in {"train": round_.train, "validation": round_.validation, "test": round_.test}.items()
        for row in members
    ]
    return pl.DataFrame(rows, {"round": int, "id": str, "group": str, "part": str}, orient="row")


def held_out_table(project: Project, run: Run) -> pl.DataFrame:
    """Return the predictions that the run's scores count, with the labels as they were when it was trained."""
    report = _report_of(project, run)
    rows = sorted(report.held_out)
    return pl.DataFrame(
        {
            "id": [report.ids[row] for row in rows],
            "group": [report.groups[row] for row in rows],
            "round": [report.round_of[row] + 1 for row in rows],
            "label": [bool(report.labels[row]) for row in rows],
            "probability": [report.held_out[row] for row in rows],
            "threshold": [report.thresholds[row] for row in rows],
            "predicted": [report.called[row] for row in rows],
            "simulated": run.simulated,
        }
    )


def features_table(project: Project, run: Run, progress: Progress) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """Return what the run's model reads of each of the project's examples, and the files that it cannot read."""
    saved, learner = model_of(project, run)
    check_rules(project, run, saved)
    if not learner.has_features:
        raise SidelineError(
            f"{run.id} is a network, which reads pictures, sound or rhythms and has no table of features. "
            "The exports hdf5 and rhythms hold its inputs."
        )
    examples = saved.spec.examples(project, saved.settings, saved.simulated)
    examples, inputs = read_inputs(project, learner, examples, progress)
    labels = [None if label == UNLABELLED else bool(label) for label in examples.labels.tolist()]
    about = {"id": examples.ids, "label": pl.Series(labels, dtype=pl.Boolean), "simulated": run.simulated}
    return pl.DataFrame(about | learner.named_features(inputs)), examples.problems
