"""These pieces are shared by the formats that hold key frames as times along a recording."""

from collections.abc import Sequence
from pathlib import Path

from pipeline.catch.attempts import Attempt, Recording, by_recording
from pipeline.errors import FileError
from pipeline.exchange.selection import Selection
from pipeline.files import free_name, safe_name
from pipeline.store.project import Project
from pipeline.texts import folded

UNLABELLED = "unlabelled"
"""This is the code of an attempt without an outcome, where a format needs one."""
JSON_FAULTS = (ValueError, KeyError, TypeError, AttributeError, IndexError, ArithmeticError, RecursionError)
"""This is what reading another tool's JSON raises when it is damaged, or has another shape."""


def marked_by_recording(project: Project, selection: Selection) -> dict[Recording, list[Attempt]]:
    """Return only attempts with a key frame, since these formats are made of times."""
    marked = by_recording(attempt for attempt in selection.attempts(project) if attempt.key_frame is not None)
    return {project.recordings.by_id[id_]: attempts for id_, attempts in marked.items()}


def recordings_to_label(project: Project, selection: Selection) -> dict[Recording, list[Attempt]]:
    """Add the recordings that have no key frame yet, for tools that people go on labelling in."""
    attempts_of = by_recording(selection.attempts(project))
    return {
        recording: [attempt for attempt in attempts_of[recording.id] if attempt.key_frame is not None]
        for recording in project.recordings.by_id.values()
        if selection.is_everything or recording.id in attempts_of
    }


def paths_for(out: Path, names: Sequence[str], suffix: str) -> list[Path]:
    """`out` itself for one file, if it is named like one. Otherwise a file each, in the folder `out`."""
    if len(names) == 1 and out.suffix.lower() == suffix and not out.is_dir():
        return [out]
    if out.is_file():
        alternative = f", or a name that ends in {suffix}" if len(names) == 1 else ""
        raise FileError(out, f"is a file; give a folder{alternative}")
    taken: dict[str, str] = {}
    for name in names:
        free = free_name(safe_name(name) + suffix, lambda candidate: folded(candidate) in taken)
        taken[folded(free)] = free
    return [out / name for name in taken.values()]


def check_no_leftovers(folder: Path, paths: Sequence[Path], suffixes: Sequence[str]) -> None:
    """A filtered export's folder gets handed on, so it must hold no other export's files, which show other people."""
    if folder.is_dir():
        others = sorted({path for path in folder.iterdir() if path.suffix.lower() in suffixes}.difference(paths))
        if others:
            raise FileError(
                folder, f"holds {others[0].name}, which is not part of this selection; give an empty folder"
            )
