"""BORIS: its tabular events export in, and the workbook that its import takes both ways."""

from collections.abc import Sequence
from pathlib import Path

from pipeline.catch.attempts import Attempt
from pipeline.exchange.marks import UNLABELLED
from pipeline.tables import Row, write_table

_IMPORT_LAYOUT = ("time", "subject", "code", "modifier", "comment")
_MISSING = ("NA", "None", "No focal subject")


def is_header(columns: set[str]) -> bool:
    return {"time", "behavior"} <= columns or set(_IMPORT_LAYOUT) <= columns


def attempt_rows(rows: list[Row]) -> list[Row]:
    """Its frame number is an estimate, so only the time is read. A state's end is no attempt of its own."""
    found = []
    for row in rows:
        cells = {name: text for name, text in row.cells.items() if text not in _MISSING or "code" in row.cells}
        if "STOP" in (row["behavior_type"].upper(), row["status"].upper()):
            continue
        modifiers = ",".join(text for name, text in cells.items() if name.startswith("modifier"))
        ours = {
            "file": cells.get("media_file_name") or cells.get("media_file_path", ""),
            "time_s": cells.get("time", ""),
            "outcome": cells.get("behavior") or cells.get("code", ""),
            "subclasses": modifiers.replace("|", "+").replace(",", "+"),
            "athlete": cells.get("subject", ""),
            "note": cells.get("comment", ""),
        }
        found.append(Row(row.line, ours, row.overflows))
    return found


def write_events(path: Path, attempts: Sequence[Attempt]) -> None:
    rows = [
        (round(a.key_time_s or 0, 6), a.athlete, str(a.outcome or UNLABELLED), ",".join(a.subclasses), a.note)
        for a in attempts
    ]
    write_table(path, _IMPORT_LAYOUT, rows)
