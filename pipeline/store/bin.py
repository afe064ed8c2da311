"""Deleted things wait here. Only their rows move: their files stay where they are until the bin is emptied."""

import json
import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.catch.attempts import Attempt, Change, Recording
from pipeline.errors import SidelineError
from pipeline.files import free_name
from pipeline.store.attempts import from_json
from pipeline.store.matches import match_path
from pipeline.store.project import Project
from pipeline.texts import folded, now_text

_OWNED = {
    "recording": {
        "recordings": "id",
        "frame_indexes": "recording",
        "attempts": "recording",
        "suggestions": "recording",
    },
    "match": {"matches": "id", "video_indexes": "match", "corrections": "match"},
    "run": {"runs": "id", "predictions": "run"},
}
"""For each kind, its tables and the column that names it. Its own table comes first."""
_EMPTIED = "Empty the bin"
_DELETED_ATTEMPTS = """
    SELECT gone.attempt, gone.at, (SELECT state FROM attempt_history WHERE attempt = gone.attempt AND state IS NOT NULL
                                   ORDER BY rowid DESC LIMIT 1)
    FROM attempt_history AS gone
    WHERE gone.state IS NULL AND gone.action NOT LIKE 'Undo:%' AND gone.action != ?
      AND gone.rowid = (SELECT max(rowid) FROM attempt_history WHERE attempt = gone.attempt)
"""

Rows = dict[str, list[list[Any]]]


@dataclass(frozen=True)
class Binned:
    id: str
    kind: str
    name: str
    at: str


def put_in_bin(project: Project, kind: str, id_: str, name: str) -> None:
    """Open the project afresh afterwards, since what it holds in memory is then out of date."""
    tables, now = _OWNED[kind], now_text()
    with project.database.transaction() as connection:
        rows = {
            table: project.database.rows(f"SELECT * FROM {table} WHERE {column} = ?", id_)
            for table, column in tables.items()
        }
        for table, column in reversed(tables.items()):
            connection.execute(f"DELETE FROM {table} WHERE {column} = ?", (id_,))
        text = json.dumps(rows, default=lambda blob: {"hex": blob.hex()})
        project.database.put("bin", [(uuid.uuid4().hex[:8], kind, name, now, text)])


def _deleted_attempts(project: Project) -> dict[str, tuple[str, Attempt]]:
    """An attempt's history is its place in the bin."""
    rows = project.database.rows(_DELETED_ATTEMPTS, _EMPTIED)
    return {id_: (at, from_json(state)) for id_, at, state in rows if state}


def _restorable_attempts(project: Project) -> dict[str, tuple[str, Attempt]]:
    found = _deleted_attempts(project)
    return {id_: each for id_, each in found.items() if each[1].recording in project.recordings.by_id}


def list_bin(project: Project) -> list[Binned]:
    """Newest first."""
    items = [Binned(*row) for row in project.database.rows("SELECT id, kind, name, at FROM bin")]
    for id_, (at, attempt) in _restorable_attempts(project).items():
        frame = f"frame {attempt.key_frame}, " * (attempt.key_frame is not None)
        name = f"{project.recordings.by_id[attempt.recording].name}, {frame}{attempt.outcome or 'unlabelled'}"
        items.append(Binned(id_, "attempt", name, at))
    return sorted(items, key=lambda item: item.at, reverse=True)


def binned_rows(project: Project, id_: str) -> Rows:
    [(text,)] = project.database.rows("SELECT rows FROM bin WHERE id = ?", id_)
    return json.loads(text, object_hook=lambda value: bytes.fromhex(value["hex"]) if "hex" in value else value)


def restore_from_bin(project: Project, ids: list[str], author: str) -> None:
    """What has been imported again meanwhile is kept, and gets its old labels back."""
    attempts, kinds = _restorable_attempts(project), dict(project.database.rows("SELECT id, kind FROM bin"))
    if unknown := [id_ for id_ in ids if id_ not in attempts and id_ not in kinds]:
        raise SidelineError(f"The bin has nothing with the id {unknown[0]}")
    project.attempts.apply([Change(None, attempts[id_][1]) for id_ in ids if id_ in attempts], "Restore", author)
    for id_ in filter(kinds.__contains__, ids):
        rows, own = binned_rows(project, id_), next(iter(_OWNED[kinds[id_]]))
        if own != "runs":
            rows[own][0][1] = _free_name(project, own, rows[own][0][1])
        with project.database.transaction() as connection:
            for table in _OWNED[kinds[id_]]:
                for row in rows[table]:
                    connection.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
            connection.execute("DELETE FROM bin WHERE id = ?", (id_,))


def _free_name(project: Project, table: str, name: str) -> str:
    taken = {folded(each) for (each,) in project.database.rows(f"SELECT name FROM {table}")}
    return free_name(name, lambda candidate: folded(candidate) in taken)


def empty_bin(project: Project, author: str) -> None:
    """Linked files, and files that are in use again, are left alone."""
    files: list[Path] = []
    for id_, kind in project.database.rows("SELECT id, kind FROM bin"):
        rows = binned_rows(project, id_)
        if kind == "recording":
            files += files_of(project, Recording(*rows["recordings"][0]))
        elif kind == "run":
            files += [project.runs.folder(run_id) for run_id, *_ in rows["runs"]]
        else:
            files += [match_path(project.root, match_id) for match_id, *_ in rows["matches"]]
    with project.database.transaction() as connection:
        connection.execute("DELETE FROM bin")
        project.attempts.apply([Change(a, None) for _, a in _deleted_attempts(project).values()], _EMPTIED, author)
    delete_own_files(project, files)


def files_of(project: Project, recording: Recording) -> list[Path]:
    return [project.root / path for path in (recording.path, recording.sound_path) if path]


def delete_own_files(project: Project, paths: list[Path]) -> None:
    rows = project.database.rows("SELECT path, sound_path FROM recordings")
    in_use = {project.root / path for row in rows for path in row if path}
    in_use |= {project.runs.folder(run.id) for run in project.runs.all()}
    in_use |= {match_path(project.root, id_) for id_ in project.matches.by_id}
    own_folders = [project.root / name for name in ("media", "matches", "runs")]
    for path in paths:
        if path not in in_use and path.resolve().parent in own_folders:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
