"""This module reads labels in any format that Sideline knows, under the user's names for columns and values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from pipeline.catch.attempts import TEXT_FIELDS, Recording
from pipeline.errors import FileError
from pipeline.exchange import LABEL_SUFFIXES, boris, boris_project, label_studio, paper_names, sportscode
from pipeline.exchange.marks import UNLABELLED
from pipeline.importing.finding import VIDEO_SUFFIXES
from pipeline.progress import Progress
from pipeline.sheets import label_sheet
from pipeline.sheets.label_import import LabelImport, plan_import
from pipeline.sheets.label_sheet import LabelRow, Problem, Sheet, SheetLine, short_id
from pipeline.store.project import Project
from pipeline.tables import NoHeaderError, Row, column_name, read_table
from pipeline.texts import folded

MAPPABLE = ("file", "time_s", "key_frame", "outcome", "subclasses", *TEXT_FIELDS, "annotator", "id")
_NEEDS = "the columns file, and time_s or key_frame; name yours with --column THEIRS=OURS"
_ROWS_PREVIEWED = 5
_ROWS_SEARCHED_FOR_COLUMNS = 200

RowProblems = list[tuple[int, str]]
"""A reader adds the number and the cause of each row that it cannot give."""


class Format(StrEnum):
    """These are the formats that labels are read from, by the names that the user sees."""

    LABEL_SHEET = "Label sheet"
    SPORTSCODE = "Sportscode"
    BORIS = "BORIS"
    BORIS_PROJECT = "BORIS project"
    LABEL_STUDIO = "Label Studio"
    FILE_NAMES = "File names"

    @property
    def unit(self) -> str:
        """Return what a message calls one of its rows."""
        return _UNITS.get(self, "line")


_UNITS = {
    Format.SPORTSCODE: "instance",
    Format.BORIS_PROJECT: "event",
    Format.LABEL_STUDIO: "task",
    Format.FILE_NAMES: "video",
}


@dataclass(frozen=True)
class Translation:
    """A translation is what the user says about a file that the file does not say itself."""

    values: Mapping[str, str] = field(default_factory=dict)
    """This maps their words to ours."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """This maps their columns to ours."""
    recording: str = ""
    """This is the recording of a file that names none."""
    rate: float | None = None
    """This is the frame rate that Label Studio counted at."""
    template: str = ""
    """With it, the labels are in the videos' names."""

    @property
    def column_names(self) -> dict[str, str]:
        return {column_name(theirs): column_name(ours) for theirs, ours in self.columns.items()}


@dataclass(frozen=True)
class Preview:
    """A preview shows what was read, and what importing it would change."""

    formats: list[Format]
    columns: list[str]
    """These are the columns as the file names them."""
    sample: list[LabelRow]
    """These are the first rows, under our columns."""
    plan: LabelImport

    @property
    def format(self) -> str:
        return " and ".join(self.formats) or "Labels"


def label_files(path: Path) -> list[Path]:
    """Return the file itself, or those at the top of a folder."""
    if not path.is_dir():
        return [path]
    found = {f for f in path.iterdir() if f.suffix.lower() in LABEL_SUFFIXES and not f.name.startswith((".", "~$"))}
    if not found:
        raise FileError(path, "has no label files in it")
    return sorted(found - {label_studio.config_path(file) for file in found})


def title_of(paths: Sequence[Path]) -> str:
    return paths[0].name if len(paths) == 1 else f"{len(paths):,} files"


def read_rows(
    path: Path, how: Translation, problems: RowProblems, subclasses: Collection[str] = ()
) -> tuple[Format, list[LabelRow]]:
    """Return the format, and its rows before any columns are renamed. `subclasses` are the project's."""
    names = how.column_names
    if path.suffix.lower() == ".xml":
        instances = sportscode.read_instances(path)
        if instances and instances[0].text("possession"):
            raise FileError(path, f"is about the match {instances[0].text('match')}; import that match first")
        offered = {folded(name) for name in subclasses}
        offered |= {folded(theirs) for theirs, ours in how.values.items() if folded(ours) in offered}
        return Format.SPORTSCODE, sportscode.attempt_rows(instances, names, offered)
    if path.suffix.lower() == ".json":
        return Format.LABEL_STUDIO, label_studio.attempt_rows(path, how.rate, problems)
    if boris_project.is_project_file(path):
        return Format.BORIS_PROJECT, boris_project.attempt_rows(path, problems)

    def is_ours(columns: set[str]) -> bool:
        ours = {names.get(column, column) for column in columns}
        return label_sheet.is_header(ours | {"file"} if how.recording else ours)

    rows = read_table(path, lambda columns: is_ours(columns) or boris.is_header(columns), _NEEDS)
    if rows and not is_ours(set(rows[0].cells)):
        return Format.BORIS, boris.attempt_rows(rows, problems)
    return Format.LABEL_SHEET, _as_label_rows(rows)


