"""The sheets of Excel and OpenDocument workbooks are read as rows of text."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from pathlib import Path

from defusedxml.ElementTree import fromstring
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from pipeline.errors import FileError

_DAY_ZERO = datetime(1899, 12, 31)
"""A time of 24 hours or more can come as a date counted from here."""
_ISO_DURATION = re.compile(r"PT(\d{1,6})H(\d\d)M(\d\d(?:\.\d+)?)S")
_EXCELS_OWN_TIME_FORMAT = "h:mm:ss"
_LITERALS_IN_A_FORMAT = re.compile(r'"[^"]*"|\\.|\[\$[^\]]*\]|;.*')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

Position = tuple[int, int]
"""A position is a cell's row and column, counted from 0."""


@dataclass(frozen=True)
class _Merge:
    """A merged cell covers the rows from `top` to `bottom` of its first column."""

    top: int
    bottom: int
    column: int


def read_workbook(path: Path) -> list[list[list[str]]]:
    """Return each sheet's rows. A cell that is merged over several rows counts in each of them."""
    is_open_document = path.suffix.lower() == ".ods"
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = [book.get_sheet_by_name(name, load_merged_cells=not is_open_document) for name in book.sheet_names]
        if is_open_document:
            merges = _open_document_merges(path)
            return [_text_rows(path, sheet, merges.get(sheet.name, [])) for sheet in sheets]
        return [_text_rows(path, sheet, _excel_merges(sheet)) for sheet in sheets]
    except (CalamineError, zipfile.BadZipFile, SyntaxError, KeyError, ValueError) as error:
        raise FileError(path, f"is not a readable workbook ({error})") from None


def _text_rows(path: Path, sheet: CalamineSheet, merges: list[_Merge]) -> list[list[str]]:
    cells: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[cell.strip() if isinstance(cell, str) else _cell_text(cell) for cell in row] for row in cells]
    durations = {
        (row, column): duration
        for row, values in enumerate(cells)
        for column, cell in enumerate(values)
        if (duration := _duration(cell)) is not None
    }
    needs_formats = any(duration.total_seconds() % 60 == 0 for duration in durations.values())
    formats = dict(_number_formats(path, sheet.name)) if needs_formats else {}
    for (row, column), duration in durations.items():
        rows[row][column] = _clock_text(duration, formats.get((row, column), ""))
    for merge in merges:
        columns = slice(merge.column, merge.column + 1)
        for covered in rows[merge.top + 1 : merge.bottom + 1]:
            covered[columns] = rows[merge.top][columns]
    return rows


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.value if isinstance(cell, CellError) else str(cell)


def _duration(cell: object) -> timedelta | None:
    """Return the cell's value if it is a time, in any of the ways that spreadsheets store one."""
    if isinstance(cell, str):
        found = _ISO_DURATION.fullmatch(cell) if cell.startswith("PT") else None
        return timedelta(hours=int(found[1]), minutes=int(found[2]), seconds=float(found[3])) if found else None
    if isinstance(cell, time):
        return datetime.combine(_DAY_ZERO, cell) - _DAY_ZERO
    if isinstance(cell, datetime) and cell.year <= _DAY_ZERO.year + 1:
        return cell - _DAY_ZERO
    return cell if isinstance(cell, timedelta) else None


def _clock_text(duration: timedelta, number_format: str) -> str:
    """Write a time as it was typed, as far as its cell's format tells.

    A spreadsheet takes a typed `0:12` for hours and minutes. Excel then shows it without seconds, and so does this.
    LibreOffice shows `00:12:00`, just as it does when that was typed, so the reader of the times has to decide.
    """
    total_ms = round(duration.total_seconds() * 1000)
    if total_ms < 0:
        return str(total_ms / 1000)
    all_minutes, milliseconds = divmod(total_ms, 60_000)
    hours, minutes = divmod(all_minutes, 60)
    shown = _LITERALS_IN_A_FORMAT.sub("", number_format.lower())
    if "h" in shown and "s" not in shown and milliseconds == 0:
        return f"{hours}:{minutes:02}"
    if milliseconds % 1000 or "s.0" in shown or ("s" in shown and "h" not in shown):
        return f"{all_minutes}:{milliseconds / 1000:06.3f}"
    hour_digits = 1 if shown == _EXCELS_OWN_TIME_FORMAT else 2
    return f"{hours:0{hour_digits}}:{minutes:02}:{milliseconds // 1000:02}"


def _number_formats(path: Path, sheet_name: str) -> Iterator[tuple[Position, str]]:
    """Only XLSX gives them, and only to a slower library, so they are read when a time needs them."""
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return
    from openpyxl import load_workbook

    with closing(load_workbook(path, read_only=True, data_only=True)) as book:
        sheet = book[sheet_name]
        sheet.reset_dimensions()  # some programs state a wrong size
        for row, cells in enumerate(sheet.iter_rows()):
            for column, cell in enumerate(cells):
                if cell.data_type == "d":
                    yield (row, column), cell.number_format


def _excel_merges(sheet: CalamineSheet) -> list[_Merge]:
    return [_Merge(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges or ()]


def _open_document_merges(path: Path) -> dict[str, list[_Merge]]:
    """Find each sheet's merged cells in the file itself, since calamine reads only Excel's."""
    with zipfile.ZipFile(path) as archive:
        content = archive.read("content.xml")
    merges: dict[str, list[_Merge]] = {}
    if b"number-rows-spanned" not in content:
        return merges
    for table in fromstring(content).iter(f"{_TABLE}table"):
        found = merges[table.get(f"{_TABLE}name", "")] = []
        top = 0
        for row in table.iter(f"{_TABLE}table-row"):
            column = 0
            for cell in row:
                height = int(cell.get(f"{_TABLE}number-rows-spanned", 1))
                if height > 1:
                    found.append(_Merge(top, top + height - 1, column))
                column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            top += int(row.get(f"{_TABLE}number-rows-repeated", 1))
    return merges
