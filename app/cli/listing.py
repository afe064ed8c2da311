"""`sideline list`."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace

from app.cli.console import aligned
from pipeline.catch.label_sheet import in_order
from pipeline.catch.suggesting import predicted_outcome
from pipeline.soccer.possessions import Protocol
from pipeline.store.project import Project
from pipeline.store.runs import Sport

Rows = Iterator[dict[str, object]]


def list_items(arguments: Namespace) -> None:
    with Project(arguments.project, writable=False) as project:
        rows = list(_LISTS[arguments.what](project))
    if arguments.json:
        print(json.dumps(rows, indent=1))
    else:
        print(_table(rows) or f"No {arguments.what}.")


def _recordings(project: Project) -> Rows:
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


def _attempts(project: Project) -> Rows:
    predictions = project.runs.shown_predictions(Sport.CATCH)
    for attempt in in_order(project, project.attempts.by_id.values()):
        recording = project.recordings.by_id[attempt.recording]
        prediction = predictions.get(attempt.id)
        if prediction and prediction.frame != project.suggestions.frame(attempt):
            prediction = None
        suggestion = project.suggestions.by_attempt.get(attempt.id)
        yield {
            "id": attempt.id,
            "recording": recording.name,
            "key_frame": attempt.key_frame,
            "key_time_s": attempt.key_time_s,
            "outcome": attempt.outcome,
            "subclasses": list(attempt.subclasses),
            **{name: getattr(attempt, name) or None for name in ("athlete", "location", "background", "author")},
            "pass": attempt.thrown and asdict(attempt.thrown),
            "flagged": attempt.flagged,
            "suggested_frame": suggestion and suggestion.frame,
            "suggested_time_s": suggestion and suggestion.time_s,
            "predicted": prediction and predicted_outcome(prediction),
            "probability": prediction and prediction.probability,
            "predicted_on": prediction and prediction.basis,
            "simulated": bool(recording.simulated),
        }


def _matches(project: Project) -> Rows:
    for match in project.matches.by_id.values():
        facts = project.matches.file(match.id).facts
        yield {
            "name": match.name,
            "source": facts.source,
            "teams": list(facts.teams),
            "periods": len(facts.periods),
            "rate_hz": facts.rate_hz,
            "possessions": len(project.matches.possessions(match.id)),
            "simulated": match.simulated,
            "notes": list(facts.notes),
            "credit": facts.credit or None,
        }


def _possessions(project: Project) -> Rows:
    predictions = project.runs.shown_predictions(Sport.SOCCER)
    rules = replace(project.matches.rules, protocol=Protocol.PAPER)
    for match in project.matches.by_id.values():
        forecast = project.matches.possessions(match.id, replace(rules, protocol=Protocol.FORECAST))
        for possession in project.matches.possessions(match.id, rules).values():
            span, prediction = possession.span, predictions.get(possession.id)
            if prediction and prediction.frame != possession.stamp:
                prediction = None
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
                "predicted": prediction and prediction.positive,
                "probability": prediction and prediction.probability,
                "predicted_on": prediction and prediction.basis,
                "simulated": match.simulated,
            }


def _runs(project: Project) -> Rows:
    in_use = [project.runs.in_use(sport) for sport in Sport]
    return (asdict(run) | {"in_use": run in in_use} for run in project.runs.all())


_LISTS: dict[str, Callable[[Project], Rows]] = {
    "recordings": _recordings,
    "attempts": _attempts,
    "matches": _matches,
    "possessions": _possessions,
    "runs": _runs,
}


def _table(rows: list[dict[str, object]]) -> str:
    """Columns that are empty or “no” throughout are left out."""
    columns = [[name, *(_text(row[name]) for row in rows)] for name in (rows[0] if rows else ())]
    columns = [column for column in columns if set(column[1:]) - {"", "no"}]
    return aligned(list(zip(*columns, strict=True)))


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case False:
            return "no"
        case True:
            return "yes"
        case float():
            return f"{value:.3f}"
        case dict():
            value = value["name"]
        case list():
            value = "+".join(value)
    return "".join(letter if letter.isprintable() else " " for letter in str(value))
