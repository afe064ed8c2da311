"""The listings give what a project holds as plain rows, for `list` and for tables."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from pipeline.catch.attempts import TEXT_FIELDS
from pipeline.labelling.accepting import predicted_outcome, untrained_verdict
from pipeline.soccer.match import Match
from pipeline.soccer.possessions import Protocol
from pipeline.store.bin import list_bin
from pipeline.store.ordering import in_order
from pipeline.store.project import Project
from pipeline.store.runs import Run
from pipeline.tasks import CATCHES, POSSESSIONS, TASKS
from pipeline.team import conflicts as disputes
from pipeline.team.merging import differences

Listed = dict[str, Any]
ColumnType = type | dict[str, type]
"""It is str, int, float, bool, list for a list of texts, or the fields of an object. Any value can be null."""
BEHIND_THE_VERDICT = ("predicted", "probability", "threshold", "unsure")
"""These keys are for programs.

A person would read "drop" beside 0.11 as the chance of a drop, and is shown `verdict`.
"""


def recordings(project: Project) -> Iterator[Listed]:
    for recording in project.recordings.by_id.values():
        yield {
            "name": recording.name,
            "frames": recording.frames,
            "width": recording.width,
            "height": recording.height,
            "duration_s": recording.duration_s,
            "has_sound": bool(recording.has_sound),
            "session": recording.session,
            "dropped_frames": recording.dropped_frames,
            "simulated": bool(recording.simulated),
            "missing": not project.recordings.is_present(recording),
        }


def attempts(project: Project) -> Iterator[Listed]:
    predictions = project.runs.shown_predictions(CATCHES.sport)
    for attempt in in_order(project, project.attempts.by_id.values()):
        recording = project.recordings.by_id[attempt.recording]
        prediction = CATCHES.standing(project, attempt, predictions.get(attempt.id))
        suggestion = project.suggestions.by_attempt.get(attempt.id)
        ball = project.sightings.ball_place(attempt)
        row = {
            "id": attempt.id,
            "recording": recording.name,
            "key_frame": attempt.key_frame,
            "key_time_s": attempt.key_time_s,
            "outcome": attempt.outcome,
            "subclasses": list(attempt.subclasses),
            **{name: getattr(attempt, name) or None for name in (*TEXT_FIELDS, "author")},
            "pass": attempt.thrown and {name: getattr(attempt.thrown, name) for name in _PASS},
            "flagged": attempt.flagged,
            "suggested_frame": suggestion and suggestion.frame,
            "suggested_time_s": suggestion and suggestion.time_s,
            "verdict": prediction and CATCHES.verdict(prediction),
            "predicted": prediction and predicted_outcome(prediction),
            "probability": prediction and prediction.probability,
            "predicted_on": prediction and prediction.basis,
            "simulated": bool(recording.simulated),
            "threshold": prediction and prediction.threshold,
            "unsure": prediction and prediction.unsure,
            "strength": suggestion and suggestion.strength,
            "ball_x": ball and round(ball.x, 1),
            "ball_y": ball and round(ball.y, 1),
            "quadrant": project.sightings.quadrant(attempt) or None,
        }
        if untrained := untrained_verdict(project, attempt, prediction):
            row |= {"verdict": str(untrained), "predicted": untrained.outcome, "unsure": untrained.unsure}
        yield row


def matches(project: Project, passed_over: list[str]) -> Iterator[Listed]:
    for match, found in project.matches.readable(passed_over):
        facts = project.matches.file(match.id).facts
        yield {
            "name": match.name,
            "source": facts.source,
            "teams": list(facts.teams),
            "periods": len(facts.periods),
            "rate_hz": facts.rate_hz,
            "possessions": len(found),
            "simulated": match.simulated,
            "notes": list(facts.notes),
            "credit": facts.credit or None,
        }


def possessions(project: Project, passed_over: list[str], among: Iterable[Match] | None = None) -> Iterator[Listed]:
    """Yield the possessions of every match, or of those in `among`."""
    predictions = project.runs.shown_predictions(POSSESSIONS.sport)
    rules = replace(project.matches.rules, protocol=Protocol.PAPER)
    for match, found in project.matches.readable(passed_over, rules, among):
        forecast = project.matches.possessions(match.id, replace(rules, protocol=Protocol.FORECAST))
        for possession in found.values():
            span = possession.span
            prediction = POSSESSIONS.standing(project, possession, predictions.get(possession.id))
            yield {
                "id": possession.id,
                "match": match.name,
                "period": span.period,
                "team": project.matches.file(match.id).facts.teams[span.team],
                "start_s": possession.start_s,
                "end_s": possession.end_s,
                "success": possession.success,
                "forecast_success": forecast[possession.id].success,
                "why_unused": possession.why_unused or None,
                "tags": list(span.tags),
                "note": span.note or None,
                "verdict": prediction and POSSESSIONS.verdict(prediction),
                "predicted": prediction and prediction.positive,
                "probability": prediction and prediction.probability,
                "predicted_on": prediction and prediction.basis,
                "simulated": match.simulated,
                "threshold": prediction and prediction.threshold,
                "unsure": prediction and prediction.unsure,
                "predicted_protocol": prediction and project.runs.settings(prediction.run).get("protocol"),
            }


def runs(project: Project) -> Iterator[Listed]:
    in_use = [project.runs.in_use(sport) for sport in TASKS]
    return (
        asdict(run) | {"in_use": run in in_use, "flagged": run.id in project.runs.flagged()}
        for run in project.runs.all()
    )


def predictions(project: Project, passed_over: list[str], run: Run | None = None) -> Iterator[Listed]:
    """Yield a run's predictions or, without one, those that the lists show for both sports.

    Each label answers the run's own question, so the held-out rows and their thresholds give the run's headline.
    """
    run_ids = {run.sport: run.id} if run else {sport: project.runs.shown(sport) for sport in TASKS}
    for sport, run_id in run_ids.items():
        task = TASKS[sport]
        for item, prediction in task.standing_predictions(project, run_id, passed_over):
            where = task.whereabouts(project, item, prediction)
            yield {
                "sport": str(sport),
                "run": run_id,
                "id": prediction.item,
                "source": where.source,
                "period": where.period,
                "time_s": where.time_s,
                "label": task.label_name(item),
                "predicted": task.classes[prediction.positive],
                "probability": prediction.probability,
                "predicted_on": prediction.basis,
                "simulated": where.simulated,
                "threshold": prediction.threshold,
                "unsure": prediction.unsure,
                "protocol": project.runs.settings(run_id).get("protocol"),
                "verdict": task.verdict(prediction),
            }


def conflicts(project: Project) -> Iterator[Listed]:
    for opinion in disputes.conflicts(project):
        ours, theirs = project.attempts.by_id[opinion.attempt], opinion.theirs
        fields = differences(ours, theirs)
        yield {
            "id": opinion.id,
            "recording": project.recordings.by_id[ours.recording].name,
            "ours": f"{ours.author or 'unnamed'}: {disputes.describe(ours, fields)}",
            "theirs": f"{theirs.author or 'unnamed'}: {disputes.describe(theirs, fields)}",
        }


def binned(project: Project) -> Iterator[Listed]:
    return map(asdict, list_bin(project))


@dataclass(frozen=True)
class Listing:
    """This is one list, with the names and types of its columns."""

    rows: Callable[[Project, list[str]], Iterator[Listed]]
    """It adds a line to the given list for each match that it has to pass over."""
    columns: dict[str, ColumnType]


_PASS: dict[str, type] = {
    "name": str,
    **dict.fromkeys(("azimuth_deg", "elevation_deg", "speed_m_s", "spin_rpm", "distance_m"), float),
    "quadrant": str,
    "release_s": float,
}
_OF_A_PREDICTION: dict[str, ColumnType] = {
    "probability": float,
    "predicted_on": str,
    "simulated": bool,
    "threshold": float,
    "unsure": bool,
}

LISTS = {
    "recordings": Listing(
        lambda project, _: recordings(project),
        {
            "name": str,
            "frames": int,
            "width": int,
            "height": int,
            "duration_s": float,
            "has_sound": bool,
            "session": str,
            "dropped_frames": int,
            "simulated": bool,
            "missing": bool,
        },
    ),
    "attempts": Listing(
        lambda project, _: attempts(project),
        {
            "id": str,
            "recording": str,
            "key_frame": int,
            "key_time_s": float,
            "outcome": str,
            "subclasses": list,
            **dict.fromkeys(TEXT_FIELDS, str),
            "author": str,
            "pass": _PASS,
            "flagged": bool,
            "suggested_frame": int,
            "suggested_time_s": float,
            "predicted": str,
            **_OF_A_PREDICTION,
            "verdict": str,
            **dict.fromkeys(("strength", "ball_x", "ball_y"), float),
            "quadrant": str,
        },
    ),
    "matches": Listing(
        matches,
        {
            "name": str,
            "source": str,
            "teams": list,
            "periods": int,
            "rate_hz": float,
            "possessions": int,
            "simulated": bool,
            "notes": list,
            "credit": str,
        },
    ),
    "possessions": Listing(
        possessions,
        {
            "id": str,
            "match": str,
            "period": int,
            "team": str,
            "start_s": float,
            "end_s": float,
            "success": bool,
            "forecast_success": bool,
            "why_unused": str,
            "tags": list,
            "note": str,
            "predicted": bool,
            **_OF_A_PREDICTION,
            "predicted_protocol": str,
            "verdict": str,
        },
    ),
    "runs": Listing(
        lambda project, _: runs(project),
        {
            "id": str,
            "model": str,
            "sport": str,
            "created": str,
            "simulated": bool,
            "balanced_accuracy": float,
            "in_use": bool,
            "flagged": bool,
        },
    ),
    "predictions": Listing(
        predictions,
        {
            "sport": str,
            "run": str,
            "id": str,
            "source": str,
            "period": int,
            "time_s": float,
            "label": str,
            "predicted": str,
            **_OF_A_PREDICTION,
            "protocol": str,
            "verdict": str,
        },
    ),
    "conflicts": Listing(
        lambda project, _: conflicts(project), {"id": str, "recording": str, "ours": str, "theirs": str}
    ),
    "bin": Listing(lambda project, _: binned(project), {"id": str, "kind": str, "name": str, "at": str}),
}
