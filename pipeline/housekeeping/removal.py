"""This module removes an athlete for good, on their request."""

import json
import shutil
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from sqlite3 import Connection

from pipeline.catch.attempts import Attempt, Recording
from pipeline.files import free_name, replacing
from pipeline.housekeeping.removal_plan import FREE_TEXTS, Name, Removal
from pipeline.rig.early_labels import forget_early_labels
from pipeline.store import backups
from pipeline.store.attempt_fields import from_json, from_record, to_json, to_record
from pipeline.store.bin import Kind, binned_rows, rewrite_binned
from pipeline.store.own_files import delete_own_files, files_of, is_own
from pipeline.store.project import Project
from pipeline.store.recordings import recording_from, recording_record
from pipeline.team.agreement import recount_agreement
from pipeline.texts import folded

_BY_ATTEMPT = {
    "attempts": "id",
    "attempt_history": "attempt",
    "opinions": "attempt",
    "suggestions": "attempt",
    "sightings": "attempt",
    "tracks": "attempt",
    "predictions": "item",
}
_BY_RECORDING = {
    "suggestions": "recording",
    "searches": "recording",
    "sightings": "recording",
    "tracks": "recording",
    "receiver_areas": "recording",
    "frame_indexes": "recording",
    "recordings": "id",
}
"""These are the tables to delete from, each with the column that names an attempt or a recording."""


def remove_athlete(project: Project, removal: Removal) -> None:
    """Files go before the database commits, so that a crash leaves a removal that can be run again."""
    database, name = project.database, Name(removal.athlete)
    gone = {recording.id for recording in removal.recordings}
    attempts = removal.attempts | {a.id for a in project.attempts.by_id.values() if a.recording in gone}
    files = [path for recording in removal.recordings for path in files_of(project.root, recording)]
    files += [*removal.stray_files, *(path for take in removal.takes for path in take.files)]

    project.wait_for_backup()
    delete_own_files(project.root, files)
    shutil.rmtree(project.root / "cache", ignore_errors=True)
    backups.delete_older_databases(database.path)
    _rename_in_reports(project, name)
    with database.transaction() as connection:
        for tables, ids in ((_BY_ATTEMPT, attempts), (_BY_RECORDING, gone)):
            for table, column in tables.items():
                database.delete(table, column, ids)
        _clean_history(connection, name, gone)
        database.reload()
        reworded = [
            each for attempt in project.attempts.by_id.values() if (each := _reworded(attempt, name)) != attempt
        ]
        database.insert("attempts", [to_record(attempt) for attempt in reworded])
        _rename_recordings(project, name, removal)
        forget_early_labels(project, [take.pending.attempt_id for take in removal.takes])
        project.settings.set("roster", [each for each in project.settings.get("roster", []) if not name.is_(each)])
        project.attempts.forget([*attempts, *gone, *filter(None, (r.video_streams for r in removal.recordings))])
        recount_agreement(project)
        project.runs.flag(removal.runs)
        database.reload()
    database.compact()


def _reworded(attempt: Attempt, name: Name) -> Attempt:
    texts = {field: name.taken_out_of(text) for field in FREE_TEXTS if name.is_in(text := getattr(attempt, field))}
    return replace(attempt, **texts) if texts else attempt  # type: ignore[arg-type]


