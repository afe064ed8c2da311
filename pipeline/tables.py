"""Tables are read and written as people save them: CSV with any usual separator, TSV and workbooks."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from pipeline.errors import FileError
from pipeline.files import check_suffix, replacing

SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
HEADER_WITHIN_ROWS = 30
MAX_BYTES = 200_000_000
NOT_UTF8 = "is not UTF-8 text; save it as “CSV UTF-8” or as XLSX"
CELL_ERRORS = frozenset(("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"))
_END = "end"
_FORMULA = re.compile(r"'*[=+\-@]")

Cell = str | int | float | None
IsHeader = Callable[[set[str]], bool]


class NoHeaderError(FileError):
    """The file is a table, or may be, but not with the columns asked for."""


@dataclass(frozen=True, slots=True)
class Row:
    """A row holds its cells as text, by the names of their columns."""

    line: int
    cells: dict[str, str]
    overflows: bool
    """It says whether it has more cells than the header, as after an unquoted decimal comma."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


@lru_cache(maxsize=4096)
def column_name(heading: str) -> str:
    """`Time (s)` and `time_s` name the same column."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def find_header(lines: Sequence[str], is_header: IsHeader) -> tuple[int, str] | None:
    """Return the index of the header among a text table's first lines, and the separator it uses."""
    for index, line in enumerate(lines):
        for separator in SEPARATORS:
            if is_header({column_name(cell) for cell in line.split(separator)}):
                return index, separator
    return None


def check_columns(path: Path, columns: Sequence[str]) -> None:
    if repeated := sorted({name for name in columns if name and columns.count(name) > 1}):
        raise FileError(path, f"has more than one column named {', '.join(repeated)}")


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise FileError(path, f"is larger than the limit of {MAX_BYTES // 10**6} MB for labels")


def read_table(path: Path, is_header: IsHeader, needs: str) -> list[Row]:
    """Return the rows under the first line that `is_header` accepts. `needs` says what that takes."""
    check_size(path)
    sheets = _workbook_sheets(path) if path.suffix.lower() in WORKBOOKS else [_text_rows(path, is_header)]
    tables = [rows for sheet in sheets if (rows := _under_header(path, sheet, is_header)) is not None]
    if not tables:
        raise NoHeaderError(path, f"has no header row with {needs}")
    if len(tables) > 1:
        raise FileError(path, "has several sheets that could be meant; save the one you want by itself")
    return tables[0]


def _under_header(path: Path, sheet: list[list[str]], is_header: IsHeader) -> list[Row] | None:
    for index, header in enumerate(sheet[:HEADER_WITHIN_ROWS]):
        columns = [column_name(cell) for cell in header]
        if is_header(set(columns)):
            check_columns(path, columns)
            return [
                Row(line, dict(zip(columns, cells, strict=False)), any(cells[len(columns) :]))
                for line, cells in enumerate(sheet[index + 1 :], start=index + 2)
                if any(cells) and cells != header
            ]
    return None


def _text_rows(path: Path, is_header: IsHeader) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header = find_header(list(islice(file, HEADER_WITHIN_ROWS)), is_header)
            if header is None:
                return []
            _, separator = header
            file.seek(0)
            # Only a last row of our own shows that a quote left open has not swallowed the rest.
            lines = chain(file, ["\n", _END])
            for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
                rows.append([_unescape(cell.strip()) for cell in row])
    except UnicodeDecodeError:
        raise FileError(path, NOT_UTF8) from None
    except csv.Error as error:
        raise FileError(path, f"is not a readable table ({error})") from None
    if rows.pop() != [_END]:
        raise FileError(path, f"has a quote on line {len(rows) + 1} that is never closed")
    return rows


def _workbook_sheets(path: Path) -> list[list[list[str]]]:
    from pipeline.workbooks import read_workbook

    return read_workbook(path)


def escape(text: str) -> str:
    """Return text that a spreadsheet will not take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def _unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Write CSV, TSV, XLSX or Parquet, as the name's ending says."""
    check_suffix(path, ".csv", ".tsv", ".xlsx", ".parquet")
    suffix = path.suffix.lower()
    with replacing(path) as partial:
        if suffix == ".xlsx":
            _write_workbook(partial, header, rows)
        elif suffix == ".parquet":
            import polars as pl

            pl.DataFrame(list(rows), list(header), orient="row", infer_schema_length=None).write_parquet(partial)
        else:
            with partial.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
                writer.writerow(header)
                writer.writerows(_escaped(rows))


def _escaped(rows: Iterable[Sequence[Cell]]) -> Iterator[list[Cell]]:
    return ([escape(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _write_workbook(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    from xlsxwriter import Workbook

    with path.open("wb") as file, Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for line, row in enumerate(rows, start=1):
            sheet.write_row(line, 0, row)
