import csv
from dataclasses import replace
from datetime import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from pipeline.catch.attempts import Attempt, Change, Outcome
from pipeline.errors import FileError
from pipeline.labelling import edits
from pipeline.sheets.label_sheet import write_sheet
from pipeline.store.project import Project
from pipeline.tables import read_table, write_table
from tests.support.projects import add_clips, add_sheet, attempts_of

AWKWARD = ["=1+1", "07", "-3", "@home", "+x", "'=quoted", "O'Neil", 'a "b", c;\td', "two\nlines", "1e5", "NA", "李 Zoë"]


@pytest.fixture
def load(project, practice, tmp_path):
    """`load(text)` imports a sheet into a project that holds take0.mp4 and take1.mp4, at 10 frames a second."""
    add_clips(project, practice / "take0.mp4", practice / "take1.mp4")

    def load(text, **renames):
        (tmp_path / "sheet.csv").write_bytes(text.encode())
        return add_sheet(project, tmp_path / "sheet.csv", **renames)

    return load


def marks(project):
    return [(attempt.key_frame, attempt.outcome) for attempt in attempts_of(project)]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_an_export_comes_back_the_same_here_and_in_another_project(labelled, project, practice, tmp_path, suffix):
    with Project(labelled) as first:
        changes = [
            Change(a, replace(a, athlete=text, note=text, subclasses=("jump", "run"), flagged=True, author="tester"))
            for a, text in zip(attempts_of(first), AWKWARD, strict=False)
        ]
        changes += [Change(None, Attempt(changes[0].attempt.recording, outcome=Outcome.BAD_THROW))]
        first.attempts.apply(changes, "Edit", "tester")
        write_sheet(first, attempts_of(first), path := tmp_path / f"étiquettes{suffix}")
        again = add_sheet(first, path)
        assert (again.changes, again.problems) == ([], [])
        expected = [replace(attempt, sheet_row="") for attempt in attempts_of(first)]
    add_clips(project, practice)
    add_sheet(project, path)
    assert [replace(attempt, sheet_row="") for attempt in attempts_of(project)] == expected


def test_only_text_that_a_spreadsheet_would_run_is_escaped(tmp_path):
    write_table(path := tmp_path / "a.csv", "abcdef", [["=1+1", "@x", "-x", "07", -1.5, "a=b"]])
    assert list(csv.reader(path.read_text().splitlines()))[1] == ["'=1+1", "'@x", "'-x", "07", "-1.5", "a=b"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=st.text("'=+-@\",;\t\n 07é_x").map(str.strip), suffix=st.sampled_from([".csv", ".tsv", ".xlsx"]))
def test_any_text_survives_a_table(tmp_path, text, suffix):
    write_table(path := tmp_path / f"a{suffix}", ["key", "text"], [[1, text]])
    assert [row["text"] for row in read_table(path, lambda columns: "key" in columns, "")] == [text]


@pytest.mark.parametrize(
    "text",
    [
        "file,time_s,outcome\ntake0.mp4,1.46,catch\n",
        "\ufeffFile;Time (s);Outcome\r\ntake0.mp4;1,5;Catch\r\n;;\r\n",
        "Monday's session\n\nfile\tkey_frame\toutcome\nTAKE0.MP4\t15.0\t CATCH \n",
        'sep=,\n"outcome", "file", "time_s",,\n"catch", "C:\\clips\\take0.mp4", "0:01.5",,\n',
        ",file,time_s,outcome,flag\n0,take0.mp4,1.5E+00,catch,0.0\n",
        "file,time_s,key_frame,outcome,weather\ntake0,1.5,15,catch,wet\ntake0,1.5,15,catch,wet\n",
    ],
)
def test_sheets_as_people_save_them_give_the_same_attempt(project, load, text):
    assert (load(text).problems, marks(project)) == ([], [(15, "catch")])


