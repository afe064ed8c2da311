import zipfile
from datetime import timedelta

import pytest
from xlsxwriter import Workbook

from tests.support.projects import add_clips
from tests.support.teams import add_labels, said
from tests.support.videos import make_video


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    """A video of 100 s and one of 27 minutes, both at a frame a second."""
    folder = tmp_path_factory.mktemp("films")
    for name, frames in (("short", 100), ("long", 1620)):
        make_video(folder / f"{name}.mp4", frames, rate=1, size=(32, 16), options={"preset": "ultrafast"})
    return folder


@pytest.fixture
def read(project, films):
    """`read(path)` imports a sheet, and returns its key frames, which are seconds, and its problems."""
    add_clips(project, films, link=True)

    def read(path):
        problems = add_labels(project, path).problems
        return [frame for (frame,) in said(project, "key_frame")], problems

    return read


def workbook(folder, film, *cells):
    """Each cell is what a spreadsheet stores, as hours, minutes and seconds, with its number format."""
    with Workbook(path := folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(1, 1, ["file", "time_s"])
        for row, ((hours, minutes, seconds), number_format) in enumerate(cells, start=2):
            days = timedelta(hours=hours, minutes=minutes, seconds=seconds) / timedelta(days=1)
            sheet.write(row, 1, film)
            sheet.write_number(row, 2, days, book.add_format({"num_format": number_format}))
    return path


def text_sheet(folder, film, *times):
    (path := folder / "a.csv").write_text("\n".join(["file;time_s", *(f"{film};{time}" for time in times)]))
    return path


@pytest.mark.parametrize(
    ("stored", "number_format", "seconds"),
    [
        pytest.param((0, 12, 0), "h:mm", 12, id="Excel 0:12"),
        pytest.param((12, 30, 0), "hh:mm;@", 750, id="Excel 12:30"),
        pytest.param((25, 30, 0), "[h]:mm:ss", 1530, id="Excel 25:30"),
        pytest.param((25, 30, 0), "h:mm", 1530, id="Excel 25:30 under the cell above's format"),
        pytest.param((0, 0, 12.4), "mm:ss.0", 12, id="Excel 0:12.4"),
        pytest.param((0, 12, 0), "mm:ss.0", 720, id="Excel 12:00.0"),
        pytest.param((0, 12, 0), "h:mm:ss", 720, id="Excel 0:12:00"),
        pytest.param((0, 0, 12), "h:mm:ss", 12, id="Excel 0:00:12"),
        pytest.param((0, 12, 0), "mm:ss", 720, id="shown as 12:00"),
        pytest.param((1, 5, 0), r"hh:mm:ss\ AM/PM", 65, id="LibreOffice 1:05"),
    ],
)
def test_a_time_cell_reads_as_it_was_typed_even_in_a_long_video(read, tmp_path, stored, number_format, seconds):
    assert read(workbook(tmp_path, "long", (stored, number_format))) == ([seconds], [])


@pytest.mark.parametrize(
    ("film", "times", "seconds"),
    [
        ("short", ["00:12:00"], [12]),
        ("short", ["12:12:00 AM", "01:05:00 AM", "00:14.40"], [12, 14, 65]),
        ("long", ["00:12:00", "01:05:00"], [12, 65]),
        ("long", ["00:12:00", "00:01:05"], [65, 720]),
        ("long", ["0:12:00"], [720]),
        ("long", ["0:12", "25:30:00", "00:00:00"], [0, 12, 1530]),
        ("long", ["1,245", "12,480"], [1, 12]),
        ("long", ["1,245.0", "1.250,0"], [1245, 1250]),
        ("short", ["1,245"], [1]),
    ],
)
def test_the_videos_length_and_the_other_rows_settle_a_time_with_two_meanings(read, tmp_path, film, times, seconds):
    assert read(text_sheet(tmp_path, film, *times)) == (seconds, [])


@pytest.mark.parametrize(
    ("film", "times", "cause"),
    [
        ("long", ["00:12:00"], "could be 720 s or 12 s"),
        ("short", ["00:00:12", "00:02:00"], "could be 120 s or 2 s"),
        ("long", ["845", "1,245"], "could be 1.245 s or 1245 s"),
        ("short", ["2027-05-12"], "has made a date of it"),
        ("short", ["#DIV/0!"], "holds the spreadsheet's error #DIV/0!"),
    ],
)
def test_a_time_that_stays_in_doubt_is_refused_with_its_cause(read, tmp_path, film, times, cause):
    frames, [problem] = read(text_sheet(tmp_path, film, *times))
    assert (len(frames), cause in problem) == (len(times) - 1, True)


def test_a_workbooks_error_cell_is_reported_and_not_read_as_empty(read, tmp_path):
    with Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["file", "time_s"])
        sheet.write(1, 0, "short")
        sheet.write_formula(1, 1, "=1/0", None, "#DIV/0!")
    assert read(path) == ([], ["a.xlsx, line 2: time_s holds the spreadsheet's error #DIV/0!"])


def test_an_open_document_sheet_has_its_times_and_merged_cells(read, tmp_path):
    def text(words, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{words}</text:p></table:table-cell>'

    def time(value):
        return f'<table:table-cell office:value-type="time" office:time-value="{value}"/>'

    covered = "<table:covered-table-cell/>"
    rows = [
        text("file") + text("time_s"),
        text("long", 'table:number-rows-spanned="3"') + time("PT00H12M00S"),
        covered + time("PT25H30M00S"),
        covered + time("PT01H05M00S"),
    ]
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body><office:spreadsheet><table:table table:name='A'>{table}"
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert read(path) == ([12, 65, 1530], [])
