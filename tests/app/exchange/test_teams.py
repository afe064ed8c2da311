"""A coach and two annotators at the window."""

import time
from functools import partial

import av
import polars as pl
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QListWidget

from app.operations.work import Work, as_it_is
from pipeline.catch.passes import QUADRANTS, Pass
from pipeline.exchange.writing import export_sportscode
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import FLAGGED, Run, Sport
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import mark, said
from tests.support.user import click_button, pause, pick, wait_until
from widgets.bar_chart import BarChart

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def drilled(empty, practice):
    """`<b>&` catches all but low right in take0, and 07 catches one in take1."""
    with Project(empty) as project:
        add_clips(project, practice / "take0.mp4", practice / "take1.mp4")
        for frame, quadrant in zip((10, 30, 50, 70), QUADRANTS, strict=True):
            outcome = "drop" if quadrant == "low right" else "catch"
            mark(project, "take0.mp4", frame, outcome, athlete="<b>&", thrown=Pass(quadrant=quadrant))
        mark(project, "take1.mp4", 10, athlete="07")
    return empty


def review(user, tab):
    user.press("Ctrl+5")
    bar = user.workspace.tabs.tabBar()
    [index] = [n for n in range(bar.count()) if bar.tabText(n) == tab]
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
    return user.workspace.tabs.currentWidget()


def run(user, command, *answers):
    user.will_answer(*answers)
    user.window.commands[command].trigger()
    user.wait_for_jobs()
    pause(0.01)  # a dialog that follows a job opens once that has ended


def wait_for(path, _progress):
    while not path.exists():
        time.sleep(0.1)


def listed_frames(user):
    return [user.project.attempts.by_id[key].key_frame for key in user.workspace.list.rows.keys]


def choosing(text, button):
    def answer(dialog):
        choices = dialog.findChild(QListWidget)
        [item] = choices.findItems(text, Qt.MatchFlag.MatchContains)
        QTest.mouseClick(choices.viewport(), LEFT, pos=choices.visualItemRect(item).center())
        click_button(dialog, button)

    return answer


def test_a_reports_cells_and_quadrants_open_their_clips_and_the_weakest_becomes_a_drill(window, drilled):
    user = window(drilled)
    page = review(user, "Athletes")
    page.athlete.setCurrentText("<b>&")
    assert "Caught 75% (30%–95%) of 4 · quadrant index 75" in page.headline.text()
    caught = page.table.visualItemRect(page.table.item(0, 2)).center()
    for click in (QTest.mouseClick, QTest.mouseDClick):
        click(page.table.viewport(), LEFT, pos=caught)
    assert listed_frames(user) == [10, 30, 50]
    user.press("Ctrl+5")
    QTest.mouseClick(page.figure, LEFT, pos=QPoint(20, page.figure.height() - 20))
    assert listed_frames(user) == [70]
    user.press("Ctrl+5")
    user.click("Drill the weakest: low right")
    plan = user.workspace.plan
    assert (plan.athlete.currentText(), plan.target.currentData()) == ("<b>&", "low right")


def test_a_report_goes_out_as_pdf_csv_and_reel(window, drilled, tmp_path):
    user = window(drilled)
    review(user, "Athletes").athlete.setCurrentText("07")
    for button, name in (("PDF…", "a.pdf"), ("CSV…", "a.csv"), ("Reel…", "a.mp4")):
        user.will_answer(pick(tmp_path / name))
        user.click(button)
    user.wait_for_jobs()
    assert (user.messages, (tmp_path / "a.pdf").read_bytes()[:4]) == ([], b"%PDF")
    assert "07,all,All,confirmed,1,1,1.0," in (tmp_path / "a.csv").read_text()
    with av.open(str(tmp_path / "a.mp4")) as reel:
        assert reel.streams.video[0].frames == 26


