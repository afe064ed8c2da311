from fractions import Fraction
from itertools import cycle

import numpy as np
import pytest

from pipeline.catch.attempts import Outcome
from pipeline.store.project import Project
from tests.support.projects import add_clips
from tests.support.teams import ODD_NAMES, mark
from tests.support.videos import clicks, make_video


@pytest.fixture(scope="session")
def rates(tmp_path_factory):
    """Numbered videos of 100 frames at 29.97, 59.94 and a variable rate. The first clicks at its frame 50."""
    folder, steps_s = tmp_path_factory.mktemp("rates"), np.random.default_rng(0).choice([1 / 120, 1 / 30, 0.07], 100)
    make_video(folder / "a 29.97.mp4", 100, rate=Fraction(30000, 1001), sound=clicks([50 * 1.001 / 30], 3.3))
    make_video(folder / "b=59.94 & é.mp4", 100, rate=Fraction(60000, 1001), first_number=100)
    make_video(folder / "c variable.mp4", times_s=np.cumsum(steps_s) - steps_s[0], first_number=200)
    return folder


@pytest.fixture(scope="session")
def marked(rates, tmp_path_factory):
    """The root of a closed project with attempts in `rates`, at first, last and neighbouring frames. Only read it."""
    with Project(tmp_path_factory.mktemp("marked"), create=True) as project:
        add_clips(project, rates)
        names, outcomes = cycle(ODD_NAMES), cycle([*Outcome, None])
        for recording in project.recordings.by_id.values():
            for frame in (0, 49, 50, 99):
                texts = {field: next(names) for field in ("athlete", "location", "background", "note")}
                mark(project, recording.name, frame, next(outcomes), subclasses=("jump", "one-handed"), **texts)
    return project.root


@pytest.fixture
def original(marked):
    with Project(marked, writable=False) as project:
        yield project


@pytest.fixture
def takes(project, practice):
    """An open project with take0.mp4 and take1.mp4, at 10 frames a second, and no labels."""
    add_clips(project, practice / "take0.mp4", practice / "take1.mp4")
    return project
