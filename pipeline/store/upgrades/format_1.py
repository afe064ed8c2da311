"""This module has format 1's tables as they were released, and reads the attempts that it kept as bare lists."""

import json
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any

from pipeline.files import digest

_TABLES = """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

    CREATE TABLE recordings (
        id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, path TEXT NOT NULL, size_bytes INTEGER NOT NULL,
        sound_path TEXT, sound_hash TEXT, has_sound INTEGER NOT NULL, frames INTEGER NOT NULL,
        width INTEGER NOT NULL, height INTEGER NOT NULL, duration_s REAL NOT NULL, session TEXT NOT NULL,
        dropped_frames INTEGER, simulated INTEGER NOT NULL
    );
    CREATE TABLE frame_indexes (recording TEXT PRIMARY KEY REFERENCES recordings, arrays BLOB NOT NULL);

    CREATE TABLE attempts (
        recording TEXT NOT NULL REFERENCES recordings, id TEXT PRIMARY KEY, key_frame INTEGER,
        key_time_s REAL, outcome TEXT, subclasses TEXT NOT NULL, athlete TEXT NOT NULL,
        location TEXT NOT NULL, background TEXT NOT NULL, flagged INTEGER NOT NULL, note TEXT NOT NULL,
        author TEXT NOT NULL, sheet_row TEXT NOT NULL, thrown TEXT
    );
    CREATE TABLE attempt_history (
        attempt TEXT NOT NULL, at TEXT NOT NULL, author TEXT NOT NULL, action TEXT NOT NULL, state TEXT
    );
    CREATE INDEX history_by_attempt ON attempt_history (attempt);

    CREATE TABLE opinions (
        id TEXT PRIMARY KEY, attempt TEXT NOT NULL, ours TEXT, theirs TEXT NOT NULL, open INTEGER NOT NULL
    );
    CREATE TABLE bin (
        id TEXT PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, at TEXT NOT NULL, rows TEXT NOT NULL
    );
    CREATE TABLE suggestions (
        attempt TEXT PRIMARY KEY, recording TEXT NOT NULL, frame INTEGER NOT NULL, time_s REAL NOT NULL
    );

    CREATE TABLE matches (
        id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, simulated INTEGER NOT NULL, directions TEXT NOT NULL,
        video TEXT NOT NULL, video_offsets_s TEXT NOT NULL
    );
    CREATE TABLE video_indexes (match TEXT PRIMARY KEY, size_bytes INTEGER NOT NULL, arrays BLOB NOT NULL);
    CREATE TABLE corrections (id TEXT PRIMARY KEY, match TEXT NOT NULL, span TEXT NOT NULL);
    CREATE TABLE correction_history (possession TEXT NOT NULL, at TEXT NOT NULL, author TEXT NOT NULL, span TEXT);

    CREATE TABLE runs (
        id TEXT PRIMARY KEY, model TEXT NOT NULL, sport TEXT NOT NULL, created TEXT NOT NULL,
        simulated INTEGER NOT NULL, balanced_accuracy REAL
    );
    CREATE TABLE predictions (
        run TEXT NOT NULL REFERENCES runs, item TEXT NOT NULL, frame INTEGER NOT NULL,
        probability REAL NOT NULL, basis TEXT NOT NULL, positive INTEGER NOT NULL, subclasses TEXT NOT NULL,
        PRIMARY KEY (run, item)
    ) WITHOUT ROWID;
"""
_ATTEMPT_COLUMNS = (
    "recording",
    "id",
    "key_frame",
    "key_time_s",
    "outcome",
    "subclasses",
    "athlete",
    "location",
    "background",
    "flagged",
    "note",
    "author",
    "sheet_row",
    "thrown",
)


def create_tables(connection: Connection) -> None:
    for statement in _TABLES.split(";"):  # `executescript` would end the transaction
        connection.execute(statement)


def named_fields(values: Sequence[Any]) -> dict[str, Any]:
    """Return an attempt from format 1's history, opinions or bundles, as the fields that are filled in."""
    fields = dict(zip(_ATTEMPT_COLUMNS, values, strict=True))
    fields["subclasses"] = fields["subclasses"].split("+") if fields["subclasses"] else None
    fields["flagged"] = True if fields["flagged"] else None
    fields["thrown"] = json.loads(fields["thrown"]) if fields["thrown"] else None
    return {name: value for name, value in fields.items() if value not in (None, "")}


def revision_of(fields: dict[str, Any]) -> str:
    """Format 1 had no revision ids. This one follows from the content, so every project arrives at the same."""
    return digest(json.dumps({name: value for name, value in fields.items() if name != "sheet_row"}, sort_keys=True))
