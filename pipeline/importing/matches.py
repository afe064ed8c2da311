"""This module brings a match into a project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.cluster import spread
from pipeline.errors import FileError, SidelineError, describe
from pipeline.importing.finding import VIDEO_SUFFIXES
from pipeline.importing.match_arrival import Arrival, receive
from pipeline.progress import Progress
from pipeline.sheets.label_sheet import is_header
from pipeline.soccer.match import Match, MatchFacts
from pipeline.soccer.match_file import MatchFile, write_match
from pipeline.soccer.table_units import TableUnits
from pipeline.store.matches import match_path
from pipeline.store.project import Project
from pipeline.tables import WORKBOOKS, find_header

if TYPE_CHECKING:  # the window imports this module, and has no need of the readers' libraries
    from pipeline.soccer.reading.assembly import Assembled
    from pipeline.soccer.reading.tracking import Tracking


_HEADER_WITHIN_SIGNS = 4096
_READING_SHARE = 0.6
"""The progress bar gives this share of an import to reading the files."""


@dataclass(frozen=True)
class ImportedMatch:
    """An imported match is one whose file is in place, ready to be stored."""

    id: str
    facts: MatchFacts

    def add_to(self, project: Project, author: str) -> Arrival:
        return receive(project, self.id, self.facts, author)

    def store(self, project: Project) -> Match:
        """Add it without an author or news, as the benchmarks do."""
        return self.add_to(project, author="").match


def _files(paths: Sequence[Path]) -> list[Path]:
    """Some providers put each kind of file in a folder of its own, so a folder is searched one level down too."""
    files = []
    for path in paths:
        inside = [*path.glob("[!.]*"), *path.glob("[!._]*/[!.]*")]
        files += sorted(filter(Path.is_file, inside)) if path.is_dir() else [path]
    return files


def looks_like_tracking(paths: Sequence[Path]) -> bool:
    """Say whether dropped files are a match, rather than videos or labels."""
    files = _files(paths)
    if any(file.suffix.lower() in VIDEO_SUFFIXES for file in files) or all(map(_is_label_sheet, files)):
        return False
    from pipeline.soccer.reading.recognition import is_tracking  # only now, since its libraries are slow to load

    return any(map(is_tracking, files))


def _is_label_sheet(path: Path) -> bool:
    if path.suffix.lower() in WORKBOOKS or not path.is_file():
        return True
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return find_header(file.read(_HEADER_WITHIN_SIGNS).splitlines(), is_header) is not None


def are_several_matches(paths: Sequence[Path]) -> bool:
    """Say whether each is a whole match by itself: a folder, or a plain table."""
    from pipeline.soccer.reading.recognition import is_plain_table

    return len(paths) > 1 and all(path.is_dir() or is_plain_table(path) for path in paths)


def _read(units: TableUnits, credit: str, paths: Sequence[Path], progress: Progress) -> "Assembled | str":
    """Return the match, or why it cannot be read. It writes nothing, so a cluster's worker can run it."""
    from pipeline.soccer.reading.assembly import assemble
    from pipeline.soccer.reading.recognition import read_match

    progress.report(0, f"Reading {paths[0].name}")
    try:
        if not (files := _files(paths)):
            raise FileError(paths[0], "has no files in it")
        tracking = replace(read_match(files, units), credit=credit)
        progress.report(_READING_SHARE, "Finding possessions")
        return assemble(tracking)
    except (SidelineError, OSError) as error:
        return describe(error)


def _id_for(root: Path, assembled: "Assembled") -> str:
    """A file is never written over with one that means something else, since the project or its bin may need it."""
    if match_path(root, assembled.id_as_version).exists():
        return assembled.id_as_version
    try:
        stored = MatchFile(match_path(root, assembled.id)).facts
    except FileError:
        return assembled.id
    return assembled.id if stored.beyond_the_arrays == assembled.facts.beyond_the_arrays else assembled.id_as_version


def _write(root: Path, assembled: "Assembled") -> ImportedMatch:
    imported = ImportedMatch(_id_for(root, assembled), assembled.facts)
    write_match(match_path(root, imported.id), assembled.facts, assembled.periods)
    return imported


def import_match(
    root: Path, paths: Sequence[Path], units: TableUnits, credit: str, progress: Progress
) -> ImportedMatch:
    """`paths` are the files of one match, or a folder that holds them."""
    if isinstance(found := _read(units, credit, paths, progress), str):
        raise SidelineError(found)
    return _write(root, found)


def import_matches(root: Path, paths: Sequence[Path], units: TableUnits, progress: Progress) -> list[str]:
    """Each path is one match. Delivers an `ImportedMatch` for each, and returns why any could not be read."""
    problems = []
    for _, found in spread(partial(_read, units, ""), [[path.absolute()] for path in paths], progress):
        if isinstance(found, str):
            problems.append(found)
        else:
            progress.deliver(_write(root, found))
    return problems


def convert(root: Path, tracking: "Tracking", progress: Progress) -> ImportedMatch:
    from pipeline.soccer.reading.assembly import assemble

    progress.report(0, "Finding possessions")
    return _write(root, assemble(tracking))
