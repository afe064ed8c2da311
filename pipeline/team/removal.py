"""Removing an athlete for good, on their request."""

import json
import shutil
import uuid
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from pipeline.catch.attempts import Attempt, Recording
from pipeline.errors import SidelineError
from pipeline.files import replacing
from pipeline.store import backups
from pipeline.store.attempt_fields import from_json, from_record
from pipeline.store.bin import Kind, binned_rows, rewrite_binned
from pipeline.store.own_files import delete_own_files, files_of
from pipeline.store.project import Project
from pipeline.store.recordings import recording_from
from pipeline.team.agreement import recount_agreement
from pipeline.texts import counted, folded


@dataclass(frozen=True)
class Removal:
    athlete: str
    attempts: set[str]
    recordings: list[Recording]
    shared: list[Recording]
    """Kept, since other attempts are in them."""
    runs: list[str]

    def __str__(self) -> str:
        attempts, recordings = counted(len(self.attempts), "attempt"), counted(len(self.recordings), "recording")
        lines = [f"{attempts} and {recordings}, the cache and all backups."]
        lines += [f"Flagged, as it was trained on the athlete: {run}" for run in self.runs]
        lines += [f"Kept, as it has other attempts: {recording.name}" for recording in self.shared]
        linked = [
            path for r in self.recordings for path in (r.path, r.sound_path) if path and not path.startswith("media/")
        ]
        lines += [f"Linked, so delete it yourself: {path}" for path in linked]
        return "\n".join(lines)


def plan_removal(project: Project, athlete: str) -> Removal:
    """It reaches into the bin, and to attempts that were deleted."""
    name, binned = folded(athlete), binned_rows(project, Kind.RECORDING).values()
    recordings = {
        row["id"]: recording_from(row) for rows in binned for row in rows["recordings"]
    } | project.recordings.by_id
    present = {row["id"]: from_record(row) for rows in binned for row in rows["attempts"]} | project.attempts.by_id
    states = project.database.rows("SELECT attempt, state FROM attempt_history WHERE state IS NOT NULL ORDER BY rowid")
    latest: dict[str, Attempt] = {id_: from_json(state) for id_, state in dict(states).items()} | present
    theirs = {id_ for id_, attempt in latest.items() if name and folded(attempt.athlete) == name}
    if not theirs and not (name and _is_mentioned(project, name)):
        raise SidelineError(f"The project has no athlete named {athlete}")
    others = {a.recording for a in present.values() if a.id not in theirs and not project.suggestions.is_untouched(a)}
    involved = {latest[id_].recording for id_ in theirs}
    found = [recording for recording in recordings.values() if recording.id in involved]
    runs = [path.parent.name for path in sorted(project.root.glob("runs/*/model.zip")) if theirs & _trained_on(path)]
    return Removal(
        athlete, theirs, [r for r in found if r.id not in others], [r for r in found if r.id in others], runs
    )


def _is_mentioned(project: Project, name: str) -> bool:
    """On the roster, in an earlier state of a label or in another annotator's."""
    states = project.database.rows("SELECT state FROM attempt_history UNION ALL SELECT theirs FROM opinions")
    names = chain(project.settings.get("roster", []), (from_json(state).athlete for (state,) in states if state))
    return name in map(folded, names)


def _rename_in_reports(project: Project, name: str) -> None:
    """A run that held out athletes names its groups for them. The group stays, so that the scores do."""
    anonymous = f"removed {uuid.uuid4().hex[:8]}"
    for path in project.root.glob("runs/*/run.json"):
        with suppress(ValueError, KeyError):
            report = json.loads(path.read_bytes())
            groups = [anonymous if folded(group) == f"athlete {name}" else group for group in report["groups"]]
            if groups != report["groups"]:
                with replacing(path) as partial:
                    partial.write_text(json.dumps(report | {"groups": groups}), encoding="utf-8")


def _trained_on(path: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return set(json.loads(archive.read("model.json"))["trained_on"])
    return set()


def remove_athlete(project: Project, removal: Removal) -> None:
    """Open the project afresh afterwards. Files go first, so that a crash leaves a removal that can be run again."""
    database, name, gone = project.database, folded(removal.athlete), {recording.id for recording in removal.recordings}

    def names_them(state: str | None) -> bool:
        attempt = from_json(state) if state else None
        return bool(attempt and (folded(attempt.athlete) == name or attempt.recording in gone))

    shutil.rmtree(project.root / "cache", ignore_errors=True)
    for path in (*backups.list_backups(database.path), *project.root.glob("replaced-*.db*")):
        path.unlink()
    _rename_in_reports(project, name)
    ids = json.dumps([*removal.attempts, *(a.id for a in project.attempts.by_id.values() if a.recording in gone)])
    with database.transaction() as connection:
        connection.create_function("names_them", 1, names_them)
        owned = {
            "attempts": "id",
            "attempt_history": "attempt",
            "opinions": "attempt",
            "suggestions": "attempt",
            "predictions": "item",
        }
        for table, column in owned.items():
            connection.execute(f"DELETE FROM {table} WHERE {column} IN (SELECT value FROM json_each(?))", (ids,))
        connection.execute("DELETE FROM attempt_history WHERE names_them(state)")
        connection.create_function("mentions_them", 1, lambda action: name in folded(action.partition("Import ")[2]))
        connection.execute(
            "UPDATE attempt_history SET action = substr(action, 1, instr(action, 'Import ') + 5) "
            "WHERE mentions_them(action)"
        )
        connection.execute("DELETE FROM opinions WHERE names_them(ours) OR names_them(theirs)")
        for table, column in (("suggestions", "recording"), ("frame_indexes", "recording"), ("recordings", "id")):
            connection.executemany(f"DELETE FROM {table} WHERE {column} = ?", [(id_,) for id_ in gone])
        for id_, rows in binned_rows(project, Kind.RECORDING).items():
            rows["attempts"] = [row for row in rows["attempts"] if row["id"] not in removal.attempts]
            rewrite_binned(project, id_, None if rows["recordings"][0]["id"] in gone else rows)
        project.settings.set("roster", [each for each in project.settings.get("roster", []) if folded(each) != name])
        recount_agreement(project)
        project.runs.flag(removal.runs)
        delete_own_files(
            project.root, [path for recording in removal.recordings for path in files_of(project.root, recording)]
        )
    database.compact()
