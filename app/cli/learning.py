"""These commands train, predict, suggest, explain and compare."""

from argparse import Namespace

from app.cli import console
from app.cli.console import aligned, editing, exit_status, print_summary, warn
from app.operations import learning, suggestions
from app.operations.editor import Editor
from models import findings
from models.catch import comparison
from models.report import Report
from pipeline.store.project import Project
from pipeline.store.runs import Run
from pipeline.tasks import TASKS


def train(arguments: Namespace) -> int:
    with editing(arguments.project) as editor:
        trained = console.run(learning.train(editor, arguments.model, dict(arguments.set)))
        print(_summary(trained.run, Report.load(editor.project.runs.folder(trained.run.id))))
    return exit_status(trained.problems)


def _title(run: Run) -> str:
    return f"{run.id} (SIMULATED)" if run.simulated else run.id


def _summary(run: Run, report: Report) -> str:
    scores, baseline = report.scores, findings.baseline_text(report)
    auc, brier = report.chance_scores.auc, report.chance_scores.brier
    lines = [
        ", ".join(filter(None, (_title(run), findings.protocol_text(report)))),
        f"Held out: {scores.count} examples from {scores.groups} {report.group_name}; 95 % intervals in brackets",
        f"balanced accuracy {scores.balanced_accuracy}, {baseline[0].lower()}{baseline[1:]}",
        f"accuracy          {scores.accuracy}, always naming the commoner class gets {scores.accuracy.baseline:.2f}",
        f"AUC               {auc}, a coin gets {auc.baseline:.2f}",
        f"Brier score       {brier}, lower is better; always giving the usual chance gets {brier.baseline:.2f}",
        f"{findings.threshold_text(run, report)}.",
    ]
    tables = [findings.class_table(run, report)]
    if len(report.rounds) > 1:
        tables.append(findings.rounds_table(run, report))
    for table in tables:
        lines += [aligned([table.header, *table.rows]), table.note]
    return "\n".join(filter(None, [*lines, *findings.remarks(run, report), findings.caution(run, report)]))


def predict(arguments: Namespace) -> int:
    with editing(arguments.project) as editor:
        if arguments.model:
            predicted = console.run(learning.predict_with_file(editor, arguments.model))
        else:
            predicted = console.run(learning.predict(editor, editor.project.runs.choose(arguments.run)))
    print(predicted)
    if predicted.changes:
        warn(f"{predicted.run.id}: {predicted.changes}")
    return exit_status(predicted.problems)


def use(arguments: Namespace) -> None:
    with editing(arguments.project) as editor:
        learning.use_run(editor, editor.project.runs.choose(arguments.run))
    print(f"{arguments.run} is in use")


def suggest(arguments: Namespace) -> int:
    with editing(arguments.project) as editor:
        request = suggestions.request_by_name(editor.project, arguments.recordings, arguments.contacts)
        return print_summary(learning.suggest_and_predict(editor, request, console.run))


def explain(arguments: Namespace) -> int:
    with Project(arguments.project, writable=False) as project:
        run = project.runs.choose(arguments.run)
        print(_title(run))
        if arguments.item:
            _explain_item(project, run, arguments.item)
            return 0
    summary = console.run(learning.explain_run(project.root, run))
    print(f"Shares of the absolute SHAP values of {summary.examples} examples")
    print(aligned([(name, f"{share:5.1f} %", findings.meaning_of(name)) for name, share in summary.percent.items()]))
    return exit_status(summary.problems)


def _explain_item(project: Project, run: Run, item: str) -> None:
    task = TASKS[run.sport]
    if listed := task.listed_prediction(project, run.id, item):
        print(f"Listed as {task.verdict_with_basis(listed)}. {task.chance_text(listed)}")
    print(console.run(learning.explain_item(project.root, run, item)))


def compare(arguments: Namespace) -> int:
    tables, given = arguments.table or comparison.TABLES, dict(arguments.set)
    with Project(arguments.project, writable=False) as project:
        estimate = comparison.duration_text(comparison.estimate_s(project, tables, given))
    print(f"This takes roughly {estimate} on this computer's processor, and resumes if it is interrupted.", flush=True)
    if arguments.estimate:
        return 0
    compared = console.run(learning.compare(Editor(project), tables, given))
    print(aligned([comparison.HEADER, *compared.rows]))
    print("Choose among variants by the validation column. A coin gets a balanced accuracy of 0.50.")
    return exit_status(compared.problems)