def test_the_overview_counts_classes_and_athletes(window, drilled):
    def read(dialog):
        charts.update({chart.accessibleName(): chart.values for chart in dialog.findChildren(BarChart)})
        click_button(dialog, "Close")

    charts = {}
    run(window(drilled), "overview", read)
    assert (charts["Outcome"]["Drop"], charts["Athlete"]) == (1, {"<b>& (75% caught)": 4, "07 (100% caught)": 1})


def test_a_blind_bundle_comes_back_as_a_conflict_that_keys_settle_and_undo(window, drilled, tmp_path):
    def blind(dialog):
        dialog.findChildren(QCheckBox)[0].setChecked(False)
        click_button(dialog, "Export…")

    first = window(drilled)
    before = attempts_of(first.project)
    run(first, "export_bundle", blind, pick(tmp_path / "out.sideline"))
    Project(tmp_path / "second", create=True).close()
    second = window(tmp_path / "second")
    run(second, "merge_bundle", pick(tmp_path / "out.sideline"), "Merge")
    wait_until(lambda: len(second.workspace.list.rows.keys) == 2)
    second.press("PgDown")
    wait_until(lambda: second.workspace.player.painted_frame == 0)
    second.press("Shift+Right", "K", "D")
    run(first, "merge_project", pick(second.project.root), "Merge")
    page = review(first, "Annotators")
    assert (attempts_of(first.project), len(page.rows.keys), page.agreement.rowCount()) == (before, 1, 1)
    first.press(".")
    assert (attempts_of(first.project)[-1].outcome, page.rows.keys) == ("drop", [])
    first.press("Ctrl+Z", ",")
    assert (attempts_of(first.project), page.rows.keys) == (before, [])
    first.press("Ctrl+Z", "Ctrl+Z")
    assert first.project.opinions.revisions() == set()


def test_a_strange_table_is_mapped_in_the_preview_and_nothing_changes_before_that(window, drilled, tmp_path):
    def columns(dialog):
        for ours, theirs in (("file", "clip"), ("time_s", "when"), ("outcome", "result"), ("athlete", "who")):
            dialog.columns[ours].setCurrentText(theirs)
        click_button(dialog, "Preview again")

    def words(dialog):
        assert (attempts_of(user.project), dialog.table.item(0, 0).text().strip()) == (before, "take1")
        dialog.outcomes["<i>miss"].setCurrentText("Drop")
        assert all(each.textFormat() == Qt.TextFormat.PlainText for each in dialog.findChildren(QLabel))
        click_button(dialog, "Import")

    (sheet := tmp_path / "a.csv").write_text("Clip;When;Result;Who\ntake1;5,0;<i>miss;07")
    user = window(drilled)
    before = attempts_of(user.project)
    run(user, "import_labels", pick(sheet), columns, words)
    assert said(user.project, "key_frame", "outcome", "athlete")[-1] == (50, "drop", "07")
    user.press("Ctrl+Z")
    assert attempts_of(user.project) == before


def test_words_that_turn_out_to_replace_outcomes_bring_the_preview_back_with_a_warning(window, labelled, practice):
    def swap(dialog):
        dialog.outcomes["hit"].setCurrentText("Drop")
        dialog.outcomes["scratch"].setCurrentText("Catch")
        click_button(dialog, "Import")

    def refuse(dialog):
        warnings.extend(each.text() for each in dialog.findChildren(QLabel) if "replaces" in each.text())
        dialog.reject()

    user, warnings = window(labelled), []
    before = attempts_of(user.project)
    run(user, "import_labels", pick(practice / "labels.csv"), swap, refuse)
    assert (warnings, attempts_of(user.project)) == (
        [f"It replaces {len(before)} outcomes that the project has."],
        before,
    )


def test_several_files_have_one_preview_and_one_undo(window, labelled, drilled, tmp_path):
    export_sportscode(drilled, tmp_path / "xml", Progress())
    user = window(labelled)
    before = attempts_of(user.project)
    user.will_answer("Import")
    user.window.view.import_paths(sorted((tmp_path / "xml").iterdir()))
    user.wait_for_jobs()
    assert {attempt.athlete for attempt in attempts_of(user.project)} == {"", "07", "<b>&"}
    user.press("Ctrl+Z")
    assert attempts_of(user.project) == before