def test_a_workbook_may_have_numbers_times_merged_cells_and_other_sheets(project, load, tmp_path):
    with Workbook(path := tmp_path / "a.xlsx") as book:
        book.add_worksheet().write(0, 0, "About")
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["file", "time_s", "athlete"])
        sheet.merge_range(3, 1, 4, 1, "take0.mp4")
        sheet.write_row(3, 2, [1.5, 7])
        sheet.write(4, 3, "07")
        sheet.write_datetime(4, 2, time(0, 0, 2, 500_000), book.add_format({"num_format": "mm:ss.0"}))
    assert add_sheet(project, path).problems == []
    assert [(a.key_frame, a.athlete) for a in attempts_of(project)] == [(15, "7"), (25, "07")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("take0.mp4,2,30,catch", "time_s 2 is frame 20, but key_frame says 30"),
        ("take0.mp4,99,,catch", "past the end of take0.mp4"),
        ("take0.mp4,,90,catch", "past the last frame of take0.mp4, 89"),
        ("take0.mp4,-1,,catch", "not a time in seconds"),
        ("take0.mp4,nan,,catch", "not a time in seconds"),
        ("take0.mp4,,2.5,catch", "not a whole number"),
        ("take0.mp4,2,,hit", "“hit” is not one of catch, drop, bad_throw, unclear"),
        ("take0.mp4,2,5,,catch", "more cells than the header"),
        ("take0.mp4,1,,drop", "contradicts line 2"),
        ("other.mp4,2,,catch", "no recording named other.mp4"),
        (",2,,catch", "names no file"),
    ],
)
def test_a_bad_row_is_reported_by_line_and_the_rest_import(project, load, row, cause):
    [problem] = load(f"file,time_s,key_frame,outcome\ntake0.mp4,1,,catch\n{row}").problems
    assert problem.startswith("sheet.csv, line 3: ")
    assert cause in problem
    assert marks(project) == [(10, "catch")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "no header row with the columns file"),
        ("a.csv", b"clip,when\na,1", "no header row with the columns file"),
        ("a.csv", "file,time_s\né,1".encode("cp1252"), "not UTF-8"),
        ("a.csv", b"file,time_s,Time (s)\na,1,2", "more than one column named time_s"),
        ("a.csv", b'file,time_s,note\na,1,"open quote\na,2,\n', "quote on line 2 that is never closed"),
        ("a.xlsx", b"file,time_s", "not a readable workbook"),
    ],
)
def test_a_file_that_is_no_sheet_is_refused_with_its_cause(project, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=cause):
        add_sheet(project, tmp_path / name)


def test_words_are_mapped_and_a_row_without_an_outcome_is_unlabelled(project, load):
    load(
        "file,time_s,outcome,subclasses\ntake0,1,Hit,leap + RUN\ntake0,2,,\ntake0,3,Bad throw,",
        hit="catch",
        leap="jump",
    )
    assert marks(project) == [(10, "catch"), (20, None), (30, "bad_throw")]
    assert attempts_of(project)[0].subclasses == ("jump", "run")


def test_names_are_tidied_and_notes_left_as_written(project, load):
    load("file,time_s,athlete,note\ntake0,1,wide\N{NO-BREAK SPACE}left,hit", hit="catch")
    assert [(a.athlete, a.note) for a in attempts_of(project)] == [("wide left", "hit")]


def test_the_same_sheet_again_leaves_later_corrections_alone(project, load):
    load(text := "file,time_s,outcome\ntake0.mp4,1,catch\ntake0.mp4,1.1,drop")
    corrected = edits.set_fields(attempts_of(project)[:1], outcome=Outcome.UNCLEAR, key_frame=5, key_time_s=0.5)
    project.attempts.apply(corrected, "Edit", "tester")
    assert (load(text).changes, marks(project)) == ([], [(5, "unclear"), (11, "drop")])


def test_a_revised_row_updates_the_attempt_within_a_tenth_of_a_second(project, load):
    load("file,time_s,outcome,athlete\ntake0.mp4,1,catch,07")
    load("file,time_s,outcome,athlete\ntake0.mp4,1.1,drop,\ntake0.mp4,1.3,catch,")
    assert (marks(project), attempts_of(project)[0].athlete) == ([(11, "drop"), (13, "catch")], "07")


def test_ids_follow_a_moved_attempt_and_may_repeat_across_recordings(project, load):
    load("id,file,time_s\n1,take0.mp4,1\n1,take1.mp4,2")
    load("id,file,time_s\n1,take0.mp4,5")
    assert marks(project) == [(50, None), (20, None)]


def test_the_greatest_hits_sheet_imports_whole_and_once(project, shared_data):
    add_clips(project, shared_data / "hits", link=True)
    plans = [add_sheet(project, shared_data / "hits" / "labels.csv", hit="catch", scratch="drop") for _ in range(2)]
    assert [(len(plan.changes), plan.problems) for plan in plans] == [(680, []), (0, [])]
