"""Each refusal says what is wrong and what to do."""

from dataclasses import replace

import numpy as np
import pytest

from models.explaining import explain_item
from models.model_file import MODEL_NAME, load_model, read_model
from models.prediction import export_model, predict, predict_with_file
from models.training import train
from models.zone.insight import similar_possessions
from pipeline.errors import FileError, SidelineError
from pipeline.progress import Progress
from pipeline.store.runs import Basis
from tests.support.matches import add_simulated, add_table, ball_rows, possessions_of


def ball_only(project, *depths_m):
    """Half an hour in which the teams take turns, and each possession ends at one of these depths."""
    spells = [
        (team, seconds, x * way)
        for depth_m in depths_m * (30 // len(depths_m))
        for team, way in (("home", 1), ("away", -1))
        for seconds, x in ((20, 0), (10, depth_m))
    ]
    return add_table(project, ball_rows(*spells, rate=2))


@pytest.fixture
def model_path(league, run, tmp_path):
    export_model(league, run, tmp_path / "zone.zip")
    return tmp_path / "zone.zip"


def test_an_empty_project_is_told_to_import_matches(project):
    with pytest.raises(SidelineError, match=r"5 more labelled “success” \(there are 0\).*Import more matches"):
        train(project.root, "zone", {}, Progress())


def test_too_few_possessions_are_counted(project):
    add_simulated(project, half_s=40)
    with pytest.raises(SidelineError, match=r"needs \d more labelled .*Import more matches"):
        train(project.root, "zone", {}, Progress())


def test_one_class_only_names_the_other(project):
    ball_only(project, 0)
    with pytest.raises(SidelineError, match=r"^Training needs 5 more labelled “success” \(there are 0\)\. Import"):
        train(project.root, "zone-ball", {}, Progress())


@pytest.mark.parametrize("model", ["zone", "zone-rhythm"])
def test_without_players_the_advice_is_the_ball_model(project, model):
    ball_only(project, 0, 40)
    with pytest.raises(SidelineError, match=r"too few players are in view: 60\. zone-ball needs no players"):
        train(project.root, model, {}, Progress())


def test_the_ball_model_takes_a_match_without_players(project):
    match = ball_only(project, 0, 40)
    (result := train(project.root, "zone-ball", {"rounds": 1}, Progress())).store(project)
    item = possessions_of(project, match)[0].id
    assert len(result.predictions) == 60
    assert not explain_item(project.root, result.run, item, Progress()).players_matter
    assert similar_possessions(project.root, item, Progress())[0] == item


def test_a_model_that_needs_players_says_so_when_asked_to_predict_without_them(project, model_path):
    ball_only(project, 0, 40)
    replace(read_model(model_path), simulated=False).save(model_path)
    with pytest.raises(SidelineError, match=r"too few players are in view.*zone-ball"):
        predict_with_file(project.root, model_path, Progress())


def test_a_model_of_simulated_matches_judges_no_real_one(project, model_path):
    ball_only(project, 0, 40)
    with pytest.raises(SidelineError, match="trained on simulated data"):
        predict_with_file(project.root, model_path, Progress())


def test_a_model_made_under_other_rules_names_both(league, run):
    league.matches.rules = replace(league.matches.rules, marking_m=2)
    with pytest.raises(SidelineError, match=r"marking 0\.5 m.*marking 2 m.*train again"):
        predict(league.root, run, Progress())


@pytest.mark.parametrize(("setting", "cause"), [({"window_s": 4}, "takes 3, 5, 7"), ({"epochs": 3}, "no setting")])
def test_a_setting_that_the_model_lacks_is_refused(project, setting, cause):
    with pytest.raises(SidelineError, match=cause):
        train(project.root, "zone", setting, Progress())


def test_a_possession_shorter_than_the_window_or_unknown_is_not_explained(league, run):
    short = next(p for m in league.matches.by_id.values() for p in possessions_of(league, m) if p.duration_s < 5)
    for item, cause in ((short.id, "shorter than the model's window of 5 s"), ("a@b", "no possession a@b")):
        with pytest.raises(SidelineError, match=cause):
            explain_item(league.root, run, item, Progress())


def test_a_model_file_predicts_in_another_project_and_knows_what_it_was_trained_on(project, model_path):
    known, new = add_simulated(project, 1, half_s=600), add_simulated(project, 9, half_s=300)
    (predicted := predict_with_file(project.root, model_path, Progress())).store(project)
    found = project.runs.predictions(predicted.run.id)
    old, fresh = ([p for p in possessions_of(project, match) if not p.why_unused] for match in (known, new))
    assert ({found[p.id].basis for p in old}, {found[p.id].basis for p in fresh}) == ({Basis.TRAINING}, {Basis.NEW})
    assert np.mean([found[p.id].positive == p.success for p in fresh]) > 0.8


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("graph linear/slopes", lambda array: array[:5]),
        ("all forest/children", lambda array: array + 1),
        ("all forest/feature", lambda array: array + 1000),
        ("all forest/roots", lambda array: array.astype(float)),
        ("usual players", lambda array: array[:1]),
        ("blends", lambda array: array.astype(str)),
        ("threshold", lambda array: array.repeat(2)),
    ],
)
def test_weights_that_do_not_fit_are_refused_before_any_prediction(model_path, name, damage):
    saved = read_model(model_path)
    replace(saved, weights=saved.weights | {name: damage(saved.weights[name])}).save(model_path)
    with pytest.raises(FileError, match="do not fit zone"):
        load_model(model_path)


def test_a_changed_byte_anywhere_is_refused_or_harmless(league):
    run = train(league.root, "zone-ball", {"rounds": 1}, Progress()).run
    whole = (path := league.runs.folder(run.id) / MODEL_NAME).read_bytes()
    weights, refused = read_model(path).weights, 0
    for at in [*range(120), *range(len(whole) - 500, len(whole))]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :])
        try:
            np.testing.assert_equal(load_model(path)[0].weights, weights)
        except FileError:
            refused += 1
    assert refused > 200