def test_the_papers_set_goes_out_and_comes_in(window, drilled, tmp_path):
    def paper(dialog):
        choice = dialog.findChild(QComboBox)
        choice.setCurrentIndex(choice.findText("paper", Qt.MatchFlag.MatchContains))
        click_button(dialog, "Export…")

    user = window(drilled)
    run(user, "export_other", paper, pick(tmp_path / "set"))
    before = said(user.project, "outcome", "athlete")
    run(user, "import_paper", "Choose the folder…", pick(tmp_path / "set"), "Import")
    assert said(user.project, "outcome", "athlete") == before * 2
    [message] = user.messages
    assert message.startswith("Some footage is in the project twice")


def test_the_export_dialogs_filters_reach_the_file(window, drilled, tmp_path):
    def narrow(dialog):
        dialog.choices["athlete"].setCurrentText("<b>&")
        dialog.choices["outcome"].setCurrentText("Catch")
        click_button(dialog, "Export…")

    run(window(drilled), "export_other", narrow, pick(tmp_path / "some.csv"))
    rows = pl.read_csv(tmp_path / "some.csv").select("key_frame", "athlete", "outcome").rows()
    assert rows == [(frame, "<b>&", "catch") for frame in (10, 30, 50)]


def test_a_delete_waits_for_a_running_job_unless_the_user_ends_that(window, drilled, tmp_path, qtbot):
    user = window(drilled)
    job = user.window.view.shell.start(Work("Wait", partial(wait_for, tmp_path / "never"), as_it_is))
    user.will_answer(choosing("take0.mp4", "Move to the bin"), "Cancel")
    with qtbot.captureExceptions() as raised:  # the running program shows these in a dialog
        user.window.commands["ask_delete"].trigger()
    assert [str(error) for _, error, _ in raised] == ["Nothing was changed, since a job is still running"]
    assert (job.active, len(user.project.recordings.by_id)) == (True, 2)
    run(user, "ask_delete", choosing("take0.mp4", "Move to the bin"), "End it and go on")
    assert (job.active, len(user.project.recordings.by_id)) == (False, 1)


def test_a_deleted_recording_waits_in_the_bin_until_that_is_emptied(window, drilled):
    user = window(drilled)
    before = attempts_of(user.project)
    run(user, "ask_delete", choosing("take0.mp4", "Move to the bin"))
    assert len(user.workspace.list.rows.keys) == 1
    run(user, "show_bin", choosing("take0.mp4", "Restore"))
    assert set(attempts_of(user.project)) == set(before)
    run(user, "ask_delete", choosing("take1.mp4", "Move to the bin"))
    run(
        user,
        "show_bin",
        lambda dialog: QTimer.singleShot(0, lambda: click_button(dialog, "Empty the bin…")),
        "Empty the bin",
    )
    assert [path.name for path in (drilled / "media").iterdir()] == ["take0.mp4"]


def test_review_warns_of_a_model_that_was_trained_on_a_removed_athlete(window, drilled):
    with Project(drilled) as project:
        project.runs.add(Run("catch-1", "catch", Sport.CATCH, "2025-01-01T00:00:00+00:00", False, None), [])
        project.runs.flag(["catch-1"])
    user = window(drilled)
    user.press("Ctrl+5")
    assert (user.workspace.flagged.isVisible(), user.workspace.flagged.text()) == (True, f"catch-1: {FLAGGED}")


def test_an_athlete_is_removed_only_after_a_second_yes(window, drilled):
    user = window(drilled)
    run(user, "ask_removal", "Remove…", "Cancel")
    assert len(attempts_of(user.project)) == 5
    run(user, "ask_removal", "Remove…", "Remove for good")
    assert ({a.athlete for a in attempts_of(user.project)}, user.messages[0][:8]) == ({"<b>&"}, "Removed:")
