"""What a run found, as tables and curves. Review, the command line and the HTML report all show these."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from models.catalogue import CLASS_NAMES, MODELS
from models.evaluation import BALL_BASELINE, COIN
from models.options import Value
from models.report import Report
from models.scores import FEW_ITEMS
from pipeline.soccer.metrics import MEANINGS, metric_label
from pipeline.soccer.possessions import match_of, team_in
from pipeline.store.project import Project
from pipeline.store.runs import Run, Sport
from pipeline.team.performance import NOT_GIVEN

FACETS = {Sport.CATCH: ("athlete", "subclass", "location", "background", "session"), Sport.SOCCER: ("team", "match")}
_BINS = 8
_SURPRISES = 15


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[object, ...]]
    note: str = ""
    items: list[list[str]] = field(default_factory=list)
    """For each row, the examples behind it."""


def protocol_text(report: Report) -> str:
    settings = report.settings
    windows = "sliding windows" if settings.get("windows") == "sliding" else "window"
    return f"{settings['protocol']} protocol, {settings['window_s']} s {windows}" if "protocol" in settings else ""


def settings_of(report: Report) -> list[tuple[str, Value]]:
    """As Train names them."""
    labels = {option.name: option.label for option in MODELS[report.model].options}
    return [(labels.get(name, name), value) for name, value in report.settings.items()]


def caution(run: Run, report: Report) -> str:
    if run.simulated:
        return "Simulated data: these scores show only that the code works."
    weak = [report.scores.caution(report.group_name), *(note for note in report.notes if "weak evidence" in note)]
    if BALL_BASELINE in report.rounds[0].baselines:
        ours, ball = report.scores.balanced_accuracy, report.baseline_scores(BALL_BASELINE).balanced_accuracy
        weak.append("It does no better than the ball alone." * (ours.value <= ball.value))
    return " ".join(filter(None, weak))


def verdict(run: Run, report: Report, row: int) -> str:
    called, probability = report.called[row], report.held_out[row]
    return f"{CLASS_NAMES[run.sport][called]} {probability if called else 1 - probability:.0%}"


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
        for name, of in zip(CLASS_NAMES[run.sport], report.scores.classes, strict=True)
    ]
    return Table("Scores by class", ("Class", "Count", "Precision", "Recall", "F1", "A coin gets"), list(rows[::-1]))


def baseline_text(report: Report) -> str:
    others = [
        f"{name} gets {report.baseline_scores(name).balanced_accuracy}"
        for name in report.rounds[0].baselines
        if name != COIN
    ]
    return "\n".join(others) or "A coin gets 0.50"


def _facets(project: Project, sport: Sport, item: str, frame: int) -> dict[str, tuple[str, ...]]:
    """Read from the project as it is now, so that a run's files hold nobody's name."""
    if sport is Sport.CATCH:
        attempt = project.attempts.by_id.get(item)
        named = {name: (getattr(attempt, name),) for name in ("athlete", "location", "background") if attempt}
        session = (project.recordings.by_id[attempt.recording].session,) if attempt else ()
        return named | {"subclass": attempt.subclasses if attempt else (), "session": session}
    if (match := project.matches.by_id.get(match_of(item))) is None:
        return {}
    team = project.matches.file(match.id).facts.teams[team_in(frame)]
    return {"match": (match.name,), "team": (f"{match.name}: {team}" if team.lower() in ("home", "away") else team,)}


def facet_table(project: Project, run: Run, report: Report, facet: str) -> Table:
    found: dict[str, dict[int, bool]] = defaultdict(dict)
    for row, called in sorted(report.called.items()):
        for name in _facets(project, run.sport, report.ids[row], report.frames[row]).get(facet) or ("",):
            found[name or NOT_GIVEN][row] = called
    rows: list[tuple[object, ...]] = []
    for name, part in sorted(found.items()):
        scores = report.scores_of(part)
        wrong = scores.confusion[0][1] + scores.confusion[1][0]
        weak = "too few to trust" * (min(of.count for of in scores.classes) < FEW_ITEMS // 3 or scores.groups < 3)
        # One group resamples to itself, which would pass for a very narrow interval.
        shown = (each if scores.groups > 1 else each.bare for each in (scores.balanced_accuracy, scores.accuracy))
        rows.append((name, scores.count, wrong, *shown, weak))
    items = [
        [report.ids[row] for row in sorted(part, key=lambda n: part[n] == report.labels[n])]
        for _, part in sorted(found.items())
    ]
    header = (facet.capitalize(), "Held out", "Wrong", "Balanced accuracy", "Accuracy", "")
    return Table(f"Scores by {facet}", header, rows, "A coin gets a balanced accuracy of 0.50.", items)


def facet_tables(project: Project, run: Run, report: Report) -> list[Table]:
    """Less those that no example has a value for."""
    tables = (facet_table(project, run, report, facet) for facet in FACETS[run.sport])
    return [table for table in tables if any(row[0] != NOT_GIVEN for row in table.rows)]


def surprises(report: Report, label: int) -> list[int]:
    """The held-out rows with this label that the model thought least likely to have it."""
    rows = [row for row in report.held_out if report.labels[row] == label and report.called[row] != label]
    return sorted(rows, key=lambda row: -abs(label - report.held_out[row]))[:_SURPRISES]


def rounds_table(run: Run, report: Report) -> Table:
    labels, (no, yes) = np.array(report.labels), CLASS_NAMES[run.sport]
    rows: list[tuple[object, ...]] = []
    for number, (round_, accuracies) in enumerate(zip(report.rounds, report.by_round, strict=True), start=1):
        right_no, wrong_yes, wrong_no, right_yes = np.bincount(2 * labels[round_.test] + round_.called, minlength=4)
        matrix = f"{right_yes} / {wrong_no}", f"{right_no} / {wrong_yes}"
        rows.append((number, len(round_.test), *(f"{value:.2f}" for value in accuracies), *matrix, round_.chosen))
    note = f"Balanced accuracy on each round's own held-out part. Under {yes} and {no}: called right / called wrong."
    note += "\nThe coin is really tossed, so it scatters around 0.50."
    note += " “Search chose” lists the settings that did best without the held-out part."
    if len(rows) > 1:
        rows.append(("Mean", "", *map(_mean_text, report.by_round.T), "", "", ""))
    if tests := ", ".join(f"{name} p = {p:.3f}" for name, p in report.p_values.items()):
        note += f"\nOne-sided Wilcoxon signed-rank test against {tests}. Rounds share data, so p is optimistic."
    header = ("Round", "Held out", run.model, *report.rounds[0].baselines, yes.capitalize(), no.capitalize())
    return Table("Rounds", (*header, "Search chose"), rows, note)


def _mean_text(values: np.ndarray) -> str:
    return f"{values.mean():.2f} ± {values.std(ddof=1):.2f}"


def rounds_text(report: Report) -> str:
    """The soccer paper's way of scoring. It counts an example as often as it was drawn."""
    return f"Mean of {count} rounds {_mean_text(report.by_round[:, 0])}" if (count := len(report.rounds)) > 1 else ""


