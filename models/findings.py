"""Findings are what a run found, as tables and curves. Review, the command line and the HTML report all show these."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from models.calibration import CalibrationBin
from models.catalogue import MODELS
from models.evaluation import COIN
from models.examples import NoteKind
from models.options import Value
from models.report import Report
from models.scores import FEW_ITEMS, confusion_cells
from pipeline.errors import FileError
from pipeline.reports.catch_rates import NOT_GIVEN
from pipeline.soccer.metrics import MEANINGS, metric_label
from pipeline.store.project import Project
from pipeline.store.runs import Run
from pipeline.tasks import TASKS

_SURPRISES = 15
_FEW_IN_A_ROW = FEW_ITEMS // 3
_FEW_GROUPS_IN_A_ROW = 3


@dataclass(frozen=True)
class Table:
    """A table holds findings, in words that the window, the command line and the report all show as they are."""

    title: str
    header: tuple[str, ...]
    rows: list[tuple[object, ...]]
    note: str = ""
    items: list[list[str]] = field(default_factory=list)
    """Each row has the ids of the examples behind it."""


def protocol_text(report: Report) -> str:
    settings = report.settings
    windows = "sliding windows" if settings.get("windows") == "sliding" else "window"
    return f"{settings['protocol']} protocol, {settings['window_s']} s {windows}" if "protocol" in settings else ""


def settings_of(report: Report) -> list[tuple[str, Value]]:
    """Return them as Train names them, but with what was really held out."""
    labels = {option.name: option.label for option in MODELS[report.model].options}
    settings = report.settings | {"hold_out": report.group_name}
    return [(labels.get(name, name), value) for name, value in settings.items()]


def caution(run: Run, report: Report) -> str:
    """Say why the run's scores should not be trusted, or nothing."""
    if run.simulated:
        return "Simulated data: these scores show only that the code works."
    reasons = [report.scores.caution(report.group_name)]
    reasons += [note.text for note in report.notes if note.kind is NoteKind.WEAK_EVIDENCE]
    baseline = MODELS[run.model].task.baseline_model
    if baseline and baseline in report.rounds[0].baselines:
        ours, theirs = report.scores.balanced_accuracy, report.baseline_scores(baseline).balanced_accuracy
        if ours.value <= theirs.value:
            reasons.append("It does no better than the ball alone.")
    return " ".join(filter(None, reasons))


def remarks(run: Run, report: Report) -> list[str]:
    """Return the run's notes, less those that `caution` gives."""
    return [note.text for note in report.notes if run.simulated or note.kind is not NoteKind.WEAK_EVIDENCE]


def threshold_text(run: Run, report: Report) -> str:
    """Say from what chance the held-out examples were called positive. Each round has its own threshold."""
    name, thresholds = TASKS[run.sport].classes[1], report.thresholds.values()
    lowest, highest = f"{min(thresholds):.0%}", f"{max(thresholds):.0%}"
    if len(set(thresholds)) == 1:
        return f"It calls {name} from a chance of {lowest}"
    span = f"about {lowest}" if lowest == highest else f"{lowest} to {highest}"
    return f"Each round calls {name} from its own threshold, {span}"


def other_thresholds_text(run: Run, report: Report) -> str:
    return (
        f"{threshold_text(run, report)}. That was set without the held-out examples; "
        "a threshold picked from this plot would flatter the score."
    )


def chances_text(report: Report) -> str:
    auc, brier = report.chance_scores.auc, report.chance_scores.brier
    return (
        f"AUC {auc}, where a coin gets {auc.baseline:.2f}. "
        f"Brier score {brier}, where lower is better and always giving the usual chance gets {brier.baseline:.2f}."
    )


def calibration_table(run: Run, bins: list[CalibrationBin]) -> Table:
    name = TASKS[run.sport].classes[1]
    rows: list[tuple[object, ...]] = [(f"{each.chance:.2f}", each.count, each.observed) for each in bins]
    header = (f"Chance given to {name}", "Held out", f"Share that is {name} (95 % interval)")
    note = "Where the chances come true, each lies within its interval, which is the band in the plot."
    return Table("The points of the calibration curve", header, rows, note, [each.items for each in bins])


def class_table(run: Run, report: Report) -> Table:
    rows = [
        (
            name.capitalize(),
            of.count,
            of.precision,
            of.recall,
            of.f1,
            f"{of.precision.baseline:.2f} / 0.50 / {of.f1.baseline:.2f}",
        )
        for name, of in zip(TASKS[run.sport].classes, report.scores.classes, strict=True)
    ]
    header = ("Class", "Count", "Precision", "Recall", "F1", "A coin's precision / recall / F1")
    return Table("Scores by class", header, list(rows[::-1]))


def baseline_text(report: Report) -> str:
    others = [
        f"{name} gets {report.baseline_scores(name).balanced_accuracy}"
        for name in report.rounds[0].baselines
        if name != COIN
    ]
    return "\n".join(others) or "A coin gets 0.50"


