import json
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import pytest

from pipeline.exchange.writing import export_label_studio
from pipeline.progress import Progress
from tests.support.clocks import FRAMES, NUMBERS_APART, TRANSPORT_STREAM
from tests.support.projects import add_clips
from tests.support.teams import add_labels, said
from tests.support.videos import number_in

pytestmark = pytest.mark.timeout(900)
LOOPBACK = "127.0.0.1"
NO_CALLS_HOME = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


@pytest.fixture(scope="module")
def videos(videos):
    (videos / TRANSPORT_STREAM).unlink()
    return videos


@contextmanager
def serving(program, folder, settings):
    with socket.create_server((LOOPBACK, 0)) as free:
        port = free.getsockname()[1]
    command = [program, "start", "--no-browser", "--internal-host", LOOPBACK, "--port", str(port), "--data-dir", folder]
    command += ["--username", "check@example.com", "--password", "only-for-this-check"]
    environment = os.environ | NO_CALLS_HOME | settings | {"HOME": str(folder), "PYTHONPATH": ""}
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, env=environment, cwd=folder, stdout=log, stderr=log)
    try:
        while not is_listening(port):
            assert server.poll() is None, (folder / "log").read_text()
            time.sleep(1)
        yield f"http://{LOOPBACK}:{port}"
    finally:
        server.terminate()
        server.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


@pytest.fixture(scope="module")
def session(tools, marked, tmp_path_factory):
    """The folder with Label Studio's pictures and exports. It was set up as the config's own comment says."""
    folder = tmp_path_factory.mktemp("label-studio")
    export_label_studio(marked.root, tasks := folder / "tasks.json", Progress())
    config = (folder / "tasks.config.xml").read_text()
    settings, storage = dict(re.findall(r"(LOCAL_\w+)=(\S+)", config)), re.search(r"storage at (\S+)", config)[1]
    programs, driver = tools / "label-studio/bin", Path(__file__).with_name("label_studio_driver.py")
    with serving(programs / "label-studio", tmp_path_factory.mktemp("server"), settings) as address:
        subprocess.run([programs / "python", driver, address, tasks, storage, folder], check=True)
    return folder


def frames_in_pictures(session, kind):
    files = [file for task in json.loads((session / "pictures.json").read_text()) for file in task[kind]]
    return [(number_in(cv2.imread(str(session / file))[..., ::-1]) % NUMBERS_APART,) for file in files]


def test_label_studio_shows_each_attempts_key_frame(session, marked):
    assert frames_in_pictures(session, "shown") == said(marked, "key_frame")


def test_label_studios_timeline_reaches_the_last_frame_unless_the_file_gives_it_no_time(session, marked):
    names = sorted(recording.name for recording in marked.recordings.by_id.values())
    last_frames = dict(zip(names, frames_in_pictures(session, "last"), strict=True))
    assert last_frames == dict.fromkeys(names, (FRAMES - 1,)) | {"late.mp4": (FRAMES - 2,)}


def test_new_marks_land_on_the_pictures_that_label_studio_showed(session, project, videos):
    add_clips(project, videos, link=True)
    assert add_labels(project, session / "marked.json").problems == []
    assert said(project, "key_frame") == frames_in_pictures(session, "marked")


def test_its_export_brings_our_attempts_back_with_the_corrected_athlete(session, marked, project, videos):
    add_clips(project, videos, link=True)
    assert add_labels(project, session / "corrected.json").problems == []
    kept = ("id", "recording", "key_frame", "outcome", "subclasses", "note")
    assert said(project, *kept) == said(marked, *kept)
    assert said(project, "athlete") == [("33",), *said(marked, "athlete")[1:]]
