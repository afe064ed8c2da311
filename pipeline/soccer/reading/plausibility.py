"""A table's units are judged by what soccer looks like: how far play ranges, how fast it moves and how long it lasts.

What can only mean one thing is read that way, with a note. Anything else that cannot be soccer is refused.
"""

from pathlib import Path

import polars as pl

from pipeline.soccer.reading.table_clock import in_seconds
from pipeline.soccer.reading.table_lines import check_lines
from pipeline.soccer.reading.table_pitch import in_metres
from pipeline.soccer.table_units import TableUnits


def in_metres_and_seconds(path: Path, rows: pl.DataFrame, units: TableUnits) -> tuple[pl.DataFrame, list[str]]:
    """Return the converted rows, and notes on what was read differently from how it was stated."""
    rows, on_pitch = in_metres(path, rows, units)
    rows, on_clock = in_seconds(path, rows, units.tick_s)
    return rows, [*on_pitch, *on_clock, *check_lines(path, rows, units.pitch)]