def runs_table(runs: list[tuple[Run, Report]], against: Report) -> Table:
    """Runs side by side. Real and simulated ones are never given together."""
    tests = [round_.test for round_ in against.rounds]
    rows: list[tuple[object, ...]] = [
        (
            run.id,
            report.scores.balanced_accuracy,
            report.scores.accuracy,
            report.scores.count,
            f"{report.duration_s:,.0f} s",
            "yes" if report.fingerprint == against.fingerprint and [r.test for r in report.rounds] == tests else "no",
            protocol_text(report),
        )
        for run, report in runs
    ]
    header = ("Run", "Balanced accuracy", "Accuracy", "Held out", "Took", "Split as this run", "")
    return Table("Runs side by side", header, rows, "Only runs on the same split compare fairly. A coin gets 0.50.")


def calibration_curve(report: Report) -> tuple[list[float], list[float]]:
    """In equally full bins: the mean probability given, and the share that had label 1."""
    rows = sorted(report.held_out, key=report.held_out.__getitem__)
    bins = [part for part in np.array_split(rows, min(_BINS, max(len(rows) // 10, 2))) if len(part)]
    given = [float(np.mean([report.held_out[row] for row in part])) for part in bins]
    return given, [float(np.mean([report.labels[row] for row in part])) for part in bins]


def threshold_curves(run: Run, report: Report) -> tuple[list[float], dict[str, list[float]]]:
    thresholds, probabilities = np.linspace(0, 1, 51), np.array(list(report.held_out.values()))
    labels, (no, yes) = np.array(report.labels)[list(report.held_out)], CLASS_NAMES[run.sport]
    kept = (probabilities[labels == 1, None] >= thresholds).mean(axis=0)
    caught = (probabilities[labels == 0, None] < thresholds).mean(axis=0)
    curves = {f"Recall of {yes}": kept, f"Recall of {no}": caught, "Balanced accuracy": (kept + caught) / 2}
    return thresholds.tolist(), {name: values.tolist() for name, values in curves.items()}


def meaning_of(group: str) -> str:
    """Of a group of an explanation, in plain words."""
    plain = {
        "Ball": "Where the ball is, and how fast it moves.",
        "Team shape": "How deep, long and wide each team stands, and how many are near or ahead of the ball.",
        "Sound": "The sound of the contact, and of what follows it.",
        "Picture": "What moves, and where, around and after the contact.",
    }
    return (plain | {metric_label(name): text for name, text in MEANINGS.items()}).get(group.rpartition(": ")[2], "")
