"""The commands on models: training, predicting, suggesting, explaining and comparing."""

from argparse import Namespace

from app.cli.console import aligned, exit_status, run_job
from models import findings, prediction, training
from models.catch import comparison
from models.report import Report
from pipeline.catch import suggesting
from pipeline.store.project import Project
from pipeline.store.runs import Run


def train(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        trained = run_job(training.train, project.root, arguments.model, dict(arguments.set), stoppable=True)
        trained.store(project)
        print(_summary(trained.run, Report.load(project.runs.folder(trained.run.id))))


def _summary(run: Run, report: Report) -> str:
    scores, baseline = report.scores, findings.baseline_text(report)
    lines = [
        ", ".join(filter(None, (run.id + " (SIMULATED)" * run.simulated, findings.protocol_text(report)))),
        f"Held out: {scores.count} examples from {scores.groups} {report.group_name}; 95 % intervals in brackets",
        f"balanced accuracy {scores.balanced_accuracy}, {baseline[0].lower()}{baseline[1:]}",
        f"accuracy          {scores.accuracy}, always naming the commoner class gets {scores.accuracy.baseline:.2f}",
    ]
    for table in [findings.class_table(run, report), *[findings.rounds_table(run, report)] * (len(report.rounds) > 1)]:
        lines += [aligned([table.header, *table.rows]), table.note]
    caution = findings.caution(run, report)
    return "\n".join(filter(None, [*lines, *(note for note in report.notes if note not in caution), caution]))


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


def suggest(arguments: Namespace) -> int:
    with Project(arguments.project) as project:
        report = run_job(suggesting.suggest, project.root, on_delivery=lambda found: found.store(project))
        print(report)
        if run := suggesting.model_for_suggestions(project):
            (predicted := run_job(prediction.predict, project.root, run)).store(project)
            print(predicted)
    return exit_status(report.problems)


def explain(arguments: Namespace) -> None:
    with Project(arguments.project, writable=False) as project:
        run = project.runs.choose(arguments.run)
    print(run.id + " (SIMULATED)" * run.simulated)
    if arguments.item:
        print(run_job("models.explaining:explain_item", project.root, run, arguments.item))
        return
    summary = run_job("models.explaining:explain_run", project.root, run)
    print(f"Shares of the absolute SHAP values of {summary['examples']} examples")
    print(aligned([(name, f"{share:5.1f} %", findings.meaning_of(name)) for name, share in summary["percent"].items()]))


def compare(arguments: Namespace) -> None:
    tables, given = arguments.table or comparison.TABLES, dict(arguments.set)
    with Project(arguments.project, writable=False) as project:
        estimate = comparison.duration_text(comparison.estimate_s(project, tables, given))
    print(f"This takes roughly {estimate} on this computer's processor, and resumes if it is interrupted.", flush=True)
    if not arguments.estimate:
        print(aligned([comparison.HEADER, *run_job(comparison.compare, project.root, tables, given)]))
        print("Choose among variants by the validation column. A coin gets a balanced accuracy of 0.50.")
