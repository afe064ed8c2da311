"""Every reader returns a `Tracking`: the rows of one match, in metres and seconds."""

from codecs import BOM_UTF8
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path

import polars as pl

from pipeline.soccer.match import Pitch

BALL = 2
"""This is its value in `team`."""

COLUMNS = {
    "period": pl.Int16,
    "time_s": pl.Float64,
    "team": pl.Int8,
    "player": pl.Categorical,
    "x": pl.Float32,
    "y": pl.Float32,
    "z": pl.Float32,
    "in_play": pl.Boolean,
    "owner": pl.Int8,
    "direction": pl.Int8,
    "toucher": pl.Categorical,
}
"""`direction` is team 0's. `toucher` is the player at the ball, where the file has events."""


@dataclass(frozen=True)
class Tracking:
    """This is a match as it was read, before its faults are taken out."""

    name: str
    source: str
    teams: tuple[str, str]
    pitch: Pitch
    rows: pl.DataFrame
    """There is a row for each object and frame, in any order and with any faults. Columns after `y` are optional."""
    roster: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """This gives each player's name and shirt number."""
    notes: tuple[str, ...] = ()
    credit: str = ""
    simulated: bool = False

    def passing_over(self, paths: Collection[Path]) -> "Tracking":
        note = f"Not needed, so not read: {', '.join(sorted(path.name for path in paths))}."
        return replace(self, notes=(*self.notes, note)) if paths else self


def typed(rows: pl.DataFrame) -> pl.DataFrame:
    """Return the rows with every column, in its type."""
    return rows.select(
        (pl.col(name) if name in rows.columns else pl.lit(None)).cast(kind).alias(name)
        for name, kind in COLUMNS.items()
    )


def unmarked_bytes(path: Path) -> bytes:
    return path.read_bytes().removeprefix(BOM_UTF8)


def unmarked(path: Path) -> Path | BytesIO:
    """Drop the mark for a library that would take a byte order mark for data. Excel and Notepad write one."""
    with path.open("rb") as file:
        return BytesIO(file.read()) if file.read(len(BOM_UTF8)) == BOM_UTF8 else path
