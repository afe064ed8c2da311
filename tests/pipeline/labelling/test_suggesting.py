import csv
import json

import cv2
import numpy as np
import pytest

from pipeline.catch.attempts import Attempt, Change, Outcome
from pipeline.catch.passes import SOUND_M_S, Pass
from pipeline.labelling.accepting import accepted
from pipeline.rig.setup import CameraSetup
from pipeline.rig.simulator.staging import Staging
from pipeline.rig.simulator.takes import simulate_take
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction
from tests.support.projects import add_clips, attempts_of
from tests.support.throws import add_suggestions, add_throw, edit
from tests.support.videos import clicks, knocks, make_video

RATE = 30


def ball_stopping_at(*frames):
    """It rolls for ten frames before each, one way and then back."""

    def draw(number, size):
        rolled = sum((-1) ** n * np.clip(number - frame + 10, 0, 10) for n, frame in enumerate(frames))
        return cv2.circle(np.full((*size[::-1], 3), 60, np.uint8), (30 + 9 * int(rolled), 48), 7, (240,) * 3, -1)

    return draw


def add_rolling(project, frames, duration_s, sound):
    path = project.root.with_name("rolling.mp4")
    add_clips(project, make_video(path, duration_s * RATE, sound=sound, draw=ball_stopping_at(*frames)))


def suggested_frames(project):
    add_suggestions(project, contacts=True)
    return [project.suggestions.frame(attempt) for attempt in attempts_of(project)]


@pytest.mark.parametrize(
    ("distance_m", "story"), [(10, "clean"), (20, "bobble"), (30, "drop"), (40, "bobble and drop"), (50, "late drop")]
)
def test_a_throws_first_contact_is_found_whatever_the_sounds_delay(project, distance_m, story):
    thrown = Pass(distance_m=distance_m, speed_m_s=25)
    camera = CameraSetup(width=256, height=204, rate=60)
    simulated = simulate_take(project.root, distance_m, camera, thrown, story, staging=Staging())
    simulated.take.store(project)
    assert suggested_frames(project) == [pytest.approx(simulated.truth.key_frame, abs=1)]


def test_a_bobbles_second_touch_is_passed_over(project):
    simulated = simulate_take(project.root, 45, CameraSetup(width=480, height=384, rate=30), staging=Staging())
    simulated.take.store(project)
    assert simulated.script.story == "bobble"
    assert suggested_frames(project) == [pytest.approx(simulated.truth.key_frame, abs=1)]


def test_the_tone_the_launch_and_a_louder_clap_lose_to_the_sound_that_the_picture_bears_out(project):
    sound = knocks({1.0: 0.9, 1.7: 0.9, 3 + 45 / SOUND_M_S: 0.15}, 5) + clicks([0.2], 5, length_s=0.8) / 3
    add_rolling(project, [90], 5, sound)
    assert suggested_frames(project) == [pytest.approx(90, abs=1)]


@pytest.mark.parametrize("silent", [False, True])
@pytest.mark.parametrize(("duration_s", "found"), [(6, [40]), (7, [40, 100, 170])])
def test_a_short_clip_gets_one_attempt_and_a_long_one_an_attempt_a_contact(project, silent, duration_s, found):
    frames = [40, 100, 170]
    sound = None if silent else knocks({frame / RATE: 0.5 for frame in frames}, duration_s)
    add_rolling(project, frames, duration_s, sound)
    assert suggested_frames(project) == pytest.approx(found, abs=1)


@pytest.mark.parametrize(("frames", "attempts"), [(1, 1), (60, 1), (300, 0)])
def test_a_recording_in_which_nothing_happens_is_no_error(project, tmp_path, frames, attempts):
    add_clips(project, make_video(tmp_path / "still.mp4", frames, draw=ball_stopping_at()))
    assert len(suggested_frames(project)) == attempts


def test_suggesting_again_changes_nothing_and_a_rejected_one_never_returns(project):
    add_rolling(project, [40, 100, 170], 7, None)
    assert add_suggestions(project, contacts=True).found == 3
    project.attempts.apply([Change(attempts_of(project)[0], None)], "Delete", "tester")
    before = attempts_of(project)
    assert add_suggestions(project, contacts=True).found == 0 and attempts_of(project) == before


def test_a_contact_that_a_person_has_marked_is_left_alone(project):
    add_rolling(project, [40, 100, 170], 7, None)
    [recording] = project.recordings.by_id
    marked = Attempt(recording, key_frame=103, key_time_s=103 / RATE, outcome=Outcome.DROP)
    project.attempts.apply([Change(None, marked)], "New", "tester")
    assert suggested_frames(project) == [pytest.approx(40, abs=1), 103, pytest.approx(170, abs=1)]
    assert project.attempts.by_id[marked.id].outcome is Outcome.DROP


def test_a_missing_file_is_named_and_the_rest_are_searched(project):
    lost, _ = add_throw(project, 0, "clean"), add_throw(project, 1, "clean")
    (project.root / project.recordings.by_id[lost.recording].path).unlink()
    report = add_suggestions(project, contacts=True)
    assert report.found == 1 and "simulated 0000.mp4" in report.problems[0]


def test_accepting_fills_only_what_is_empty(project):
    add_throw(project, 0, "clean")
    [frame] = suggested_frames(project)
    edit(project, attempts_of(project), outcome=Outcome.DROP)
    [attempt] = attempts_of(project)
    after = accepted(project, attempt, Prediction(attempt.id, frame, 0.9, Basis.NEW, True, ("run",)))
    assert (after.key_frame, after.outcome, after.subclasses) == (frame, Outcome.DROP, ("run",))


def test_a_suggestion_is_listed_as_one_and_is_not_exported(empty, cli, tmp_path):
    with Project(empty) as project:
        add_rolling(project, [40], 3, None)
    assert "1 key frame" in cli("suggest", empty, "--contacts").stdout
    [row] = json.loads(cli("list", empty, "attempts", "--json").stdout)
    assert (row["key_frame"], row["outcome"], row["suggested_frame"]) == (None, None, pytest.approx(40, abs=1))
    cli("export", empty, "labels", tmp_path / "labels.csv")
    assert len((tmp_path / "labels.csv").read_text(encoding="utf-8").splitlines()) == 1


def test_most_listed_contacts_of_a_real_recording_are_found(project, shared_data):
    name = "2015-02-16-16-49-06.mp4"
    add_clips(project, shared_data / "hits" / name)
    with (shared_data / "hits" / "onsets.csv").open() as file:
        listed_s = [float(row["time_s"]) for row in csv.DictReader(file) if row["file"] == name]
    add_suggestions(project, contacts=True)
    found_s = np.array([each.time_s for each in project.suggestions.by_attempt.values()])
    near = np.abs(found_s[found_s < listed_s[-1] + 0.1, None] - listed_s) <= 0.1  # the list ends before the video
    assert near.any(axis=0).mean() > 0.8 and near.any(axis=1).mean() > 0.8
