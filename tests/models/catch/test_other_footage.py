"""What `catch` makes of footage that differs from its training data."""

import json
from dataclasses import replace

import numpy as np

from models.catch.default import CatchModel
from models.catch.views import Seen
from models.examples import Examples
from models.prediction import fresh_predictions, predict
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Unlike
from pipeline.tasks import CATCHES
from pipeline.vision import scene
from tests.support.projects import add_clips
from tests.support.teams import mark
from tests.support.throws import add_run, trained_throws
from tests.support.videos import make_video

COUNT = 120
LABELS = (np.arange(COUNT) % 2).astype(np.int8)
EXAMPLES = Examples(list(map(str, range(COUNT))), [0] * COUNT, LABELS, [str(n // 6) for n in range(COUNT)], "", False)


def made_up(seed, **telling):
    """Views whose classes lie so many deviations apart."""
    rng = np.random.default_rng(seed)
    return {view: rng.normal(size=(COUNT, 6)) + apart * LABELS[:, None] for view, apart in telling.items()}


def learnt(views):
    model, restored = CatchModel({"seed": 0}), CatchModel({"seed": 0})
    model.refit(views, EXAMPLES, Progress())
    restored.restore(model.weights())
    return lambda others: fresh_predictions(restored, others, EXAMPLES)


def share_right(predictions):
    return np.mean([each.positive for each in predictions] == LABELS)


def test_motion_that_tells_all_in_one_place_does_not_outvote_the_flight_in_another_but_stands_in_for_it():
    seen = {"seen": np.full(COUNT, Seen.ATHLETE_AND_BALL)}
    judge = learnt(made_up(0, motion=3, sound=0, flight=1.6, crop=1) | seen)
    elsewhere = made_up(1, motion=3, sound=0, flight=1.6, crop=1) | seen
    misled = judge(elsewhere | {"motion": elsewhere["motion"][::-1]})
    assert share_right(misled) > 0.85 and not any(each.unlike for each in misled)

    nobody = {view: np.full((COUNT, 6), np.nan) for view in ("flight", "crop")} | {"seen": np.full(COUNT, Seen.NOBODY)}
    unfollowed = judge(elsewhere | nobody)
    assert share_right(unfollowed) > 0.95 and {each.unlike for each in unfollowed} == {Unlike.NO_ATHLETE}
    assert {each.unlike for each in judge(elsewhere | {"seen": np.full(COUNT, Seen.ATHLETE)})} == {Unlike.NO_BALL}


def test_features_far_from_the_training_data_are_unsure_however_high_the_chance_and_ordinary_ones_rarely():
    judge, ordinary = learnt(made_up(0, motion=2, sound=2)), made_up(1, motion=2, sound=2)
    assert np.mean([bool(each.unlike) for each in judge(ordinary)]) < 0.1
    far = judge(ordinary | {"motion": ordinary["motion"] + 8})
    assert max(each.probability for each in far) > 0.95
    assert {CATCHES.verdict(each) for each in far} == {"unsure: unfamiliar"}


def test_an_empty_scene_is_listed_as_unsure_with_the_reason_and_no_ball_is_sought(
    tmp_path_factory, tmp_path, cli, monkeypatch
):
    monkeypatch.delattr(scene, "find_spots")
    with Project(trained_throws(tmp_path_factory)) as project:
        add_clips(project, make_video(tmp_path / "empty.mp4", 60, draw=lambda *_: np.full((96, 160, 3), 120, np.uint8)))
        project.recordings.update(replace(project.recordings.named("empty.mp4"), simulated=True))
        attempt = mark(project, "empty.mp4", 15, outcome=None)
        predict(project.root, project.runs.choose(None), Progress()).store(project)
    [row] = [
        row for row in json.loads(cli("list", project.root, "attempts", "--json").stdout) if row["id"] == attempt.id
    ]
    assert (row["verdict"], row["unsure"]) == ("unsure: no athlete", True) and row["predicted"] in ("catch", "drop")


def test_training_on_footage_without_people_never_looks_for_a_ball(labelled, monkeypatch):
    monkeypatch.delattr(scene, "find_spots")
    with Project(labelled) as project:
        assert add_run(project).balanced_accuracy > 0.9
