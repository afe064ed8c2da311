"""Reading labels in any format that Sideline knows, under the user's names for columns and values."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline.catch import label_sheet
from pipeline.catch.label_import import LabelImport, plan_import
from pipeline.errors import FileError
from pipeline.exchange import boris, label_studio, paper_names, sportscode
from pipeline.exchange.marks import UNLABELLED
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.tables import NoHeaderError, Row, column_name, read_table

LABEL_SUFFIXES = (*label_sheet.SHEET_SUFFIXES, ".xml", ".json")
MAPPABLE = ("file", "time_s", "key_frame", "outcome", "subclasses", *label_sheet.TEXT_COLUMNS, "annotator", "id")
_NEEDS = "the columns file, and time_s or key_frame; name yours with --column THEIRS=OURS"
_PREVIEWED = 6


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


def read_rows(path: Path, how: Translation, problems: list[tuple[int, str]]) -> tuple[str, list[Row]]:
    """The format's name, and its rows before any columns are renamed."""
    if path.suffix.lower() == ".xml":
        return "Sportscode", sportscode.attempt_rows(sportscode.read_instances(path))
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
        translated.append(replace(row, cells=cells | {"file": how.recording or cells.get("file") or file}))
    return translated


def preview(project: Project, path: Path, how: Translation, imported: Mapping[Path, str]) -> Preview:
    """What importing would change. `imported` are videos that came with the labels."""
    if unknown := [ours for ours in _names(how).values() if ours and ours not in MAPPABLE]:
        raise FileError(path, f"has no use for a column {unknown[0]}; there are {', '.join(MAPPABLE)}")
    problems: list[tuple[int, str]] = []
    if how.template:
        form, theirs = "File names", paper_names.attempt_rows(list(imported), how.template, problems)
    else:
        form, theirs = read_rows(path, how, problems)
    recordings = list(project.recordings.by_id.values())
    file = "" if form == "Label sheet" else recordings[0].name if len(recordings) == 1 else path.stem
    rows = _translated(theirs, how, file)
    sheet = label_sheet.sheet_from_rows(path, rows, {UNLABELLED: "", **how.values} if file else how.values)
    sheet.problems.extend(problems)
    columns = list(dict.fromkeys(name for row in theirs[:200] for name in row.cells if name))
    return Preview(form, columns, rows[:_PREVIEWED], plan_import(project, sheet, imported))


def preview_file(root: Path, path: Path, how: Translation, imported: Mapping[Path, str], _: Progress) -> Preview:
    """A table whose columns are all strange is still shown, so that the user can say what they are."""
    with Project(root, writable=False) as project:
        try:
            return preview(project, path, how, imported)
        except NoHeaderError:
            rows = read_table(path, lambda columns: len(columns - {""}) > 1, "two or more columns")
    problem = "Say which columns hold the file, and the time or the key frame."
    columns = [name for row in rows[:1] for name in row.cells if name]
    return Preview("Table", columns, _translated(rows[:_PREVIEWED], how, ""), LabelImport([], 0, [problem], []))
