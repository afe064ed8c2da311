"""This module reads the plain tracking table, as CSV, gzipped CSV or Parquet."""

import re
from pathlib import Path

import polars as pl

from pipeline.errors import FileError
from pipeline.soccer.reading.packing import UNPACKING_ERRORS, open_bytes, plain_name
from pipeline.soccer.reading.plausibility import in_metres_and_seconds
from pipeline.soccer.reading.tracking import BALL, Tracking
from pipeline.soccer.table_units import TableUnits
from pipeline.tables import HEADER_WITHIN_ROWS, NOT_UTF8, check_columns, column_name, find_header

NEEDED = ("period", "time_s", "team", "player", "x", "y")
MAX_TEXT_BYTES = 1_000_000_000
MAX_ROWS = 20_000_000
_HEAD_BYTES = 65_536
_FEWEST_HEADER_COLUMNS = 4
"""A row with so many of the needed columns is the header, so that a message can name the others."""
_LAST_PERIOD = 999
_LONGEST_VALUE_SHOWN, _TEAMS_NAMED = 30, 6
_NUMBERS = ("period", "time_s", "x", "y", "z", "direction")
_KNOWN = (*NEEDED, "z", "in_play", "possession", "direction", "simulated")
_EMPTY = ("", "na", "n/a", "nan", "null", "none", "#n/a")
_OFFICIALS = ("referee", "referees", "ref", "official", "officials")
_TRUTH = {"1": True, "1.0": True, "1,0": True, "true": True, "yes": True}
_TRUTH |= {"0": False, "0.0": False, "0,0": False, "false": False, "no": False}


def is_header(columns: set[str]) -> bool:
    return len(columns.intersection(NEEDED)) >= _FEWEST_HEADER_COLUMNS


def read_table(path: Path, units: TableUnits) -> Tracking:
    try:
        cells, first_line = _parquet(path) if path.suffix.lower() == ".parquet" else _csv(path)
    except (pl.exceptions.PolarsError, *UNPACKING_ERRORS) as error:
        cause = str(error).splitlines()[0]
        raise FileError(path, NOT_UTF8 if "utf-8" in cause.lower() else f"is not a readable table ({cause})") from None
    rows = _values(path, cells.with_row_index("line", first_line))
    is_simulated = rows["simulated"].str.to_lowercase().replace_strict(_TRUTH, default=False).any()
    officials = rows["team_key"].is_in(_OFFICIALS)
    rows = rows.filter(~officials)
    teams = _teams(path, rows)
    index = {key: number for number, key in enumerate(teams)}
    rows = rows.with_columns(
        team=pl.col("team_key").replace_strict(index | {"ball": BALL}),
        owner=pl.col("possession_key").replace_strict(index, default=None, return_dtype=pl.Int8),
    )
    _refuse(path, rows, (pl.col("team") != BALL) & pl.col("x").is_not_null() & pl.col("player").is_null(), "no player")
    _refuse(path, rows, ~pl.col("direction").is_in([1.0, -1.0, 0.0]), "a direction other than 1 or −1")
    rows = rows.with_columns(pl.col("direction") * (1 - 2 * pl.col("owner")))
    name = re.sub(r"\.(csv|tsv|txt|parquet)$", "", plain_name(path), flags=re.IGNORECASE)
    rows, notes = in_metres_and_seconds(path, rows, units)
    if officials.any():
        notes.append(f"Left out: {officials.sum():,} positions of match officials.")
    home, away = teams.values()
    return Tracking(name, "Plain table", (home, away), units.pitch, rows, simulated=is_simulated, notes=tuple(notes))


def _csv(path: Path) -> tuple[pl.DataFrame, int]:
    with open_bytes(path) as file:
        file.seek(MAX_TEXT_BYTES)  # measured before it is held, since gzip can hide any size
        if file.read(1):
            raise FileError(path, f"holds more than the limit of {MAX_TEXT_BYTES // 10**9} GB of text")
        file.seek(0)
        data = file.read()
    line_end = "\n" if b"\n" in data[:_HEAD_BYTES] else "\r"
    lines = data[:_HEAD_BYTES].decode("utf-8-sig", "replace").split(line_end)[:HEADER_WITHIN_ROWS]
    header = find_header(lines, is_header)
    if header is None:
        raise FileError(path, f"has no header row with {', '.join(NEEDED)}")
    index, separator = header
    columns = [column_name(cell) for cell in lines[index].split(separator)]
    _check(path, columns)
    schema = {name if name in _KNOWN else f"_{n}": pl.String for n, name in enumerate([*columns, "", ""])}
    cells = pl.read_csv(
        data,
        has_header=False,
        schema=schema,
        separator=separator,
        eol_char=line_end,
        skip_lines=index + 1,
        missing_columns="insert",
    )
    numbered = cells.with_row_index("line", index + 2)
    overflows = pl.col(f"_{len(columns)}").str.strip_chars() != ""
    _refuse(path, numbered, overflows, "more cells than the header, as when decimal commas also separate cells")
    return cells.select(name for name in columns if name in _KNOWN), index + 2


