"""A run as one HTML file."""

from pathlib import Path

from models import findings
from models.catalogue import CLASS_NAMES, MODELS
from models.explaining import saved_explanation
from models.report import Report
from pipeline.errors import SidelineError
from pipeline.page import Page
from pipeline.store.project import Project
from pipeline.store.runs import Run


def export_report(project: Project, run: Run, path: Path) -> None:
    if run.balanced_accuracy is None:
        raise SidelineError(f"{run.id} came from a file, so it has no scores in this project")
    report, names = Report.load(project.runs.folder(run.id)), CLASS_NAMES[run.sport]
    scores, page = report.scores, Page(run.id + " (simulated)" * run.simulated)

    def add(table: findings.Table) -> None:
        page.heading(table.title)
        page.table(table.header, table.rows)
        page.text(table.note)

    page.text(MODELS[run.model].summary)
    page.text(findings.caution(run, report), warning=True)
    page.heading(", ".join(filter(None, ("Held-out scores", findings.protocol_text(report)))))
    rows = [
        ("Balanced accuracy", scores.balanced_accuracy, findings.baseline_text(report)),
        ("Accuracy", scores.accuracy, f"The commoner class gets {scores.accuracy.baseline:.2f}"),
    ]
    page.table(("Measure", "Score (95 % interval)", "Baseline"), rows)
    page.text(f"{scores.count:,} examples from {scores.groups} {report.group_name}. Intervals resample whole groups.")
    page.text(findings.rounds_text(report))
    page.heading("Confusion matrix")
    matrix = [(f"Really {names[n]}", *scores.confusion[n][::-1]) for n in (1, 0)]
    page.table(("", *(f"Predicted {name}" for name in names[::-1])), matrix)
    add(findings.class_table(run, report))
    add(findings.rounds_table(run, report))
    for table in findings.facet_tables(project, run, report):
        add(table)
    page.heading(f"Calibration, and the threshold of {report.threshold:.2f}")
    given, observed = findings.calibration_curve(report)
    page.lines(f"Probability given to {names[1]}", given, {"Perfect": given, "Observed share": observed})
    page.lines("Threshold", *findings.threshold_curves(run, report))
    if len(report.epochs) > 1:
        page.heading("Balanced accuracy while learning, in the last round")
        curves = {
            "Training": [e.accuracy for e in report.epochs],
            "Validation": [e.validation_accuracy for e in report.epochs],
        }
        page.lines("Step", [epoch.number for epoch in report.epochs], curves)
    if explained := saved_explanation(project, run):
        page.heading(f"What it relies on: SHAP over {explained['examples']} examples")
        page.bars(explained["percent"])
        meanings = {name.rpartition(": ")[2]: findings.meaning_of(name) for name in explained["percent"]}
        page.table(("Input", "What it means"), meanings.items())
    page.heading("Data and settings")
    counts = [(f"Labelled {names[n]}", report.labels.count(n)) for n in (1, 0)]
    facts = [
        ("Trained", run.created),
        ("Took", f"{report.duration_s:,.0f} s"),
        ("Data fingerprint", report.fingerprint),
    ]
    page.table(("Item", "Value"), [*counts, *findings.settings_of(report), *facts])
    page.text("\n".join(report.notes))
    page.write(path)
