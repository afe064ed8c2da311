"""An analyst's way from tracking files to an explanation."""

from dataclasses import replace

import polars as pl
import pytest
from PySide6.QtWidgets import QLabel, QTableWidget

from pipeline.soccer.reading.tracking import BALL
from pipeline.soccer.simulation import simulate_match
from pipeline.store.project import Project
from pipeline.tasks import POSSESSIONS
from tests.support.matches import add_simulated, add_table, ball_rows
from tests.support.user import pause, pick, wait_until
from tests.support.zones import trained
from widgets.bar_chart import BarChart
from widgets.plot import LinePlot

SPELLS = [(team, 15, x * way) for x in (0, 40) * 30 for team, way in (("home", 1), ("away", -1))]


def write_table(path):
    teams = {0: "home", 1: "away", BALL: "ball"}
    rows = simulate_match(5, half_s=600).rows
    named = {"team": pl.col("team").replace_strict(teams), "possession": pl.col("owner").replace_strict(teams)}
    rows.select("period", "time_s", pl.col("player").cast(str), "x", "y", **named).write_parquet(path)
    return path


def texts(widget):
    labels = [each.text() for each in widget.findChildren(QLabel) if each.isVisible()]
    tables = [each for each in widget.findChildren(QTableWidget) if each.isVisible()]
    cells = [t.item(r, c).text().strip() for t in tables for r in range(t.rowCount()) for c in range(t.columnCount())]
    return "\n".join(labels + cells)


def show_tab(user, name):
    tabs = user.workspace.models.tabs
    tabs.setCurrentIndex([tabs.tabText(n) for n in range(tabs.count())].index(name))
    pause(0.02)
    return tabs.currentWidget()


@pytest.mark.slow
def test_import_replay_train_and_explain(window, empty, tmp_path):
    user = window(empty)
    user.press("Ctrl+3")
    user.will_answer(pick(write_table(tmp_path / "derby.parquet")), "Import")
    user.click("Import a match…")
    replay = user.workspace
    wait_until(lambda: replay.stage.passage, 120)
    first = replay.stage.playhead.frame
    user.press("Right", "Y")
    assert replay.stage.playhead.frame == first + 1
    assert "Train a soccer model" in replay.insights.verdict.text()

    user.press("Ctrl+4")
    train = user.workspace
    train.model.setCurrentText("zone")
    train.form.fields["rounds"].setValue(2)
    train.form.fields["windows"].setCurrentText("sliding")
    wait_until(lambda: "One match is weak evidence" in texts(train))
    user.press("Ctrl+T")
    user.wait_for_jobs()
    assert (user.messages, len(train.curves.loss.lines["Validation"].xData)) == ([], 4)
    assert "Curves of zone." in texts(train)

    user.press("Ctrl+5")
    scores = user.workspace.models.scores
    assert all(text in texts(scores) for text in ("zone-ball gets", "paper protocol", "weak evidence", "Mean of 2"))
    user.click(scores.matrix.cells[0, 0])
    scores.items.choose(failure := next(key for key in scores.items.keys if "@" not in key))
    user.press("Y")
    explanation = wait_until(lambda: replay.stage.explanation, 120)
    assert (user.workspace, replay.stage.passage.possession.id) == (replay, failure)
    assert replay.stage.probability in replay.stage.timeline.lanes
    assert replay.stage.probability.times_s[0] == replay.stage.passage.possession.start_s + 5
    listed = user.project.runs.predictions("zone-1")[failure]
    assert replay.insights.verdict.text().startswith(f"zone-1: {POSSESSIONS.verdict(listed)} (held out)")
    assert explanation.probability == pytest.approx(listed.probability)
    assert explanation.base + sum(replay.insights.chart.values.values()) == pytest.approx(explanation.probability)

    glowing = replay.stage.pitch.grab().toImage().copy(0, 0, 2000, replay.stage.pitch.height() - 40)
    user.press("PgDown", "PgUp")
    assert replay.stage.explanation is None
    assert replay.stage.pitch.grab().toImage().copy(glowing.rect()) != glowing

    user.press("Ctrl+L")
    user.wait_for_jobs()
    assert (replay.list.rows.keys[0], len(replay.list.rows.keys)) == (failure, 13)


