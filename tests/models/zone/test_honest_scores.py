"""What is shown and exported of a soccer run is what was scored."""

import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import balanced_accuracy_score, brier_score_loss, roc_auc_score

from app.operations.editor import Editor
from app.operations.learning import use_run
from models import findings
from models.calibration import calibration_bins, threshold_curves
from models.data_changes import changes_since
from models.evaluation import splits_for
from models.explaining import explain_item, explain_prediction
from models.prediction import predict
from models.report import Report
from models.training import train
from pipeline.errors import SidelineError
from pipeline.importing.matches import convert
from pipeline.progress import Progress
from pipeline.soccer.possessions import Protocol, match_of
from pipeline.soccer.simulation import simulate_match
from pipeline.store.bin import Kind, empty_bin, put_in_bin
from pipeline.store.matches import match_path
from pipeline.store.runs import Basis
from tests.support.zones import prepared, trained


@pytest.fixture
def report(league, run):
    return Report.load(league.runs.folder(run.id))


def add_copy(project, seed):
    """Add a match's second half as a match of its own, mirrored, with its own period number and clock."""
    tracking = simulate_match(seed, half_s=600)
    half = tracking.rows.filter(pl.col("period") == 2)
    rows = half.with_columns(pl.col("period") - 1, pl.col("time_s") + 130, -pl.col("y"))
    return convert(project.root, replace(tracking, rows=rows, teams=("North", "South")), Progress()).store(project)


@pytest.mark.parametrize("given", [{"protocol": "forecast"}, {"windows": "sliding"}])
def test_the_exported_held_out_rows_of_the_named_run_give_its_headline(league, cli, tmp_path, given):
    run, report = trained(league, "zone", rounds=2, **given)
    cli("export", league.root, "predictions", path := tmp_path / "rows.csv", "--run", run.id)
    rows = pl.read_csv(path).filter(pl.col("predicted_on") == "held out")
    truth, called = rows["label"] == "success", rows["probability"] >= rows["threshold"]
    assert (set(rows["run"]), rows.height) == ({run.id}, report.scores.count)
    assert balanced_accuracy_score(truth, called) == pytest.approx(run.balanced_accuracy, abs=1e-12)
    assert roc_auc_score(truth, rows["probability"]) == pytest.approx(report.chance_scores.auc.value)
    assert brier_score_loss(truth, rows["probability"]) == pytest.approx(report.chance_scores.brier.value)


def test_calibration_gives_the_headline_at_the_rounds_own_thresholds_and_counts_every_example(run, report):
    curves, bins = threshold_curves(report), calibration_bins(report)
    assert curves.balanced_accuracy[curves.shifts == 0] == pytest.approx([run.balanced_accuracy], abs=1e-12)
    assert "Each round" in findings.threshold_text(run, report)
    assert sum(each.count for each in bins) == report.scores.count
    assert all(each.observed.low < each.observed.high for each in bins)


def test_why_explains_each_rounds_own_prediction(league, run, report):
    for row in {position: row for row, position in report.round_of.items()}.values():
        explanation = explain_prediction(league.root, run, report.prediction(row, run.id), Progress())
        assert explanation.probability == pytest.approx(report.held_out[row], abs=1e-6)


def test_why_refuses_a_prediction_whose_possession_or_model_is_no_longer_there(league, run, report):
    first, second, *_ = (report.prediction(row, run.id) for row in report.held_out)
    span = league.matches.possession(first.item).span
    league.matches.correct(replace(span, first=span.first + 2), "tester")
    with pytest.raises(SidelineError, match="has been corrected since"):
        explain_prediction(league.root, run, first, Progress())
    for path in league.runs.folder(run.id).glob("round-*.zip"):
        path.unlink()
    with pytest.raises(SidelineError, match="has not kept the model"):
        explain_item(league.root, run, second.item, Progress())


def test_replay_follows_the_protocol_of_the_run_whose_predictions_it_shows(league, run):
    forecast, _ = trained(league, "zone-ball", protocol="forecast", rounds=1)
    protocols = [league.matches.rules.protocol]
    for each in (forecast, run):
        use_run(Editor(league), each)
        protocols.append(league.matches.rules.protocol)
    assert protocols == [Protocol.PAPER, Protocol.FORECAST, Protocol.PAPER]


def test_a_copy_of_a_half_stays_on_its_originals_side_and_is_marked_as_training_data(league, run, report):
    copy = add_copy(league, seed=2)
    bases = {each.basis for each in predict(league.root, run, Progress()).predictions if match_of(each.item) == copy.id}
    assert bases == {Basis.TRAINING}
    assert "labelled examples added" in changes_since(league, run, report)
    settings, examples = prepared(league, "zone", rounds=5)
    assert (examples.group_name, len(set(examples.groups))) == ("halves", 6)
    in_copy = np.flatnonzero(np.array(examples.sources) == copy.id)
    twins = [row for row in examples.labelled if examples.groups[row] == examples.groups[in_copy[0]]]
    assert len({examples.sources[row] for row in twins}) == 2
    assert all(len(set(np.isin(twins, split.test))) == 1 for split in splits_for(settings, examples))


def test_too_few_matches_are_held_out_by_halves_before_blocks(league):
    _, examples = prepared(league, "zone", hold_out="matches")
    assert examples.group_name == "halves"


def test_a_missing_match_is_named_and_the_rest_go_on(league, run):
    lost = next(iter(league.matches.by_id.values()))
    match_path(league.root, lost.id).unlink()
    predicted = predict(league.root, run, Progress())
    for result in (predicted, train(league.root, "zone-ball", {"rounds": 1}, Progress())):
        [problem] = result.problems
        assert lost.name in problem
        assert {match_of(each.item) for each in result.predictions} == set(league.matches.by_id) - {lost.id}


def test_a_new_run_takes_no_deleted_runs_id_nor_its_flag(league, run):
    league.runs.flag([run.id])
    put_in_bin(league, Kind.RUN, {run.id: run.id})
    empty_bin(league, "tester")
    shutil.rmtree(league.runs.folder(run.id), ignore_errors=True)
    new, _ = trained(league, "zone", rounds=1)
    assert new.id == "zone-2" and new.id not in league.runs.flagged()
