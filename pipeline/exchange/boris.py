"""This module reads BORIS's tabular and aggregated exports, and writes the workbook that it imports events from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from pipeline.catch.attempts import Attempt, Recording
from pipeline.errors import FileError
from pipeline.exchange.marks import UNLABELLED
from pipeline.sheets.clocks import Clock
from pipeline.sheets.label_sheet import LabelRow, short_id
from pipeline.sheets.sheet_times import parse_time
from pipeline.tables import Row, write_table

NO_MODIFIER = "None"
_IMPORT_LAYOUT = ("time", "subject", "code", "modifier", "comment")
_MISSING = ("NA", "None", "No focal subject", "Not found")
_VARIABLES_READ = ("recording_id", "location", "background", "annotator")
"""An observation's independent variables with these names fill our columns."""
_BARRED_IN_MODIFIERS = re.compile(r"[(|),`~%]|^N(?=one$|A$)")
_ESCAPED_IN_MODIFIERS = re.compile(r"%(?:28|7C|29|2C|60|7E|25|4E)")
_FIRST_PLAYER = re.compile(r"player #1:(.*?)(?:\|player #\d+:.*)?", re.DOTALL)
_A_DATE_FROM_S = 7 * 24 * 3600
"""BORIS takes a time of more than a week for a date."""


@dataclass(frozen=True)
class Event:
    """This is an event of an observation, placed in its video."""

    file: str
    time_s: str
    subject: str
    behavior: str
    modifiers: str
    comment: str

    def row(self, line: int, variables: Mapping[str, str], overflows: bool = False) -> LabelRow:
        names = [name for name in re.split("[|,]", self.modifiers) if name not in ("", NO_MODIFIER)]
        cells = {name: variables[name] for name in _VARIABLES_READ if name in variables} | {
            "file": self.file,
            "time_s": self.time_s,
            "outcome": self.behavior,
            "subclasses": _ESCAPED_IN_MODIFIERS.sub(lambda found: unquote(found[0]), "+".join(names)),
            "athlete": self.subject,
            "note": self.comment,
        }
        return LabelRow(line, cells, overflows, Clock.PLAYER)


def modifier(subclass: str) -> str:
    """Signs that BORIS gives a meaning are written as %XX, so that any subclass comes back as it was."""
    return _BARRED_IN_MODIFIERS.sub(lambda found: f"%{ord(found[0]):02X}", subclass)


def place_in_playlist(time_s: float, files: Sequence[str], lengths_s: Sequence[float]) -> tuple[str, str]:
    """An observation's clock runs on through its first player's files in turn. Return the file and the time in it."""
    for file, length_s in zip(files[:-1], lengths_s, strict=False):
        if time_s < length_s:
            return file, f"{time_s:.6f}"
        time_s = round(time_s - length_s, 6)
    return files[-1], f"{time_s:.6f}"


def is_header(columns: set[str]) -> bool:
    is_export = "behavior" in columns and not columns.isdisjoint(("time", "start_s"))
    return is_export or set(_IMPORT_LAYOUT) <= columns


def attempt_rows(rows: list[Row], problems: list[tuple[int, str]]) -> list[LabelRow]:
    """Its frame number is an estimate, so only the time is read. A state's end is no attempt of its own."""
    found = []
    for row in rows:
        if "STOP" in (row["behavior_type"].upper(), row["status"].upper()):
            continue
        is_export = "behavior" in row.cells
        cells = {name: text for name, text in row.cells.items() if not (is_export and text in _MISSING)}
        try:
            file, time_s = _file_and_time(cells)
        except ValueError as error:
            problems.append((row.line, str(error)))
            continue
        event = Event(
            file=file,
            time_s=time_s,
            subject=cells.get("subject", ""),
            behavior=cells.get("behavior") or cells.get("code", ""),
            modifiers="|".join(text for name, text in cells.items() if name.startswith("modifier")),
            comment=cells.get("comment") or cells.get("comment_start", ""),
        )
        found.append(event.row(row.line, cells, row.overflows))
    return found


def _file_and_time(cells: dict[str, str]) -> tuple[str, str]:
    """BORIS forgets the observation's offset when it fills `Media file name`, so the file is worked out afresh."""
    time_s = _signed_seconds(cells.get("time") or cells.get("start_s") or "NA")
    time_s = round(time_s - _number(cells.get("time_offset_s") or "0", "Time offset (s)"), 6)
    if time_s > _A_DATE_FROM_S:
        raise ValueError("its time counts from the video's creation date; import the .boris project instead")
    player = _FIRST_PLAYER.fullmatch(cells.get("source", ""))
    if not player:
        return cells.get("media_file_name") or cells.get("media_file_path", ""), f"{time_s:.6f}"
    lengths = cells.get("media_duration_s", "").partition("|")[0].split(";")
    files = player[1].split(";") if len(lengths) > 1 else [player[1]]
    if len(files) != len(lengths):
        raise ValueError("its Source and Media duration (s) do not fit each other; import the .boris project instead")
    return place_in_playlist(time_s, files, [_number(length, "Media duration (s)") for length in lengths[:-1]])


def _signed_seconds(text: str) -> float:
    """An offset below zero gives times below zero."""
    return -parse_time(text[1:]).plain_s if text.startswith("-") else parse_time(text).plain_s


def _number(text: str, column: str) -> float:
    try:
        return _signed_seconds(text)
    except ValueError:
        raise ValueError(f"{column} “{text}” is not a number of seconds") from None


def write_workbook(path: Path, recording: Recording, attempts: Sequence[Attempt], times_s: Iterable[float]) -> None:
    """Write one recording's events for an observation that exists. `times_s` are theirs, on the player's clock."""
    if _are_numbers([attempt.athlete for attempt in attempts if attempt.athlete]):
        raise FileError(path, "would lose its athletes, whose names BORIS reads as numbers; export a .boris file")
    rows = [
        (
            round(time_s, 6),
            attempt.athlete,
            str(attempt.outcome or UNLABELLED),
            ",".join(map(modifier, attempt.subclasses)),
            attempt.note,
            recording.name,
            short_id(recording),
        )
        for attempt, time_s in zip(attempts, times_s, strict=True)
    ]
    write_table(path, (*_IMPORT_LAYOUT, "media_file_name", "recording_id"), rows)


def _are_numbers(names: list[str]) -> bool:
    """BORIS makes numbers of a column whose every text could be one."""
    with suppress(ValueError):
        return bool([float(name) for name in names])
    return False
