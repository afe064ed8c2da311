"""The label sheet has a row for each attempt. Every other format of labels is read as its rows."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.catch.attempts import TEXT_FIELDS, Attempt, Outcome, Recording
from pipeline.errors import FileError
from pipeline.sheets.clocks import Clock
from pipeline.sheets.sheet_times import WrittenTime, parse_time
from pipeline.store.project import Project
from pipeline.tables import CELL_ERRORS, WORKBOOKS, Cell, Row, column_name, read_table, write_table
from pipeline.texts import distinct, folded

SHEET_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
COLUMNS = (
    "file",
    "time_s",
    "key_frame",
    "id",
    "outcome",
    "subclasses",
    *TEXT_FIELDS,
    "annotator",
    "flag",
    "simulated",
    "recording_id",
)
SHORT_ID_DIGITS = 16
OUR_ATTEMPT_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_YES_NO = dict.fromkeys(("1", "1.0", "true", "yes", "x"), True) | dict.fromkeys(("0", "0.0", "false", "no"), False)
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}


@dataclass(frozen=True, slots=True)
class LabelRow(Row):
    """This is a row under the label sheet's columns, whichever format it came from."""

    clock: Clock = Clock.OURS
    """This is what its time is counted on."""


@dataclass(frozen=True, order=True, slots=True)
class SheetLine:
    """This says where a row stands, such as `labels.csv`, `line`, 7."""

    file: Path
    unit: str
    """This is what the format calls its rows."""
    number: int


@dataclass(frozen=True, order=True)
class Problem:
    """A problem says why one row cannot be imported."""

    line: SheetLine
    cause: str


@dataclass(frozen=True, slots=True)
class Label:
    """A label is what one row says."""

    line: SheetLine
    file: str
    recording_id: str
    id: str
    time: WrittenTime | None
    clock: Clock
    key_frame: int | None
    values: dict[str, object]
    """These are only the fields that the row fills."""
    unknown_outcome: str
    """This is its word for the outcome, if that is none of ours."""


@dataclass(frozen=True)
class Sheet:
    """A sheet collects the rows of one file, or of several that are imported together."""

    labels: list[Label] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """There is a message for each file that could not be read."""

    def read(self, file: Path, unit: str, rows: Iterable[LabelRow], renames: Mapping[str, str]) -> None:
        """`renames` turns the rows' words for outcomes, subclasses and names into ours."""
        renames = {folded(theirs): ours for theirs, ours in renames.items()}
        for row in rows:
            line = SheetLine(file, unit, row.line)
            try:
                self.labels.append(_label(line, row, renames))
            except ValueError as error:
                self.problems.append(Problem(line, str(error)))


def short_id(recording: Recording) -> str:
    """The start of a video's hash names it in any project, whatever its file is called there."""
    return recording.id[:SHORT_ID_DIGITS]


def is_header(columns: set[str]) -> bool:
    return "file" in columns and bool(columns & {"time_s", "key_frame"})


def sheets_in(folder: Path) -> list[Path]:
    """The label sheets at the top of `folder`, those with outcomes first."""
    found = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in SHEET_SUFFIXES and not path.name.startswith((".", "~$")):
            with suppress(FileError, OSError):
                found[path] = any(row["outcome"] for row in read_table(path, is_header, ""))
    return sorted(found, key=lambda path: not found[path])


def _label(line: SheetLine, row: LabelRow, renames: Mapping[str, str]) -> Label:
    def renamed(text: str) -> str:
        text = text.replace("\N{NO-BREAK SPACE}", " ")  # or one athlete would become two who look alike
        return renames.get(folded(text), text) if renames and text else text

    _check(row)
    texts = {column: row[column] if column == "note" else renamed(row[column]) for column in TEXT_FIELDS}
    values: dict[str, object] = {column: text for column, text in texts.items() if text}
    word = renamed(row["outcome"])
    if outcome := _OUTCOMES.get(word) or _OUTCOMES.get(column_name(word)):
        values["outcome"] = outcome
    if names := distinct(renamed(name.strip()) for name in row["subclasses"].split("+")):
        values["subclasses"] = tuple(names)
    if row["annotator"]:
        values["author"] = row["annotator"]
    if row["flag"]:
        if folded(row["flag"]) not in _YES_NO:
            raise ValueError(f"flag “{row['flag']}” is neither 1 nor 0")
        values["flagged"] = _YES_NO[folded(row["flag"])]
    return Label(
        line=line,
        file=row["file"],
        recording_id=row["recording_id"].lower(),
        id=row["id"],
        time=parse_time(row["time_s"]) if row["time_s"] else None,
        clock=row.clock,
        key_frame=_frame(row["key_frame"]),
        values=values,
        unknown_outcome=row["outcome"] if word and not outcome else "",
    )


def _check(row: Row) -> None:
    if row.overflows:
        raise ValueError("has more cells than the header; quote values that hold the separator")
    if not row["file"]:
        raise ValueError("names no file; say which recording it is about")
    if not CELL_ERRORS.isdisjoint(row.cells.values()):
        for column in COLUMNS:
            if row[column] in CELL_ERRORS and column != "note":
                raise ValueError(f"{column} holds the spreadsheet's error {row[column]}")


def _frame(text: str) -> int | None:
    if not text:
        return None
    # `1,000` may be one or a thousand, so only one or two zeros pass as decimals.
    if not (match := re.fullmatch(r"(\d{1,9})(?:[.,]00?)?", text)):
        raise ValueError(f"key_frame “{text}” is not a whole number from 0 up")
    return int(match[1])


def write_sheet(project: Project, attempts: Iterable[Attempt], path: Path) -> None:
    def row(attempt: Attempt) -> list[Cell]:
        recording = project.recordings.by_id[attempt.recording]
        return [
            recording.name,
            None if attempt.key_time_s is None else round(attempt.key_time_s, 6),
            attempt.key_frame,
            attempt.id,
            attempt.outcome and attempt.outcome.value,
            "+".join(attempt.subclasses),
            *(getattr(attempt, column) for column in TEXT_FIELDS),
            attempt.author,
            int(attempt.flagged),
            int(recording.simulated),
            short_id(recording),
        ]

    write_table(path, COLUMNS, map(row, attempts))
