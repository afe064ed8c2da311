"""These checks run the other programs themselves. `run` beside this file starts them; plain pytest does not."""

import os
from pathlib import Path

import pytest

from pipeline.store.project import Project
from tests.support.clocks import make_clock_videos
from tests.support.projects import add_clips
from tests.support.teams import mark


@pytest.fixture(scope="session")
def tools():
    """The folder with an environment for each program."""
    return Path(os.environ["SIDELINE_OTHER_TOOLS"])


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    return make_clock_videos(tmp_path_factory.mktemp("videos"))


@pytest.fixture(scope="module")
def marked(videos, tmp_path_factory):
    """A project with attempts by the athletes 07 and 12 from the first frame to the end of each video."""
    with Project(tmp_path_factory.mktemp("marked"), create=True) as project:
        add_clips(project, videos)
        for recording in project.recordings.by_id.values():
            for frame, athlete in ((0, "12"), (17, "07"), (18, "12"), (43, "07"), (recording.frames - 2, "12")):
                subclasses = ("jump", "low, left (late)") if frame == 17 else ()
                mark(project, recording.name, frame, athlete=athlete, subclasses=subclasses, note="Zoë <b>")
        yield project
