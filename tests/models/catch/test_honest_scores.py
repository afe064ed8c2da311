"""What is shown of a catch run is what was scored, whatever state its recordings are in."""

import shutil
from dataclasses import replace

import h5py
import numpy as np
import pytest

from models.catalogue import MODELS
from models.catch.default import CatchModel
from models.catch.verdicts import judge_take
from models.data_changes import changes_since
from models.examples import Examples
from models.explaining import explain_item, explain_prediction, explain_run
from models.prediction import fresh_predictions, predict
from models.report import Report
from models.training import train
from models.training_set import export_hdf5
from pipeline.catch.attempts import Outcome
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Basis
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import mark
from tests.support.throws import add_run, add_throw, edit
from tests.support.videos import clicks, make_video


@pytest.mark.parametrize("picture_tells", [False, True])
def test_verdicts_on_silent_video_are_sure_only_if_the_picture_alone_beats_a_coin(picture_tells):
    rng, labels = np.random.default_rng(0), (np.arange(300) % 5 > 0).astype(np.int8)
    noise = {view: rng.normal(size=(300, 6)) for view in ("sound", "motion")}
    views = {"sound": noise["sound"] + 2 * labels[:, None], "motion": noise["motion"] + picture_tells * labels[:, None]}
    examples = Examples(list(map(str, range(300))), [0] * 300, labels, [str(n // 15) for n in range(300)], "", False)
    model, restored = CatchModel({"seed": 0}), CatchModel({"seed": 0})
    model.refit(views, examples, Progress())
    restored.restore(model.weights())
    heard = fresh_predictions(restored, views, examples)
    silent = fresh_predictions(restored, views | {"sound": np.full((300, 6), np.nan)}, examples)
    assert np.mean([each.unsure for each in heard]) < 0.1
    assert any(each.confidence > 0.7 for each in silent)
    assert any(not each.unsure for each in silent) == picture_tells


def test_why_explains_the_held_out_prediction_even_after_its_key_frame_has_moved(throws):
    run = throws.runs.choose(None)
    report = Report.load(throws.runs.folder(run.id))
    row = min(report.held_out, key=lambda row: abs(report.held_out[row] - 0.5))
    attempt = throws.attempts.by_id[report.ids[row]]
    edit(throws, [attempt], key_frame=attempt.key_frame + 2)
    predict(throws.root, run, Progress()).store(throws)
    listed = explain_item(throws.root, run, attempt.id, Progress())
    edit(throws, [throws.attempts.by_id[attempt.id]], key_frame=attempt.key_frame + 9)
    opened = explain_prediction(throws.root, run, report.prediction(row, run.id), Progress())
    assert [listed.probability, opened.probability] == pytest.approx([report.held_out[row]] * 2, abs=1e-5)


def test_a_live_verdict_is_the_prediction_that_predict_gives(throws):
    attempt = add_throw(throws, 100, "drop", labelled=True)
    live = judge_take(throws.root, attempt.id, Progress()).prediction
    predictions = {each.item: each for each in predict(throws.root, throws.runs.choose(None), Progress()).predictions}
    assert live == replace(predictions[attempt.id], probability=pytest.approx(live.probability))
    assert judge_take(throws.root, "deleted", Progress()).prediction is None


def test_a_run_says_how_its_data_has_changed(throws):
    run = throws.runs.choose(None)
    report, (first, second, *_) = Report.load(throws.runs.folder(run.id)), attempts_of(throws)
    assert changes_since(throws, run, report) == ""
    edit(throws, [first], outcome=Outcome.DROP if first.outcome is Outcome.CATCH else Outcome.CATCH)
    edit(throws, [second], outcome=None)
    assert "1 labelled example changed, 1 labelled example gone" in changes_since(throws, run, report)


def test_examples_that_a_run_could_not_read_are_not_called_new(labelled):
    with Project(labelled) as project:
        project.recordings.source(attempts_of(project)[0].recording).video.unlink()
        run = add_run(project)
        report = Report.load(project.runs.folder(run.id))
        assert len(report.ids) == 20
        assert changes_since(project, run, report) == ""


def test_a_runs_files_name_no_athlete(labelled):
    with Project(labelled) as project:
        for number, attempt in enumerate(attempts_of(project)):
            edit(project, [attempt], athlete=f"Athlete-{number // 8}")
        run = add_run(project, hold_out="athletes")
        report = (project.runs.folder(run.id) / "run.json").read_text(encoding="utf-8")
        assert "athlete-" not in report.lower()
        assert len(set(MODELS["catch"].examples(project, {"data": "auto", "hold_out": "athletes"}).groups)) == 3


@pytest.mark.parametrize("fault", ["missing", "damaged"])
@pytest.mark.slow
def test_one_bad_recording_is_named_and_the_rest_go_on(labelled, tmp_path, monkeypatch, fault):
    with Project(labelled) as project:
        run, recording = add_run(project), project.recordings.named("take2.mp4")
        good = {attempt.id for attempt in attempts_of(project) if attempt.recording != recording.id}
    data = (path := labelled / recording.path).read_bytes()
    path.unlink()
    if fault == "damaged":
        path.write_bytes(bytes(len(data)))
    shutil.rmtree(labelled / "cache")
    trained, predicted = train(labelled, "catch", {}, Progress()), predict(labelled, run, Progress())
    written = export_hdf5(labelled, tmp_path / "set.h5", Progress())
    assert {each.item for each in trained.predictions} == {each.item for each in predicted.predictions} == good
    assert Basis.HELD_OUT in {each.basis for each in trained.predictions}
    with h5py.File(tmp_path / "set.h5") as file:
        assert (set(file["id"].asstr()), len(file["video"])) == (good, len(good))
    assert "take2" not in (labelled / "runs" / trained.run.id / "run.json").read_text(encoding="utf-8")
    named = [trained.problems, predicted.problems, written.passed_over]
    if fault == "missing":
        monkeypatch.setattr("models.tasks.CatchLearning.sample_size", 3)
        explained = explain_run(labelled, run, Progress())
        assert explained.examples == 3
    assert all(len(problems) == 1 and "take2.mp4" in problems[0] for problems in named)


@pytest.mark.slow
def test_a_copy_of_training_footage_is_training_data_and_stays_on_its_originals_side(labelled, tmp_path):
    with Project(labelled) as project:
        run, original = add_run(project), project.recordings.named("take2.mp4")
        sound = clicks([1, 5], 8, 3000, 0.1) + clicks([3, 7], 8, 300, 0.1)
        add_clips(project, make_video(tmp_path / "shorter.mp4", 80, rate=10, first_number=200, sound=sound))
        twins = [each for each in attempts_of(project) if each.recording == original.id]
        copies = [mark(project, "shorter.mp4", each.key_frame, each.outcome) for each in twins]
        bases = {each.item: each.basis for each in predict(labelled, run, Progress()).predictions}
        assert {bases[each.id] for each in copies} == {Basis.TRAINING}
        for attempt in attempts_of(project):
            edit(project, [attempt], athlete=attempt.recording)
        for hold_out in ("recordings", "athletes"):
            examples = MODELS["catch"].examples(project, {"data": "auto", "hold_out": hold_out})
            group_of = dict(zip(examples.ids, examples.groups, strict=True))
            assert (len({group_of[each.id] for each in twins + copies}), len(set(examples.groups))) == (1, 6)

        report = Report.load(project.runs.folder(run.id))
        leaky = replace(
            report,
            ids=[twins[0].id, copies[0].id],
            rounds=[replace(report.rounds[0], train=[0], validation=[], test=[1])],
        )
        assert leaky.leaked_rows(examples) == {1}
