"""The times and frames here are those that BORIS 9.15 and Label Studio 1.23 show; tests/other_tools checks that."""

import json

import pytest

from pipeline.catch.attempts import Attempt, Change
from pipeline.exchange import writing
from pipeline.progress import Progress
from pipeline.store.project import Project
from tests.support.clocks import FRAMES, make_clock_videos
from tests.support.projects import add_clips
from tests.support.teams import add_labels, said


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    return make_clock_videos(tmp_path_factory.mktemp("clocks"))


@pytest.fixture(scope="module")
def every_frame(videos, tmp_path_factory):
    """A project with an attempt at every frame of every video."""
    with Project(tmp_path_factory.mktemp("every frame"), create=True) as project:
        add_clips(project, videos, link=True)
        attempts = [
            Attempt(id_, key_frame=frame, key_time_s=float(time_s))
            for id_ in project.recordings.by_id
            for frame, time_s in enumerate(project.recordings.index(id_).times_s)
        ]
        project.attempts.apply([Change(None, attempt) for attempt in attempts], "Label", "tester")
        yield project


@pytest.mark.parametrize(
    ("name", "export"),
    [("a.boris", writing.export_boris), ("a.json", writing.export_label_studio), ("xml", writing.export_sportscode)],
)
def test_every_frame_comes_back_on_every_clock(every_frame, project, videos, tmp_path, name, export):
    export(every_frame.root, tmp_path / name, Progress())
    add_clips(project, videos, link=True)
    assert add_labels(project, tmp_path / name).problems == []
    assert said(project, "recording", "key_frame") == said(every_frame, "recording", "key_frame")


def test_each_label_studio_number_falls_while_its_frame_shows_on_the_files_clock(every_frame, tmp_path):
    writing.export_label_studio(every_frame.root, path := tmp_path / "a.json", Progress())
    for id_, task in zip(every_frame.recordings.by_id, json.loads(path.read_text()), strict=True):
        numbers = [result["value"]["ranges"][0]["start"] for result in task["annotations"][0]["result"]]
        just_after_s = [(number - 1) / task["data"]["fps"] + 0.001 for number in numbers]
        shown = every_frame.recordings.index(id_).file_times_s.searchsorted(just_after_s, side="right") - 1
        assert shown.tolist() == list(range(FRAMES))


def test_label_studios_timeline_reaches_the_last_frame_of_a_late_video_a_step_at_a_time(every_frame, tmp_path):
    writing.export_label_studio(every_frame.root, path := tmp_path / "a.json", Progress())
    [task] = (task for task in json.loads(path.read_text()) if "part" in task["data"]["video"])
    numbers = [result["value"]["ranges"][0]["start"] for result in task["annotations"][0]["result"]]
    timeline = round((0.21 + FRAMES / 30) * task["data"]["fps"])
    assert numbers == list(range(timeline - FRAMES + 1, timeline + 1))


@pytest.mark.parametrize(
    ("video", "number", "frame"), [("late.mp4", 25, 24), ("late.mp4", 2, 0), ("late after its sound.mp4", 25, 23)]
)
def test_a_mark_takes_the_frame_at_or_before_its_time(project, videos, tmp_path, video, number, frame):
    add_clips(project, videos / video, link=True)
    mark = {"type": "timelinelabels", "value": {"ranges": [{"start": number}]}}
    (path := tmp_path / "a.json").write_text(
        json.dumps({"data": {"video": video}, "annotations": [{"result": [mark]}]})
    )
    add_labels(project, path)
    assert said(project, "key_frame") == [(frame,)]


def test_boris_gets_the_times_at_which_its_player_shows_a_frame(every_frame, tmp_path):
    writing.export_boris(every_frame.root, path := tmp_path / "a.boris", Progress())
    times_s = {name: each["events"][30][0] for name, each in json.loads(path.read_text())["observations"].items()}
    assert (times_s["late.mp4"], times_s["steady é.mp4"], times_s["fast.mp4"]) == (1.2, 1.001, 0.126)
    assert times_s["later than its sound.mkv"] == pytest.approx(1.21, abs=0.025)  # its sound's encoder starts early