def _as_label_rows(rows: list[Row]) -> list[LabelRow]:
    return [LabelRow(row.line, row.cells, row.overflows) for row in rows]


def _translated(rows: list[LabelRow], how: Translation, implied: str, chosen: Recording | None) -> list[LabelRow]:
    """`implied` is the file of rows that name none. `chosen` is the recording that the user named, if there is one."""
    names, translated = how.column_names, []
    for row in rows:
        cells = {name: text for name, text in row.cells.items() if name not in names}
        cells |= {ours: row[theirs] for theirs, ours in names.items()}
        cells["file"] = how.recording or cells.get("file") or implied
        if how.recording:
            cells["recording_id"] = short_id(chosen) if chosen else ""
        if cells.get("outcome") == UNLABELLED:
            cells["outcome"] = ""
        translated.append(LabelRow(row.line, cells, row.overflows, row.clock))
    return translated


def _implied_recording(path: Path, names: set[str], only: str) -> str:
    """Return the one that the file is named for, else the project's only one."""
    is_named = folded(path.stem) in names or Path(path.stem).suffix.lower() in VIDEO_SUFFIXES
    return path.stem if is_named else only


def preview(project: Project, paths: Sequence[Path], how: Translation, imported: Mapping[Path, str]) -> Preview:
    """Return what importing the files together would change. `imported` are videos that came with the labels."""
    if unknown := [ours for ours in how.column_names.values() if ours and ours not in MAPPABLE]:
        raise FileError(paths[0], f"has no use for a column {unknown[0]}; there are {', '.join(MAPPABLE)}")
    recordings = {folded(recording.name): recording for recording in project.recordings.by_id.values()}
    names = {each for name in recordings for each in (name, name.rpartition(".")[0])}
    only = next(iter(recordings.values())).name if len(recordings) == 1 else ""
    sheet, subclasses = Sheet(), project.attempts.subclasses
    formats: dict[Format, None] = {}
    columns: dict[str, None] = {}
    sample: list[LabelRow] = []
    for path in paths:
        problems: RowProblems = []
        try:
            if how.template:
                form, theirs = Format.FILE_NAMES, paper_names.attempt_rows(list(imported), how.template, problems)
            else:
                form, theirs = read_rows(path, how, problems, subclasses)
        except FileError as error:
            if len(paths) == 1:
                raise
            sheet.refused.append(str(error))
            continue
        implied = "" if form is Format.LABEL_SHEET else _implied_recording(path, names, only)
        rows = _translated(theirs, how, implied, recordings.get(folded(how.recording)))
        sheet.read(path, form.unit, rows, how.values)
        sheet.problems.extend(Problem(SheetLine(path, form.unit, number), cause) for number, cause in problems)
        formats[form] = None
        columns |= {name: None for row in theirs[:_ROWS_SEARCHED_FOR_COLUMNS] for name in row.cells if name}
        sample += rows[: _ROWS_PREVIEWED - len(sample)]
    return Preview(list(formats), list(columns), sample, plan_import(project, sheet, imported))


def preview_files(
    root: Path, paths: Sequence[Path], how: Translation, imported: Mapping[Path, str], _: Progress
) -> Preview:
    """A table whose columns are all strange is still shown, so that the user can say what they are."""
    with Project(root, writable=False) as project:
        try:
            return preview(project, paths, how, imported)
        except NoHeaderError:
            rows = read_table(paths[0], lambda columns: len(columns - {""}) > 1, "two or more columns")
    plan = LabelImport(faults=["Say which columns hold the file, and the time or the key frame."])
    columns = [name for row in rows[:1] for name in row.cells if name]
    return Preview([], columns, _translated(_as_label_rows(rows[:_ROWS_PREVIEWED]), how, "", None), plan)