def _parquet(path: Path) -> tuple[pl.DataFrame, int]:
    table = pl.scan_parquet(path, glob=False)
    names = table.collect_schema().names()
    _check(path, [column_name(name) for name in names])
    if table.select(pl.len()).collect().item() > MAX_ROWS:
        raise FileError(path, f"has more than the limit of {MAX_ROWS:,} rows")
    known = (pl.col(name).cast(pl.String).alias(column_name(name)) for name in names if column_name(name) in _KNOWN)
    return table.select(known).collect(), 1


def _check(path: Path, columns: list[str]) -> None:
    check_columns(path, columns)
    if missing := [name for name in NEEDED if name not in columns]:
        raise FileError(path, f"has no column named {' or '.join(missing)}")


def _values(path: Path, cells: pl.DataFrame) -> pl.DataFrame:
    """Return the cells with numbers as numbers, less empty rows and repeats of the header."""
    cells = cells.with_columns(pl.lit(None, pl.String).alias(name) for name in _KNOWN if name not in cells.columns)
    cells = cells.with_columns(pl.col(_KNOWN).str.strip_chars().replace("", None))
    cells = cells.with_columns(_composed(cells[name]) for name in ("team", "player", "possession"))
    is_repeat = pl.col("team").str.to_lowercase().eq_missing("team")
    cells = cells.filter(pl.any_horizontal(pl.col(NEEDED).is_not_null()), ~is_repeat)
    for name in _NUMBERS:
        text = cells[name]
        number = text.cast(pl.Float64, strict=False)
        if number.null_count() > text.null_count():
            number = text.str.replace_many([",", "−"], [".", "-"]).cast(pl.Float64, strict=False)
        odd = cells.filter(number.is_null() & text.is_not_null())
        _refuse(
            path, odd, ~pl.col(name).str.to_lowercase().is_in(_EMPTY), f"a value of {name} that is not a number", name
        )
        cells = cells.with_columns(number.fill_nan(None))
    for name in ("period", "time_s", "team"):
        _refuse(path, cells, pl.col(name).is_null(), f"no {name}")
    period = pl.col("period")
    _refuse(
        path, cells, (period != period.round()) | ~period.is_between(1, _LAST_PERIOD), "a period that is not 1, 2, …"
    )
    in_play = pl.col("in_play").str.to_lowercase()
    _refuse(path, cells, ~in_play.is_in([*_TRUTH, *_EMPTY]), "an in_play other than 1 or 0", "in_play")
    possession = pl.col("possession").str.to_lowercase()
    return cells.with_columns(
        in_play=in_play.replace_strict(_TRUTH, default=None, return_dtype=pl.Boolean),
        team_key=pl.col("team").str.to_lowercase(),
        possession_key=pl.when(~possession.is_in(_EMPTY)).then(possession),
    )


def _composed(names: pl.Series) -> pl.Series:
    """Names that look alike become equal, however their accents and spaces are stored."""
    distinct = names.unique().drop_nulls()
    composed = distinct.str.normalize("NFC").str.replace_all(r"\s+", " ")
    return names if composed.equals(distinct) else names.replace(distinct, composed)


def _refuse(path: Path, rows: pl.DataFrame, is_bad: pl.Expr, fault: str, shown: str | None = None) -> None:
    if (bad := rows.filter(is_bad)).height:
        value = f" ({bad[shown][0][:_LONGEST_VALUE_SHOWN]})" if shown else ""
        more = f", as have {bad.height - 1:,} more" if bad.height > 1 else ""
        raise FileError(path, f"row {bad['line'][0]} has {fault}{value}{more}")


def _teams(path: Path, rows: pl.DataFrame) -> dict[str, str]:
    """Return two names by their lower case, the home team first."""
    names: dict[str, str] = {}
    for column in ("possession", "team"):
        spellings = rows.select(column, f"{column}_key").filter(pl.col(column).is_first_distinct())
        names |= dict(spellings.group_by(f"{column}_key").agg(pl.col(column).min()).drop_nulls().iter_rows())
    names.pop("ball", None)
    if len(names) > 2:
        found = ", ".join(sorted(names.values())[:_TEAMS_NAMED])
        raise FileError(path, f"names more than two teams in its team and possession columns: {found}")
    spare = [name for name in ("home", "away") if name not in names][: 2 - len(names)]
    names |= {name: name for name in spare}
    ordered = sorted(names, key=lambda key: (key != "home", key == "away", key))
    return {key: key if key in ("home", "away") else names[key] for key in ordered}
