"""A run is exported as one HTML file."""

from pathlib import Path

from models import findings
from models.calibration import calibration_bins, threshold_curves
from models.catalogue import MODELS
from models.data_changes import changes_since
from models.explaining import saved_explanation
from models.report import Report
from pipeline.errors import SidelineError
from pipeline.reports.page import Page
from pipeline.store.project import Project
from pipeline.store.runs import Run


def export_report(project: Project, run: Run, path: Path) -> None:
    if run.balanced_accuracy is None:
        raise SidelineError(f"{run.id} came from a file, so it has no scores in this project")
    report, names = Report.load(project.runs.folder(run.id)), MODELS[run.model].task.classes
    scores, page = report.scores, Page(run.title)

    def add(table: findings.Table) -> None:
        page.heading(table.title)
        page.table(table.header, table.rows)
        page.text(table.note)

    page.text(MODELS[run.model].summary)
    page.text(findings.caution(run, report), warning=True)
    page.text(changes_since(project, run, report), warning=True)
    page.heading(", ".join(filter(None, ("Held-out scores", findings.protocol_text(report)))))
    chance_scores = report.chance_scores
    rows = [
        ("Balanced accuracy", scores.balanced_accuracy, findings.baseline_text(report)),
        ("Accuracy", scores.accuracy, f"The commoner class gets {scores.accuracy.baseline:.2f}"),
        ("AUC", chance_scores.auc, f"A coin gets {chance_scores.auc.baseline:.2f}"),
        (
            "Brier score, lower is better",
            chance_scores.brier,
            f"The usual chance gets {chance_scores.brier.baseline:.2f}",
        ),
    ]
    page.table(("Measure", "Score (95 % interval)", "Baseline"), rows)
    page.text(f"{scores.count:,} examples from {scores.groups} {report.group_name}. Intervals go by whole groups.")
    page.text(findings.rounds_text(report))
    page.heading("Confusion matrix")
    matrix = [(f"Really {names[n]}", *scores.confusion[n][::-1]) for n in (1, 0)]
    page.table(("", *(f"Predicted {name}" for name in names[::-1])), matrix)
    add(findings.class_table(run, report))
    add(findings.rounds_table(run, report))
    for table in findings.facet_tables(project, run, report):
        add(table)
    page.heading("Calibration, and other thresholds")
    bins, curves = calibration_bins(report), threshold_curves(report)
    chances, observed = [each.chance for each in bins], [each.observed for each in bins]
    lines = {"Perfect": chances, "Observed share": [share.value for share in observed]}
    page.lines(f"Chance given to {names[1]}", chances, lines, band=[(share.low, share.high) for share in observed])
    page.lines("Threshold moved by", curves.shifts.tolist(), curves.by_name(names))
    page.text(findings.other_thresholds_text(run, report))
    add(findings.calibration_table(run, bins))
    if len(report.epochs) > 1:
        page.heading("Balanced accuracy while learning, in the last round")
        learning = {
            "Training": [e.accuracy for e in report.epochs],
            "Validation": [e.validation_accuracy for e in report.epochs],
        }
        page.lines("Step", [epoch.number for epoch in report.epochs], learning)
    if explained := saved_explanation(project, run):
        page.heading(f"What the final model relies on: SHAP over {explained.examples} examples")
        page.bars(explained.percent)
        meanings = {findings.without_side(name): findings.meaning_of(name) for name in explained.percent}
        page.table(("Input", "What it means"), meanings.items())
    page.heading("Data and settings")
    counts = [(f"Labelled {names[n]}", report.labels.count(n)) for n in (1, 0)]
    facts = [
        ("Trained", run.created),
        ("Took", f"{report.duration_s:,.0f} s"),
        ("Data fingerprint", report.fingerprint),
    ]
    page.table(("Item", "Value"), [*counts, *findings.settings_of(report), *facts])
    page.text("\n".join(findings.remarks(run, report)))
    page.write(path)
