import json
import os
import subprocess
from pathlib import Path

import cv2
import pytest

from pipeline.catch.attempts import by_recording
from pipeline.exchange.writing import export_boris
from pipeline.progress import Progress
from tests.support.clocks import NUMBERS_APART, TRANSPORT_STREAM
from tests.support.projects import add_clips, attempts_of
from tests.support.teams import add_labels, said
from tests.support.videos import number_in

ENDINGS = ("csv", "xlsx", "ods")
OUTPUTS = [".boris", *(f" aggregated.{ending}" for ending in ENDINGS), *(f" tabular {ending}" for ending in ENDINGS)]


@pytest.fixture(scope="module")
def session(tools, marked, tmp_path_factory):
    """The folder in which BORIS has left its pictures, its projects and its exports."""
    folder = tmp_path_factory.mktemp("boris")
    export_boris(marked.root, ours := folder / "ours.boris", Progress())
    command = ["xvfb-run", "-a", tools / "boris/bin/python", Path(__file__).with_name("boris_driver.py"), ours, folder]
    subprocess.run(command, env=os.environ | {"HOME": str(folder), "QT_QPA_PLATFORM": "xcb"}, check=True)
    return folder


def report(session):
    return json.loads((session / "report.json").read_text())


def frames_in_pictures(session, kind):
    return {
        name: [number_in(cv2.imread(str(session / file))[..., ::-1]) % NUMBERS_APART for file in files[kind]]
        for name, files in report(session)["pictures"].items()
    }


def key_frames(project):
    found = by_recording(attempts_of(project))
    return {project.recordings.by_id[id_].name: [each.key_frame for each in some] for id_, some in found.items()}


def test_boris_finds_nothing_wrong_with_our_project(session):
    assert report(session)["complaints"] == ""


def test_boris_shows_each_attempts_key_frame(session, marked):
    shown, wanted = frames_in_pictures(session, "shown"), key_frames(marked)
    del shown[TRANSPORT_STREAM], wanted[TRANSPORT_STREAM]  # its player cannot seek exactly in one
    assert shown == wanted


@pytest.mark.parametrize("output", OUTPUTS)
def test_all_that_boris_saves_brings_our_attempts_back(session, marked, project, videos, output):
    add_clips(project, videos, link=True)
    assert add_labels(project, session / f"untouched{output}").problems == []
    kept = ("recording", "key_frame", "outcome", "athlete", "subclasses", "note")
    assert said(project, *kept) == said(marked, *kept)


@pytest.mark.parametrize("output", OUTPUTS)
def test_events_marked_under_a_time_offset_land_on_the_pictures_that_boris_showed(session, project, videos, output):
    add_clips(project, videos, link=True)
    assert add_labels(project, session / f"offset{output}").problems == []
    assert key_frames(project) == frames_in_pictures(session, "marked")
