"""Deleted things wait here. Only their rows move: their files stay where they are until the bin is emptied."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from pipeline.catch.attempts import Attempt, Change
from pipeline.errors import SidelineError
from pipeline.files import free_name
from pipeline.media.index import FrameIndex
from pipeline.store.attempt_fields import from_record
from pipeline.store.database import Record
from pipeline.store.history import Deletion, EditKind
from pipeline.store.matches import match_path
from pipeline.store.own_files import delete_own_files, files_of, media_in_use
from pipeline.store.project import Project
from pipeline.store.recordings import recording_from
from pipeline.store.retiming import on_its_frame
from pipeline.texts import folded, now_text

Tables = dict[str, list[Record]]
"""These are the rows of one binned thing, by table."""


class Kind(StrEnum):
    """These are the kinds of thing that can be deleted."""

    RECORDING = "recording"
    MATCH = "match"
    RUN = "run"
    ATTEMPT = "attempt"
    """Its history is its place in the bin, so it has no rows of its own there."""


_OWNED = {
    Kind.RECORDING: {
        "recordings": "id",
        "frame_indexes": "recording",
        "attempts": "recording",
        "suggestions": "recording",
        "searches": "recording",
        "sightings": "recording",
        "tracks": "recording",
        "receiver_areas": "recording",
    },
    Kind.MATCH: {"matches": "id", "video_indexes": "match", "corrections": "match"},
    Kind.RUN: {"runs": "id", "predictions": "run"},
}
"""This gives each kind its tables and the column that names it. Its own table comes first."""


@dataclass(frozen=True)
class Binned:
    """This is one thing in the bin."""

    id: str
    kind: Kind
    name: str
    at: str


@dataclass(frozen=True)
class Duplicates:
    """This is what the bin held of recordings that had come into the project again."""

    attempts: list[Attempt]
    """The caller merges these old attempts into the new ones."""
    files: list[Path]
    """The caller deletes these second files once its transaction is stored."""


def put_in_bin(project: Project, kind: Kind, things: dict[str, str]) -> None:
    """Move recordings, matches or runs there. `things` gives each one's name by its id."""
    database, tables = project.database, _OWNED[kind]
    with database.transaction() as connection:
        for id_, name in things.items():
            rows = {
                table: database.records(f"SELECT * FROM {table} WHERE {column} = ?", id_)
                for table, column in tables.items()
            }
            for table, column in reversed(tables.items()):
                connection.execute(f"DELETE FROM {table} WHERE {column} = ?", (id_,))
            entry = {"id": uuid.uuid4().hex[:8], "kind": kind, "name": name, "at": now_text(), "rows": _encoded(rows)}
            database.insert("bin", [entry])
        database.reload()


def _encoded(rows: Tables) -> str:
    return json.dumps(rows, default=lambda blob: {"hex": blob.hex()})


def binned_rows(project: Project, kind: Kind) -> dict[str, Tables]:
    """Return the rows of everything of one kind, by its id in the bin."""
    return {
        id_: json.loads(text, object_hook=lambda value: bytes.fromhex(value["hex"]) if "hex" in value else value)
        for id_, text in project.database.rows("SELECT id, rows FROM bin WHERE kind = ? ORDER BY rowid", kind)
    }


def rewrite_binned(project: Project, id_: str, rows: Tables | None) -> None:
    """Store other rows for a binned recording or, with None, forget it."""
    with project.database.transaction() as connection:
        if rows is None:
            connection.execute("DELETE FROM bin WHERE id = ?", (id_,))
        else:
            [recording] = rows["recordings"]
            connection.execute(
                "UPDATE bin SET name = ?, rows = ? WHERE id = ?", (recording["name"], _encoded(rows), id_)
            )


def _restorable_attempts(project: Project) -> dict[str, Deletion]:
    return {
        deletion.attempt.id: deletion
        for deletion in project.attempts.history.deletions()
        if not deletion.is_purged and deletion.attempt.recording in project.recordings.by_id
    }