def _clean_history(connection: Connection, name: Name, gone: set[str]) -> None:
    """Other attempts can have had the athlete's name once, or have it in their texts."""

    def is_theirs(state: str | None) -> bool:
        attempt = from_json(state) if state else None
        return attempt is not None and (name.is_(attempt.athlete) or attempt.recording in gone)

    def names_their_sheet(action: str) -> bool:
        """An import is named for its file, in which even a shirt number may mean the athlete."""
        return folded(name.text) in folded(action.partition("Import ")[2])

    connection.create_function("is_theirs", 1, is_theirs)
    connection.create_function("reworded", 1, lambda state: state and to_json(_reworded(from_json(state), name)))
    connection.create_function("unnamed", 1, name.taken_out_of)
    connection.create_function("names_their_sheet", 1, names_their_sheet)
    for statement in (
        "INSERT OR IGNORE INTO forgotten SELECT revision FROM attempt_history WHERE is_theirs(state)",
        "INSERT OR IGNORE INTO forgotten SELECT revision FROM opinions WHERE is_theirs(ours) OR is_theirs(theirs)",
        "DELETE FROM attempt_history WHERE is_theirs(state)",
        "DELETE FROM opinions WHERE is_theirs(ours) OR is_theirs(theirs)",
        "UPDATE attempt_history SET action = 'Import' WHERE names_their_sheet(action)",
        "UPDATE attempt_history SET state = reworded(state), action = unnamed(action), author = unnamed(author)",
        "UPDATE opinions SET ours = reworded(ours), theirs = reworded(theirs)",
        "UPDATE receiver_areas SET author = unnamed(author)",
    ):
        connection.execute(statement)


def _rename_recordings(project: Project, name: Name, removal: Removal) -> None:
    """Those that are kept lose the name from theirs and from their files', in the bin too."""
    renamer = _Renamer(project, name)
    for recording in list(project.recordings.by_id.values()):
        if (renamed := renamer.renamed(recording)) != recording:
            project.recordings.update(renamed)
    gone = {recording.id for recording in removal.recordings}
    for id_, rows in binned_rows(project, Kind.RECORDING).items():
        recording = recording_from(rows["recordings"][0])
        if recording.id in gone:
            rewrite_binned(project, id_, None)
            continue
        kept = [from_record(row) for row in rows["attempts"] if not name.is_(row["athlete"])]
        rows["attempts"] = [to_record(_reworded(attempt, name)) for attempt in kept]
        for table in ("suggestions", "sightings", "tracks"):
            rows[table] = [row for row in rows.get(table, []) if row["attempt"] not in removal.attempts]
        for row in rows.get("receiver_areas", []):
            row["author"] = name.taken_out_of(row["author"])
        rows["recordings"] = [recording_record(renamer.renamed(recording))]
        rewrite_binned(project, id_, rows)


class _Renamer:
    """The renamer gives recordings and their own files names without the athlete's."""

    def __init__(self, project: Project, name: Name) -> None:
        self._root, self._name = project.root, name
        self._taken = {folded(recording.name) for recording in project.recordings.by_id.values()}
        self._moved: dict[str, str] = {}

    def renamed(self, recording: Recording) -> Recording:
        title = recording.name
        if self._name.is_in(title):
            title = free_name(self._name.taken_out_of(title), lambda candidate: folded(candidate) in self._taken)
            self._taken.add(folded(title))
        return replace(
            recording,
            name=title,
            origin=self._name.taken_out_of(recording.origin),
            path=self._moved_file(recording.path),
            sound_path=recording.sound_path and self._moved_file(recording.sound_path),
        )

    def _moved_file(self, stored_path: str) -> str:
        file = self._root / stored_path
        if self._name.is_in(file.name) and is_own(self._root, file) and stored_path not in self._moved:
            free = free_name(self._name.taken_out_of(file.name), lambda candidate: file.with_name(candidate).exists())
            with suppress(FileNotFoundError):
                file.rename(file.with_name(free))
            self._moved[stored_path] = Path(stored_path).with_name(free).as_posix()
        return self._moved.get(stored_path, stored_path)


def _rename_in_reports(project: Project, name: Name) -> None:
    """A run that held out athletes names its groups for them. The group stays, so that the scores do."""
    anonymous, theirs = f"removed {uuid.uuid4().hex[:8]}", f"athlete {folded(name.text)}"
    for path in project.root.glob("runs/*/run.json"):
        with suppress(ValueError, KeyError):
            report = json.loads(path.read_bytes())
            groups = [anonymous if folded(group) == theirs else group for group in report["groups"]]
            if groups != report["groups"]:
                with replacing(path) as partial:
                    partial.write_text(json.dumps(report | {"groups": groups}), encoding="utf-8")