def _facet_table(report: Report, facet: str, names_by_row: dict[int, tuple[str, ...]]) -> Table:
    found: dict[str, dict[int, bool]] = defaultdict(dict)
    for row, names in names_by_row.items():
        for name in names or ("",):
            found[name or NOT_GIVEN][row] = report.called[row]
    rows: list[tuple[object, ...]] = []
    items = []
    for name, called in sorted(found.items()):
        scores = report.scores_of(called)
        wrong = [row for row in called if called[row] != report.labels[row]]
        right = [row for row in called if called[row] == report.labels[row]]
        is_weak = min(of.count for of in scores.classes) < _FEW_IN_A_ROW or scores.groups < _FEW_GROUPS_IN_A_ROW
        # Nothing is known of how groups differ from a single one, so it gets no interval.
        shown = (each if scores.groups > 1 else each.bare for each in (scores.balanced_accuracy, scores.accuracy))
        rows.append((name, scores.count, len(wrong), *shown, "too few to trust" if is_weak else ""))
        items.append([report.ids[row] for row in wrong + right])
    header = (facet.capitalize(), "Held out", "Wrong", "Balanced accuracy", "Accuracy", "")
    return Table(f"Scores by {facet}", header, rows, "A coin gets a balanced accuracy of 0.50.", items)


def facet_tables(project: Project, run: Run, report: Report) -> list[Table]:
    """Return a table for each facet that some example has a value for.

    The values are read from the project as it is now, so that a run's files hold nobody's name.
    """
    task = TASKS[run.sport]
    values: dict[int, dict[str, tuple[str, ...]]] = {row: {} for row in sorted(report.called)}
    for row in values:
        with suppress(FileError):
            values[row] = task.facet_values(project, report.prediction(row, run.id))
    return [
        _facet_table(report, facet, {row: of_row.get(facet, ()) for row, of_row in values.items()})
        for facet in task.facets
        if any(any(of_row.get(facet, ())) for of_row in values.values())
    ]


def surprises(report: Report, label: int) -> list[int]:
    """Return the held-out rows with this label that the model thought least likely to have it."""
    rows = [row for row in report.held_out if report.labels[row] == label and report.called[row] != label]
    return sorted(rows, key=lambda row: -abs(label - report.held_out[row]))[:_SURPRISES]


def rounds_table(run: Run, report: Report) -> Table:
    labels, (no, yes) = np.array(report.labels), TASKS[run.sport].classes
    rows: list[tuple[object, ...]] = []
    for number, (round_, accuracies) in enumerate(zip(report.rounds, report.by_round, strict=True), start=1):
        cells = confusion_cells(labels[round_.test], round_.called)
        right_no, wrong_yes, wrong_no, right_yes = np.bincount(cells, minlength=4)
        matrix = f"{right_yes} / {wrong_no}", f"{right_no} / {wrong_yes}"
        scores = (f"{value:.2f}" for value in accuracies)
        rows.append((number, len(round_.test), *scores, *matrix, f"{round_.threshold:.2f}", round_.chosen))
    note = f"Balanced accuracy on each round's own held-out part. Under {yes} and {no}: called right / called wrong."
    note += "\nThe coin is really tossed, so it scatters around 0.50."
    note += " “Search chose” lists the settings that did best without the held-out part."
    if len(rows) > 1:
        rows.append(("Mean", "", *map(_mean_text, report.by_round.T), "", "", "", ""))
    if tests := ", ".join(f"{name} p = {p:.3f}" for name, p in report.p_values.items()):
        note += f"\nOne-sided Wilcoxon signed-rank test against {tests}. Rounds share data, so p is optimistic."
    header = ("Round", "Held out", run.model, *report.rounds[0].baselines, yes.capitalize(), no.capitalize())
    return Table("Rounds", (*header, "Threshold", "Search chose"), rows, note)


def _mean_text(values: np.ndarray) -> str:
    return f"{values.mean():.2f} ± {values.std(ddof=1):.2f}"


def rounds_text(report: Report) -> str:
    """Give the score in the soccer paper's way of scoring. It counts an example as often as it was drawn."""
    return f"Mean of {count} rounds {_mean_text(report.by_round[:, 0])}" if (count := len(report.rounds)) > 1 else ""


def _split_of(report: Report) -> object:
    """Return a value that is equal for runs that learnt the same labels and held out the same examples."""
    return report.examples.labelled_states(), [{report.ids[row] for row in each.test} for each in report.rounds]


def runs_table(runs: list[tuple[Run, Report]], against: Report) -> Table:
    """Return a table of runs side by side. Real and simulated ones are never given together."""
    split = _split_of(against)
    rows: list[tuple[object, ...]] = [
        (
            run.id,
            report.scores.balanced_accuracy,
            report.scores.accuracy,
            report.chance_scores.auc.bare,
            report.scores.count,
            f"{report.duration_s:,.0f} s",
            "yes" if _split_of(report) == split else "no",
            protocol_text(report),
        )
        for run, report in runs
    ]
    header = ("Run", "Balanced accuracy", "Accuracy", "AUC", "Held out", "Took", "Split as this run", "")
    return Table("Runs side by side", header, rows, "Only runs on the same split compare fairly. A coin gets 0.50.")


def meaning_of(group: str) -> str:
    """Return the meaning of a group of an explanation, in plain words."""
    plain = {
        "Ball": "Where the ball is, and how fast it moves.",
        "Team shape": "How deep, long and wide each team stands, and how many are near or ahead of the ball.",
        "Sound": "The sound of the contact, and of what follows it.",
        "Picture": "What moves, and where, around and after the contact.",
    }
    of_metrics = {metric_label(name): text for name, text in MEANINGS.items()}
    return (plain | of_metrics).get(without_side(group), "")


def without_side(group: str) -> str:
    """Return a group's name without the side that it may begin with, as in `Attack: PageRank`."""
    _side, _, name = group.rpartition(": ")
    return name