def list_bin(project: Project) -> list[Binned]:
    """Return its contents, newest first."""
    rows = project.database.rows("SELECT id, kind, name, at FROM bin")
    items = [Binned(id_, Kind(kind), name, at) for id_, kind, name, at in rows]
    for id_, deletion in _restorable_attempts(project).items():
        attempt = deletion.attempt
        frame = "" if attempt.key_frame is None else f"frame {attempt.key_frame}, "
        name = f"{project.recordings.by_id[attempt.recording].name}, {frame}{attempt.outcome or 'unlabelled'}"
        items.append(Binned(id_, Kind.ATTEMPT, name, deletion.at))
    return sorted(items, key=lambda item: item.at, reverse=True)


def take_out_of_bin(project: Project, ids: Sequence[str], author: str) -> Duplicates:
    """Put things back, in the caller's transaction. A recording that has come in again meanwhile stays as it is."""
    attempts = _restorable_attempts(project)
    things = {id_: (kind, rows) for kind in _OWNED for id_, rows in binned_rows(project, kind).items()}
    if unknown := [id_ for id_ in ids if id_ not in attempts and id_ not in things]:
        raise SidelineError(f"The bin has nothing with the id {unknown[0]}")
    to_merge: list[Attempt] = []
    files: list[Path] = []
    with project.database.transaction() as connection:
        restored = [Change(None, on_its_frame(project, attempts[id_].attempt)) for id_ in ids if id_ in attempts]
        project.attempts.apply(restored, "Restore", author)
        for id_ in dict.fromkeys(id_ for id_ in ids if id_ in things):
            kind, rows = things[id_]
            if kind is Kind.RECORDING:
                recording = recording_from(rows["recordings"][0])
                files += files_of(project.root, recording)
                if present := project.recordings.by_id.get(recording.id):
                    to_merge += map(from_record, rows["attempts"])
                    # The next search sights the old attempts again. An area that was marked since then stands.
                    rows |= {"attempts": [], "searches": [], "sightings": [], "tracks": []}
                    if recording.id in project.receiver_areas.by_recording:
                        rows["receiver_areas"] = []
                    if not project.recordings.is_present(present):  # the binned file may be the only one left
                        index = FrameIndex.from_bytes(rows["frame_indexes"][0]["arrays"])
                        project.recordings.update(replace(recording, name=present.name), index)
                project.recordings.by_id.setdefault(recording.id, recording)  # the bin can hold it twice
            _insert_again(project, kind, rows)
            connection.execute("DELETE FROM bin WHERE id = ?", (id_,))
        project.database.reload()
    in_use = media_in_use(project.database)
    return Duplicates(attempts=to_merge, files=[file for file in files if file not in in_use])


def _insert_again(project: Project, kind: Kind, rows: Tables) -> None:
    own_table = next(iter(_OWNED[kind]))
    for record in rows[own_table]:
        if "name" in record:
            record["name"] = _free_name(project, own_table, record["name"])
    for table in _OWNED[kind]:
        project.database.insert(table, rows.get(table, []), replace=False)


def _free_name(project: Project, table: str, name: str) -> str:
    taken = {folded(each) for (each,) in project.database.rows(f"SELECT name FROM {table}")}
    return free_name(name, lambda candidate: folded(candidate) in taken)


def empty_bin(project: Project, author: str) -> None:
    """Linked files, and files that are in use again, are left alone."""
    root = project.root
    files: set[Path] = set()
    for rows in binned_rows(project, Kind.RECORDING).values():
        files.update(files_of(root, recording_from(rows["recordings"][0])))
    for rows in binned_rows(project, Kind.MATCH).values():
        files.update(match_path(root, match["id"]) for match in rows["matches"])
    for rows in binned_rows(project, Kind.RUN).values():
        files.update(project.runs.folder(run["id"]) for run in rows["runs"])
    purged = [Change(each.attempt, None) for each in project.attempts.history.deletions() if not each.is_purged]
    with project.database.transaction() as connection:
        connection.execute("DELETE FROM bin")
        project.attempts.apply(purged, "Empty the bin", author, EditKind.PURGE)
        project.sightings.remove([change.attempt.id for change in purged])
    files -= media_in_use(project.database)
    files -= {project.runs.folder(run.id) for run in project.runs.all()}
    files -= {match_path(root, id_) for id_ in project.matches.by_id}
    delete_own_files(root, files)
