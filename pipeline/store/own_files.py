"""This module knows which files in a project's folder its database stands for, and deletes the others."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from pipeline.catch.attempts import Recording
from pipeline.store.database import Database

_OWN_FOLDERS = ("media", "matches", "runs")

_RECORDINGS_FILES = """
    SELECT path, sound_path FROM recordings
    UNION ALL
    SELECT json_extract(rows, '$.recordings[0].path'), json_extract(rows, '$.recordings[0].sound_path')
    FROM bin WHERE kind = 'recording'
"""


def files_of(root: Path, recording: Recording) -> list[Path]:
    return [root / path for path in (recording.path, recording.sound_path) if path]


def media_in_use(database: Database) -> set[Path]:
    """Return the files of all recordings, those in the bin included."""
    return {database.path.parent / path for paths in database.rows(_RECORDINGS_FILES) for path in paths if path}


def is_own(root: Path, path: Path) -> bool:
    """Say whether it is the project's to delete, as against a linked file."""
    return path.resolve().parent in [root / name for name in _OWN_FOLDERS]


def delete_own_files(root: Path, paths: Iterable[Path]) -> None:
    """Linked files are left alone."""
    for path in paths:
        if not is_own(root, path):
            continue
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
