"""BORIS: its tabular events export in, and the workbook that its import takes both ways."""

import re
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
        is_export = "behavior" in row.cells
        cells = {name: text for name, text in row.cells.items() if not (is_export and text in _MISSING)}
        if "STOP" in (row["behavior_type"].upper(), row["status"].upper()):
            continue
        modifiers = ",".join(text for name, text in cells.items() if name.startswith("modifier"))
        ours = {
            "file": cells.get("media_file_name") or cells.get("media_file_path", ""),
            "time_s": _time_in_media(cells) or "NA",
            "outcome": cells.get("behavior") or cells.get("code", ""),
            "subclasses": "+".join(name for name in re.split("[|,]", modifiers) if name != "None"),
            "athlete": cells.get("subject", ""),
            "note": cells.get("comment", ""),
        }
        found.append(Row(row.line, ours, row.overflows))
    return found


def _time_in_media(cells: dict[str, str]) -> str:
    """Its clock starts at the observation's offset, and runs on through the first player's files in turn.

    What cannot be worked out stays text, so that its row is reported.
    """
    time, media = cells.get("time", ""), cells.get("media_file_name")
    playlist = cells.get("source", "").partition("|")[0].removeprefix("player #1:").split(";")
    durations = cells.get("media_duration_s", "").partition("|")[0].split(";")
    before = [cells.get("time_offset_s") or "0", *durations[: playlist.index(media) if media in playlist else 0]]
    try:
        start_s = sum(float(text.replace(",", ".")) for text in before)
        return f"{float(time.replace(',', '.')) - start_s:.6f}" if start_s else time
    except ValueError:
        return time if before == ["0"] else f"{time} less {' and '.join(before)}"


def write_events(path: Path, attempts: Sequence[Attempt]) -> None:
    rows = [
        (round(a.key_time_s or 0, 6), a.athlete, str(a.outcome or UNLABELLED), ",".join(a.subclasses), a.note)
        for a in attempts
    ]
    write_table(path, _IMPORT_LAYOUT, rows)
