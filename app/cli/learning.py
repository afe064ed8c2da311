"""`sideline train`, `predict` and `use`."""

from argparse import Namespace

from app.cli.console import run_job
from models import prediction, training
from models.catalogue import CLASS_NAMES
from models.report import Report
from pipeline.store.project import Project
from pipeline.store.runs import Run


def train(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        trained = run_job(training.train, project.root, arguments.model, dict(arguments.set), stoppable=True)
        trained.store(project)
        print(_summary(trained.run, Report.load(project.runs.folder(trained.run.id))))


def _summary(run: Run, report: Report) -> str:
    scores = report.scores
    lines = [
        f"{run.id}{' (SIMULATED data: the scores show only that the code works)' * run.simulated}",
        f"Held out: {scores.count} examples from {scores.groups} {report.group_name}; 95 % intervals in brackets",
        f"balanced accuracy {scores.balanced_accuracy}, a coin gets 0.50",
        f"accuracy          {scores.accuracy}, always naming the commoner class gets {scores.accuracy.baseline:.2f}",
    ]
    for name, of_class in reversed(list(zip(CLASS_NAMES[run.sport], scores.classes, strict=True))):
        measures = f"precision {of_class.precision}  recall {of_class.recall}  F1 {of_class.f1}"
        lines.append(f"{name:<8}{of_class.count:>5}  {measures}")
    return "\n".join(filter(None, [*lines, *report.notes, scores.caution(report.group_name)]))


def predict(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        if arguments.model:
            predicted = run_job(prediction.predict_with_file, project.root, arguments.model)
        else:
            predicted = run_job(prediction.predict, project.root, project.runs.choose(arguments.run))
        predicted.store(project)
    print(predicted)


def use(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        project.runs.use(project.runs.choose(arguments.run))
    print(f"{arguments.run} is in use")
