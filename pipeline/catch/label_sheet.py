"""The label sheet: a row an attempt, as CSV, TSV or XLSX."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.catch.attempts import Attempt, Outcome
from pipeline.errors import FileError
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.tables import WORKBOOKS, Cell, Row, column_name, read_table, write_table
from pipeline.texts import folded

SHEET_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
TEXT_COLUMNS = ("athlete", "location", "background", "note")
COLUMNS = (
    "file",
    "time_s",
    "key_frame",
    "id",
    "outcome",
    "subclasses",
    *TEXT_COLUMNS,
    "annotator",
    "flag",
    "simulated",
)
_CLOCK = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+\.?\d*(?:e[-+]?\d{1,2})?|\.\d+)(?: ?s)?", re.IGNORECASE)
_YES_NO = dict.fromkeys(("1", "1.0", "true", "yes", "x"), True) | dict.fromkeys(("0", "0.0", "false", "no"), False)


Place = tuple[str, int]
"""Such as `("labels.csv, line", 7)`."""


@dataclass(frozen=True)
class Label:
    """What one row says. Only the fields that it fills are in `values`."""

    place: Place
    file: str
    id: str
    time_s: float | None
    key_frame: int | None
    values: dict[str, object]


@dataclass(frozen=True)
class Sheet:
    """The rows of one file, or of several that are imported together."""

    labels: list[Label] = field(default_factory=list)
    problems: list[tuple[Place, str]] = field(default_factory=list)
    """For each row that could not be read."""
    unknown_outcomes: dict[str, str] = field(default_factory=dict)
    """From each folded word to its first spelling."""
    refused: list[str] = field(default_factory=list)
    """For each file that could not be read."""

    def read(self, where: str, rows: Iterable[Row], renames: Mapping[str, str]) -> None:
        """`renames` turns the rows' words for outcomes, subclasses and names into ours."""
        renames = {folded(theirs): ours for theirs, ours in renames.items()}
        for row in rows:
            try:
                self.labels.append(_label((where, row.line), row, renames))
            except ValueError as error:
                self.problems.append(((where, row.line), str(error)))
                if isinstance(error, _UnknownOutcomeError):
                    self.unknown_outcomes.setdefault(folded(row["outcome"]), row["outcome"])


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


class _UnknownOutcomeError(ValueError):
    pass


def _label(place: Place, row: Row, renames: Mapping[str, str]) -> Label:
    def renamed(text: str) -> str:
        text = text.replace("\N{NO-BREAK SPACE}", " ")  # or one athlete would become two who look alike
        return renames.get(folded(text), text)

    if row.overflows:
        raise ValueError("has more cells than the header; quote values that hold the separator")
    if not row["file"]:
        raise ValueError("names no file; say which recording it is about")
    texts = {column: row[column] if column == "note" else renamed(row[column]) for column in TEXT_COLUMNS}
    values: dict[str, object] = {column: text for column, text in texts.items() if text}
    if outcome := renamed(row["outcome"]):
        try:
            values["outcome"] = Outcome(column_name(outcome))
        except ValueError:
            raise _UnknownOutcomeError(f"“{outcome}” is not one of {', '.join(Outcome)}; map it to one") from None
    if names := [renamed(name.strip()) for name in row["subclasses"].split("+") if name.strip()]:
        values["subclasses"] = tuple(names)
    if row["annotator"]:
        values["author"] = row["annotator"]
    if row["flag"]:
        if folded(row["flag"]) not in _YES_NO:
            raise ValueError(f"flag “{row['flag']}” is neither 1 nor 0")
        values["flagged"] = _YES_NO[folded(row["flag"])]
    return Label(place, row["file"], row["id"], _seconds(row["time_s"]), _frame(row["key_frame"]), values)


def _seconds(text: str) -> float | None:
    """`12.5`, `12,5`, `0:12.5` and `0:00:12.5` are the same time."""
    if not text:
        return None
    if not (match := _CLOCK.fullmatch(text.replace(",", "."))):
        raise ValueError(f"time_s “{text}” is not a time in seconds from the start")
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds


def _frame(text: str) -> int | None:
    if not text:
        return None
    # `1,000` may be one or a thousand, so only one or two zeros pass as decimals.
    if not (match := re.fullmatch(r"(\d{1,9})(?:[.,]00?)?", text)):
        raise ValueError(f"key_frame “{text}” is not a whole number from 0 up")
    return int(match[1])


def in_order(project: Project, attempts: Iterable[Attempt]) -> list[Attempt]:
    """By recording, as imported, then by key frame, marked or suggested."""
    position = {recording: n for n, recording in enumerate(project.recordings.by_id)}
    return sorted(attempts, key=lambda attempt: (position[attempt.recording], project.suggestions.order(attempt)))


def confirmed(project: Project) -> list[Attempt]:
    """In order, less the suggestions that nobody has touched."""
    return in_order(project, (a for a in project.attempts.by_id.values() if not project.suggestions.is_untouched(a)))


def export_sheet(root: Path, path: Path, _: Progress) -> int:
    with Project(root, writable=False) as project:
        write_sheet(project, attempts := confirmed(project), path)
    return len(attempts)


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
            *(getattr(attempt, column) for column in TEXT_COLUMNS),
            attempt.author,
            int(attempt.flagged),
            int(recording.simulated),
        ]

    write_table(path, COLUMNS, map(row, attempts))
