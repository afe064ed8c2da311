"""What was seen of a throw, and what people said of it, through the bin, merging and removal."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pipeline.catch.attempts import BallMark, Change
from pipeline.housekeeping.removal import remove_athlete
from pipeline.housekeeping.removal_plan import plan_removal
from pipeline.housekeeping.undeleting import undelete
from pipeline.store.bin import Kind, empty_bin, list_bin, put_in_bin
from pipeline.store.project import Project
from pipeline.store.tracks import StoredTrack, Subject
from pipeline.team.conflicts import conflicts
from pipeline.vision.tracks import Box, Track
from tests.support.projects import add_clips, attempts_of
from tests.support.sightings import PLACE, offer, throw_to
from tests.support.teams import bundle, edit, merge
from tests.support.videos import make_video

AREA = Box(100, 50, 40, 60)
TABLES = ("sightings", "tracks", "searches", "receiver_areas")


@pytest.fixture
def attempt(project, tmp_path):
    """It is Ann's, was seen, and lies in a recording with a receiver's area."""
    add_clips(project, make_video(tmp_path / "clip.mp4", 40))
    [recording] = project.recordings.by_id
    offer(project, recording, throw_to(20))
    project.receiver_areas.mark({recording: AREA}, "first")
    return edit(project, attempts_of(project)[0], key_frame=20, key_time_s=20 / 30, athlete="Ann", author="first")


def rows(project):
    return {table: project.database.rows(f"SELECT * FROM {table}") for table in TABLES}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.dictionaries(st.integers(0, 10**6), st.tuples(*[st.floats(-9000, 9000)] * 4), min_size=1, max_size=9))
def test_a_track_comes_back_within_a_tenth_of_a_pixel(project, boxes):
    frames = sorted(boxes)
    track = Track(np.array(frames), np.array([boxes[frame] for frame in frames]))
    project.tracks.remove_of(["attempt"])
    project.tracks.add([StoredTrack("video", Subject.PERSON, track, "attempt")])
    [stored] = project.tracks.during("video", range(frames[-1], frames[-1] + 1))
    assert stored.track.frames.tolist() == frames and stored.track.boxes == pytest.approx(track.boxes, abs=0.1)
    assert not project.tracks.during("video", range(frames[0]))


def test_the_bin_takes_and_gives_back_all_of_it(project, attempt):
    before = rows(project)
    put_in_bin(project, Kind.RECORDING, {attempt.recording: "clip.mp4"})
    assert not any(rows(project).values())
    undelete(project, [item.id for item in list_bin(project)], "tester")
    assert rows(project) == before and project.sightings.ball_place(attempt) == PLACE


def test_a_deleted_attempts_tracks_go_when_the_bin_is_emptied(project, attempt):
    project.attempts.apply([Change(attempt, None)], "Delete", "tester")
    assert project.tracks.of_attempt(attempt.id)
    empty_bin(project, "tester")
    assert not project.tracks.of_attempt(attempt.id) and not project.sightings.by_attempt


def test_removing_the_athlete_leaves_none_of_it(project, attempt):
    remove_athlete(project, plan_removal(project, "Ann"))
    assert not any(rows(project).values())


def test_corrections_travel_in_a_bundle_and_what_was_suggested_does_not(project, attempt, tmp_path):
    attempt = edit(project, attempt, ball=BallMark(18, 80.5, 41), quadrant="low left")
    assert project.attempts.history.of(attempt.id)[-1].attempt == attempt
    with Project(tmp_path / "other", create=True) as other:
        plan = merge(other, bundle(project))
        assert attempts_of(other) == [attempt] and other.receiver_areas.of(attempt.recording) == AREA
        assert not other.sightings.by_attempt
        plan.unstore(other, "tester")
        assert not other.receiver_areas.by_recording


def test_another_quadrant_is_a_conflict_but_our_click_and_our_area_stand(project, attempt, tmp_path):
    with Project(tmp_path / "other", create=True) as other:
        merge(other, bundle(project))
        theirs = edit(other, attempt, ball=BallMark(20, 99, 41), author="second")
        other.receiver_areas.mark({attempt.recording: AREA._replace(x=30)}, "second")
        ours = edit(project, attempt, ball=BallMark(20, 101, 40), quadrant="chest")
        merge(project, other.root)
        assert attempts_of(project) == [ours] and not conflicts(project)
        assert project.receiver_areas.of(attempt.recording) == AREA
        edit(other, theirs, quadrant="low left")
        merge(project, other.root)
        assert len(conflicts(project)) == 1