def test_every_tab_of_review_shows_the_run_and_a_row_opens_its_possessions(window, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_simulated(project, half_s=600)
        trained(project, "zone-ball", rounds=2)
        _, report = trained(project, "zone", rounds=2)
    user = window(project.root)
    user.press("Ctrl+5")
    assert "Wilcoxon" in texts(show_tab(user, "Rounds"))
    assert all(text in texts(show_tab(user, "Side by side")) for text in ("zone-ball-1", "paper protocol, 5 s window"))
    calibration, _ = show_tab(user, "Calibration").findChildren(LinePlot)
    assert len(calibration.lines["Held out"].xData) == 2 and "Held out" in calibration.bands
    assert f"AUC {report.chance_scores.auc}" in texts(user.workspace)
    user.will_answer(pick(tmp_path / "run.html"))
    user.click("Report…")
    user.wait_for_jobs()
    assert str(report.scores.balanced_accuracy) in (tmp_path / "run.html").read_text(encoding="utf-8")
    user.click("Use this model")
    assert user.project.runs.choose(None).id == "zone-1"

    user.press("PgDown")
    why = show_tab(user, "Why")
    user.click("Explain this run")
    user.wait_for_jobs()
    assert [len(chart.values) for chart in why.findChildren(BarChart)] == [2, 8, 8]
    assert "Betweenness: How often" in texts(why)

    by_team, _ = show_tab(user, "Breakdown").findChildren(QTableWidget)
    by_team.setFocus()
    by_team.selectRow(1)
    user.press("Return")
    assert {user.project.matches.possession(id_).span.team for id_ in user.workspace.list.rows.keys} == {1}


def test_train_says_why_it_cannot_start_and_which_model_could(window, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_table(project, ball_rows(*SPELLS, rate=2))
    user = window(project.root)
    user.press("Ctrl+4")
    wait_until(lambda: not user.workspace.data.counting)
    user.press("Ctrl+T")
    assert "zone-ball needs no players" in user.workspace.missing.text()
    assert not user.window.jobs.active
    user.workspace.model.setCurrentText("zone-ball")
    wait_until(lambda: not user.workspace.data.counting)
    assert (user.workspace.start.isEnabled(), user.workspace.missing.isVisible()) == (True, False)


def test_a_real_match_shows_predictions_while_a_simulated_model_is_in_use(window, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_table(project, ball_rows(*SPELLS, rate=2))
        add_simulated(project, half_s=600)
        in_use, _ = [trained(project, "zone-ball", rounds=1, data=data)[0] for data in ("simulated", "real")]
    user = window(project.root)
    user.press("Ctrl+3")
    wait_until(lambda: user.workspace.stage.passage, 120)
    assert user.project.runs.choose(None) == in_use
    assert user.workspace.insights.verdict.text().startswith("zone-ball-2: ")


def test_a_forecast_run_is_shown_beside_forecast_outcomes_and_says_when_its_data_changes(window, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_simulated(project, half_s=600)
    user = window(project.root)
    user.press("Ctrl+4")
    user.workspace.model.setCurrentText("zone-ball")
    user.workspace.form.fields["rounds"].setValue(1)
    user.workspace.form.fields["protocol"].setCurrentText("forecast")
    user.press("Ctrl+T")
    user.wait_for_jobs()
    assert "Curves of zone-ball (simulated)." in texts(user.workspace)

    user.press("Ctrl+5")
    changes = user.workspace.models.changes
    wait_until(lambda: not changes.checking)
    assert not changes.isVisible()

    user.press("Ctrl+3")
    possession = wait_until(lambda: user.workspace.stage.passage, 120).possession
    assert "(forecast protocol)" in texts(user.workspace)
    user.project.matches.correct(replace(possession.span, excluded=True), "tester")
    user.press("Ctrl+5")
    wait_until(changes.isVisible)
    assert changes.text.text() == "The data has changed since this run: 1 labelled example gone. Train again."


def test_possessions_opened_from_a_run_that_is_not_in_use_are_listed_as_it_scored_them(window, tmp_path):
    with Project(tmp_path / "p", create=True) as project:
        add_simulated(project, half_s=600)
        trained(project, "zone-ball", rounds=1)
        forecast, _ = trained(project, "zone-ball", rounds=2, protocol="forecast")
    user = window(project.root)
    user.press("Ctrl+5")
    scores = user.workspace.models.scores
    user.click(max((scores.matrix.cells[0, called] for called in (0, 1)), key=lambda cell: int(cell.text().split()[0])))
    user.click("Open")
    replay = user.workspace
    wait_until(lambda: replay.stage.passage, 120)
    assert "Successes: 0 (forecast protocol)" in texts(replay)
    assert replay.list.prediction(replay.list.current).run == forecast.id
    replay.list.filter.setCurrentText("Eligible")
    assert "(paper protocol)" in texts(replay)
