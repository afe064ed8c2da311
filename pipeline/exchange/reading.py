"""Reading labels in any format that Sideline knows, under the user's names for columns and values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.catch import label_sheet
from pipeline.catch.clips import VIDEO_SUFFIXES
from pipeline.catch.label_import import LabelImport, plan_import
from pipeline.errors import FileError
from pipeline.exchange import LABEL_SUFFIXES, boris, label_studio, paper_names, sportscode
from pipeline.exchange.marks import UNLABELLED
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.tables import NoHeaderError, Row, column_name, read_table
from pipeline.texts import folded

MAPPABLE = ("file", "time_s", "key_frame", "outcome", "subclasses", *label_sheet.TEXT_COLUMNS, "annotator", "id")
_NEEDS = "the columns file, and time_s or key_frame; name yours with --column THEIRS=OURS"
_PREVIEWED = 5
_UNITS = {"Sportscode": "instance", "Label Studio": "task", "File names": "video"}


@dataclass(frozen=True)
class Translation:
    values: Mapping[str, str] = field(default_factory=dict)
    """From their words to ours."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """From their columns to ours."""
    recording: str = ""
    """For a file that names none."""
    rate: float | None = None
    """Label Studio's."""
    template: str = ""
    """With it, the labels are in the videos' names."""


@dataclass(frozen=True)
class Preview:
    format: str
    columns: list[str]
    """Theirs."""
    sample: list[Row]
    """The first rows, under our columns."""
    plan: LabelImport


def label_files(path: Path) -> list[Path]:
    """The file itself, or those at the top of a folder."""
    if not path.is_dir():
        return [path]
    found = {f for f in path.iterdir() if f.suffix.lower() in LABEL_SUFFIXES and not f.name.startswith((".", "~$"))}
    if not found:
        raise FileError(path, "has no label files in it")
    return sorted(found - {label_studio.config_path(file) for file in found})


def title_of(paths: Sequence[Path]) -> str:
    return paths[0].name if len(paths) == 1 else f"{len(paths):,} files"


def read_rows(path: Path, how: Translation, problems: list[tuple[int, str]]) -> tuple[str, list[Row]]:
    """The format's name, and its rows before any columns are renamed."""
    if path.suffix.lower() == ".xml":
        instances = sportscode.read_instances(path)
        if instances and instances[0].text("possession"):
            raise FileError(path, f"is about the match {instances[0].text('match')}; import that match first")
        return "Sportscode", sportscode.attempt_rows(instances)
    if path.suffix.lower() == ".json":
        return "Label Studio", label_studio.attempt_rows(path, how.rate, problems)
    names = _names(how)

    def is_ours(columns: set[str]) -> bool:
        ours = {names.get(column, column) for column in columns}
        return label_sheet.is_header(ours | {"file"} if how.recording else ours)

    rows = read_table(path, lambda columns: is_ours(columns) or boris.is_header(columns), _NEEDS)
    return ("BORIS", boris.attempt_rows(rows)) if rows and not is_ours(set(rows[0].cells)) else ("Label sheet", rows)


def _names(how: Translation) -> dict[str, str]:
    return {column_name(theirs): column_name(ours) for theirs, ours in how.columns.items()}


def _translated(rows: list[Row], how: Translation, file: str) -> list[Row]:
    """`file` stands in where a whole format names none."""
    names, translated = _names(how), []
    for row in rows:
        cells = {name: text for name, text in row.cells.items() if name not in names}
        cells |= {ours: row[theirs] for theirs, ours in names.items()}
        cells["file"] = how.recording or cells.get("file") or file
        if cells.get("outcome") == UNLABELLED:
            cells["outcome"] = ""
        translated.append(Row(row.line, cells, row.overflows))
    return translated


def _implied_recording(path: Path, names: set[str], only: str) -> str:
    """The one that the file is named for, else the project's only one."""
    is_named = folded(path.stem) in names or Path(path.stem).suffix.lower() in VIDEO_SUFFIXES
    return path.stem if is_named else only


def preview(project: Project, paths: Sequence[Path], how: Translation, imported: Mapping[Path, str]) -> Preview:
    """What importing the files together would change. `imported` are videos that came with the labels."""
    if unknown := [ours for ours in _names(how).values() if ours and ours not in MAPPABLE]:
        raise FileError(paths[0], f"has no use for a column {unknown[0]}; there are {', '.join(MAPPABLE)}")
    recordings = [recording.name for recording in project.recordings.by_id.values()]
    names = {folded(each) for name in recordings for each in (name, name.rpartition(".")[0])}
    sheet, only = label_sheet.Sheet(), recordings[0] if len(recordings) == 1 else ""
    forms: dict[str, None] = {}
    columns: dict[str, str] = {}
    sample: list[Row] = []
    for path in paths:
        problems: list[tuple[int, str]] = []
        try:
            if how.template:
                form, theirs = "File names", paper_names.attempt_rows(list(imported), how.template, problems)
            else:
                form, theirs = read_rows(path, how, problems)
        except FileError as error:
            if len(paths) == 1:
                raise
            sheet.refused.append(str(error))
            continue
        rows = _translated(theirs, how, "" if form == "Label sheet" else _implied_recording(path, names, only))
        where = f"{path.name}, {_UNITS.get(form, 'line')}"
        sheet.read(where, rows, how.values)
        sheet.problems.extend(((where, line), cause) for line, cause in problems)
        forms[form] = None
        columns |= {name: name for row in theirs[:200] for name in row.cells if name}
        sample += rows[: _PREVIEWED - len(sample)]
    return Preview(" and ".join(forms) or "Labels", list(columns), sample, plan_import(project, sheet, imported))


def preview_files(
    root: Path, paths: Sequence[Path], how: Translation, imported: Mapping[Path, str], _: Progress
) -> Preview:
    """A table whose columns are all strange is still shown, so that the user can say what they are."""
    with Project(root, writable=False) as project:
        try:
            return preview(project, paths, how, imported)
        except NoHeaderError:
            rows = read_table(paths[0], lambda columns: len(columns - {""}) > 1, "two or more columns")
    problem = "Say which columns hold the file, and the time or the key frame."
    columns = [name for row in rows[:1] for name in row.cells if name]
    return Preview("Table", columns, _translated(rows[:_PREVIEWED], how, ""), LabelImport([], 0, [problem], []))
