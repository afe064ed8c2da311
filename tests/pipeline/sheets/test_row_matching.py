import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pipeline.catch.attempts import Attempt, Change
from pipeline.exchange import writing
from pipeline.progress import Progress
from pipeline.store.bin import empty_bin
from pipeline.store.history import EditKind
from pipeline.store.suggestions import Suggestion
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import add_labels, edit, mark, said


@pytest.fixture
def load(project, practice, tmp_path):
    """`load(text)` imports a sheet into a project that holds take0.mp4, at 10 frames a second."""
    add_clips(project, practice / "take0.mp4")

    def load(text, **how):
        (tmp_path / "sheet.csv").write_text(text)
        return add_labels(project, tmp_path / "sheet.csv", **how)

    return load


def delete(project, *attempts):
    project.attempts.apply([Change(attempt, None) for attempt in attempts], "Delete", "tester")


@pytest.mark.parametrize(
    "text",
    [
        "file,time_s,outcome\ntake0,1,catch\ntake0,3,drop",
        "id,file,time_s,outcome\n1,take0,1,catch\n2,take0,3,drop",
        "file,time_s,outcome\ntake0,,catch\ntake0,,catch",
    ],
)
def test_a_deleted_attempt_stays_deleted_even_if_it_was_moved_or_the_bin_emptied(project, load, text):
    load(text)
    first, kept = attempts_of(project)
    delete(project, edit(project, first, key_frame=70, key_time_s=7.0))
    assert str(load(text)) == "0 attempts added, 0 updated, 1 unchanged, 1 left deleted"
    empty_bin(project, "tester")
    assert (load(text).changes, attempts_of(project)) == ([], [kept])


def test_a_revised_row_does_not_bring_its_deleted_attempt_back(project, load):
    load("file,time_s,outcome\ntake0,1,catch")
    delete(project, *attempts_of(project))
    load("file,time_s,outcome,note\ntake0,1.1,drop,again\ntake0,5,drop,new")
    assert said(project, "note") == [("new",)]


@pytest.mark.parametrize(
    ("name", "export"),
    [
        ("a.csv", writing.export_labels),
        ("a.xml", writing.export_sportscode),
        ("a.boris", writing.export_boris),
        ("a.json", writing.export_label_studio),
    ],
)
def test_an_older_export_does_not_bring_a_deleted_attempt_back(project, load, tmp_path, name, export):
    gone, kept = mark(project, "take0.mp4", 10), mark(project, "take0.mp4", 11)
    export(project.root, tmp_path / name, Progress())
    delete(project, gone)
    assert (add_labels(project, tmp_path / name).left_deleted, attempts_of(project)) == (1, [kept])


def test_an_import_that_was_undone_can_be_made_again(project, load):
    plan = load(text := "file,time_s\ntake0,1")
    project.attempts.apply([change.reversed() for change in plan.changes], "Undo", "tester", EditKind.UNDO)
    assert load(text).added == 1


def test_a_rejected_suggestion_does_not_keep_a_label_out(project, load):
    suggested = Attempt(*project.recordings.by_id)
    project.suggestions.add([Suggestion(suggested.id, suggested.recording, 10, 1.0)])
    project.attempts.apply([Change(None, suggested)], "Suggest", "tester")
    delete(project, suggested)
    assert load("file,time_s\ntake0,1").added == 1


def test_rows_without_times_are_an_attempt_each_and_follow_a_revised_sheet(project, load):
    header = "file,time_s,outcome,athlete\n"
    assert load(header + "take0,,catch,07\n" * 3).added == 3
    assert load(header + "take0,,catch,07\n" * 3).unchanged == 3
    revised = load(header + "take0,,drop,12\ntake0,,drop,07\n" + "take0,,catch,07\n" * 2)
    assert (revised.added, revised.updated, revised.problems) == (1, 1, [])
    assert sorted(said(project, "athlete", "outcome")) == [*[("07", "catch")] * 2, ("07", "drop"), ("12", "drop")]


ROWS = st.lists(st.tuples(st.sampled_from(["", "", "1", "1.1", "4"]), st.sampled_from(["", "catch", "drop"])))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(rows=ROWS, deleted=st.sets(st.integers(0, 5)))
def test_any_sheet_again_changes_nothing_whatever_was_deleted_in_between(project, load, rows, deleted):
    text = "\n".join(["file,time_s,outcome", *(f"take0,{time},{outcome}" for time, outcome in rows)])
    for table in ("attempts", "attempt_history"):
        project.database.rows(f"DELETE FROM {table}")
    project.database.reload()
    load(text)
    assert said(project, "key_frame").count((None,)) == [time for time, _ in rows].count("")
    delete(project, *(attempt for number, attempt in enumerate(attempts_of(project)) if number in deleted))
    assert load(text).changes == []


def test_a_spreadsheet_that_made_7_of_07_does_not_rename_the_athlete(project, load):
    attempt = mark(project, "take0.mp4", 10, athlete="07")
    load(f"id,file,time_s,outcome,athlete\n{attempt.id},take0,1,drop,7")
    assert said(project, "outcome", "athlete") == [("drop", "07")]


def test_rows_with_an_unknown_outcome_are_counted_as_they_would_import(project, load):
    mark(project, "take0.mp4", 10)
    plan = load(text := "file,time_s,outcome\ntake0,1,hit\ntake0,2,Hit\ntake0,3,hit\ntake0,99,hit")
    assert [(each.word, len(each.lines), each.new) for each in plan.unknown_outcomes] == [("hit", 3, 2)]
    assert (len(plan.faults), load(text, values={"hit": "catch"}).added) == (1, 2)
