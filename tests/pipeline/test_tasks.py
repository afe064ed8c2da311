import json
import re
from dataclasses import replace

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.reports import listings
from pipeline.reports.catch_rates import Performance
from pipeline.reports.listed_tables import export_predictions
from pipeline.store.matches import match_path
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run, Sport
from pipeline.tasks import CATCHES, POSSESSIONS, TASKS
from tests.support.matches import add_table, ball_rows, possessions_of
from tests.support.projects import attempts_of
from tests.support.teams import edit

chances = st.floats(0.001, 0.999)


@given(st.sampled_from(list(TASKS.values())), chances, chances, st.booleans())
def test_no_verdict_stands_beside_a_chance_under_a_half_for_it(task, probability, threshold, beats_chance):
    positive = probability >= threshold
    prediction = Prediction("a", 0, probability, Basis.NEW, positive, (), threshold, beats_chance)
    verdict = task.verdict(prediction)
    assert task.classes[positive] in verdict
    if prediction.unsure:
        assert verdict.startswith("unsure") and "%" not in verdict
    else:
        assert beats_chance and int(re.search(r"(\d+)%", verdict)[1]) >= 70


def test_a_chance_is_set_against_the_usual():
    prediction = Prediction("a", 0, 0.48, Basis.HELD_OUT, True, threshold=0.21)
    assert POSSESSIONS.verdict_with_basis(prediction) == "unsure: success? (held out)"
    assert POSSESSIONS.chance_text(prediction) == "The chance of success is 48%, above the usual 21%."


@pytest.mark.parametrize(("moved_by", "stands"), [(0, True), (1, True), (-3, True), (4, False)])
def test_lists_exports_and_rates_agree_on_a_prediction_whose_key_frame_has_moved(labelled, moved_by, stands):
    with Project(labelled) as project:
        attempt = attempts_of(project)[0]
        prediction = Prediction(attempt.id, attempt.key_frame, 0.9, Basis.NEW, True)
        project.runs.add(Run("a", "catch", Sport.CATCH, "", False, None), [prediction])
        attempt = edit(project, attempt, key_frame=attempt.key_frame + moved_by, outcome=None)
        assert CATCHES.stands(project, attempt, prediction) == stands
        assert any(row["predicted"] for row in listings.attempts(project)) == stands
        assert len(list(listings.predictions(project, []))) == stands
        assert len(Performance(project, simulated=False).total.by_model) == stands


@pytest.mark.parametrize(("correction", "stands"), [({"note": "x"}, True), ({"first": 3}, False), ({"team": 1}, False)])
def test_a_possessions_prediction_lapses_when_its_start_or_team_is_corrected(project, correction, stands):
    [possession, _] = possessions_of(project, add_table(project, ball_rows(("home", 12, 40), ("away", 3, 0))))
    prediction = Prediction(possession.id, 0, 0.9, Basis.NEW, True, team=0, direction=possession.direction)
    project.matches.correct(replace(possession.span, **correction), "tester")
    assert POSSESSIONS.still_stands(project, prediction) == stands


def test_listed_and_exported_predictions_name_an_unreadable_match_and_give_the_rest(project, cli, tmp_path):
    lost, kept = (add_table(project, ball_rows(("home", length_s, 40), ("away", 3, 0))) for length_s in (12, 30))
    firsts = [possessions_of(project, match)[0] for match in (lost, kept)]
    predictions = [Prediction(each.id, 0, 0.9, Basis.NEW, True, team=0, direction=each.direction) for each in firsts]
    project.runs.add(Run("a", "zone", Sport.SOCCER, "", False, None), predictions)
    match_path(project.root, lost.id).write_bytes(b"damaged")

    written = export_predictions(project.root, out := tmp_path / "predictions.csv", Progress())
    assert pl.read_csv(out)["source"].to_list() == [kept.name]
    assert written.passed_over == [f"{lost.name}: its file is missing or damaged; import the match again"]
    assert [
        row["source"] for row in json.loads(cli("list", project.root, "predictions", "--json", status=1).stdout)
    ] == [kept.name]

    match_path(project.root, kept.id).unlink()
    with pytest.raises(SidelineError, match="Nothing was exported"):
        export_predictions(project.root, out, Progress())
    assert pl.read_csv(out).height == 1
