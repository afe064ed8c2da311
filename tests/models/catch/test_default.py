import shutil
from dataclasses import replace

import numpy as np
import pytest

from models.catalogue import MODELS
from models.catch import views
from models.model_file import MODEL_NAME
from models.prediction import export_model, predict, predict_with_file
from models.training import train, trainable
from pipeline.catch.attempts import Change, Outcome
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.rig.simulator.staging import Staging
from pipeline.store.project import Project
from pipeline.store.runs import Basis
from tests.support.projects import attempts_of
from tests.support.throws import LABELLED, STORIES, add_run, add_suggestions, add_throw, edit


def predictions_of(project):
    return {each.item: each for each in predict(project.root, project.runs.choose(None), Progress()).predictions}


def share_right(project, truths):
    predictions = predictions_of(project)
    return np.mean([predictions[each.id].positive == (each.outcome is Outcome.CATCH) for each in truths])


def test_new_throws_are_judged_rightly_with_the_key_frame_a_few_frames_off(throws):
    truths = [add_throw(throws, 100 + n, STORIES[n % 4], labelled=True) for n in range(12)]
    for truth, off in zip(truths, (0, -2, 2) * 4, strict=True):
        edit(throws, [truth], key_frame=truth.key_frame + off)
    assert share_right(throws, truths) >= 0.8


@pytest.mark.slow
def test_a_model_that_learnt_with_sound_judges_silent_video(throws):
    truths = [add_throw(throws, 100 + n, STORIES[n % 4], labelled=True, silent=True) for n in range(12)]
    assert share_right(throws, truths) >= 0.8


@pytest.mark.slow
def test_it_learns_from_silent_video_alone_where_the_sound_network_says_why_it_cannot(project):
    for seed in range(24):
        add_throw(project, seed, STORIES[seed % 2], labelled=True, silent=True)
    assert add_run(project).balanced_accuracy > 0.6
    with pytest.raises(SidelineError, match="24 labelled attempts left out: no sound"):
        add_run(project, "catch-audio", data="simulated")


@pytest.mark.slow
def test_a_subclass_is_predicted_for_new_throws(throws):
    from_the_front = Staging(shakes=True, bystanders=1)  # from the side, the athlete would run straight at the camera
    truths = [add_throw(throws, 100 + n, "clean", labelled=True, staging=from_the_front) for n in range(12)]
    predictions = predictions_of(throws)
    running = [("run" in predictions[each.id].subclasses, "run" in each.subclasses) for each in truths]
    assert (True, True) in running and sum(said == true for said, true in running) >= 11


def test_an_exported_model_gives_the_same_answers_in_another_project(throws, project, tmp_path):
    here, there = (add_throw(each, 100, "late drop", labelled=True) for each in (throws, project))
    export_model(throws, throws.runs.choose(None), tmp_path / "model.zip")
    [theirs] = predict_with_file(project.root, tmp_path / "model.zip", Progress()).predictions
    ours = predictions_of(throws)[here.id]
    assert theirs == replace(ours, item=there.id, probability=pytest.approx(ours.probability))
    assert theirs.basis is Basis.NEW


def test_only_new_attempts_are_decoded_again(throws, monkeypatch):
    new, watched, changes = add_throw(throws, 100, "drop", labelled=True), [], views._changes
    monkeypatch.setattr(views, "_changes", lambda windows: watched.extend(windows) or changes(windows))
    predictions_of(throws)
    assert [window.key_frame for window in watched] == [new.key_frame]


def test_a_damaged_cache_changes_no_answer(throws):
    throws.attempts.apply([Change(each, None) for each in attempts_of(throws)[4:]], "Delete", "tester")
    before = predictions_of(throws)
    for entry in (throws.root / "cache").glob("catch-*/*.h5"):
        entry.write_bytes(b"damaged")
    assert predictions_of(throws) == before


def test_suggestions_and_uncounted_outcomes_are_never_trained_on(throws):
    suggested, half_done = add_throw(throws, 100, "clean"), add_throw(throws, 101, "drop")
    add_suggestions(throws, *(throws.recordings.by_id[each.recording].name for each in (suggested, half_done)))
    edit(throws, [throws.attempts.by_id[half_done.id]], outcome=Outcome.DROP)
    predict(throws.root, throws.runs.choose(None), Progress()).store(throws)
    bad, unclear = attempts_of(throws)[:2]
    edit(throws, [bad], outcome=Outcome.BAD_THROW)
    edit(throws, [unclear], outcome=Outcome.UNCLEAR)
    examples = trainable(throws, MODELS["catch"], {"data": "auto"})
    learnt = {examples.ids[row] for row in examples.labelled}
    assert set(throws.attempts.by_id) - learnt == {suggested.id, half_done.id, bad.id, unclear.id}


def test_holding_out_athletes_keeps_each_on_one_side(throws):
    examples = MODELS["catch"].examples(throws, {"data": "auto", "hold_out": "athletes"})
    pairs = {(throws.attempts.by_id[id_].athlete, g) for id_, g in zip(examples.ids, examples.groups, strict=True)}
    assert len(pairs) == len(set(examples.groups)) == 3


def test_one_class_alone_is_refused_with_what_is_missing(throws):
    edit(throws, attempts_of(throws), outcome=Outcome.CATCH)
    with pytest.raises(SidelineError, match="5 more labelled “drop”"):
        add_run(throws)


def test_too_few_recordings_to_split_are_refused_with_the_number_needed(labelled):
    with Project(labelled) as project:
        attempts = attempts_of(project)
        edit(project, attempts[16:], outcome=None)
        with pytest.raises(SidelineError, match=r"at least 5 separate recordings \(it is in 4\)"):
            add_run(project, split="5-fold")


def test_windows_past_a_clips_ends_are_padded_and_counted(throws):
    first, second = attempts_of(throws)[:2]
    index = throws.recordings.source(second.recording).index
    edit(throws, [first], key_frame=0, key_time_s=0.0)
    edit(throws, [second], key_frame=len(index) - 1, key_time_s=float(index.times_s[-1]))
    examples = trainable(throws, MODELS["catch"], {"data": "auto"})
    assert any(note.text.startswith("2 windows padded") for note in examples.notes)
    assert len(examples.labelled) == LABELLED
    assert all(0 < predictions_of(throws)[each.id].probability < 1 for each in (first, second))


def test_a_damaged_model_file_is_named_by_the_command(throws, cli):
    path = throws.runs.folder(throws.runs.choose(None).id) / MODEL_NAME
    path.write_bytes(path.read_bytes()[:5000])
    copy = shutil.copytree(throws.root, throws.root.with_name("closed"), ignore=shutil.ignore_patterns("*.lock"))
    assert "model.zip is not a Sideline model, or is damaged" in cli("predict", copy, status=1).stderr.replace(":", "")


def test_an_interrupted_run_leaves_the_good_model_as_it_was(throws):
    class Interrupting(Progress):
        def report(self, fraction, text):
            if fraction > 0.9:
                raise KeyboardInterrupt

    def files():
        return {path: path.read_bytes() for path in (throws.root / "runs").rglob("*") if path.is_file()}

    before, run = files(), throws.runs.choose(None)
    with pytest.raises(KeyboardInterrupt):
        train(throws.root, "catch", {}, Interrupting())
    assert files() == before and throws.runs.all() == [run]
