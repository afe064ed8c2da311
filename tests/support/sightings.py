"""Throws that are given rather than found, for tests of what is done with them."""

import shutil
from functools import cache

import numpy as np

from pipeline.catch.throws import Fate, Throw
from pipeline.labelling.suggesting import Found, Suggested
from pipeline.store.project import Project
from pipeline.store.searches import Searched, Sought
from pipeline.vision.tracks import Point, Track
from tests.support.projects import add_clips
from tests.support.videos import make_video

PLACE = Point(60, 30)
PIXELS_A_FRAME = 5


def throw_to(frame, strength=0.8, fate=Fate.HELD, quadrant="high left", movements=("jump",)):
    """The ball comes from the left for ten frames, and is at PLACE in `frame`. The athlete drifts to the right."""
    flying, standing = np.arange(frame - 10, frame + 1), np.arange(frame - 10, frame + 11)
    flight = Track(flying, np.array([(PLACE.x + PIXELS_A_FRAME * (n - frame), PLACE.y, 6, 6) for n in flying]))
    athlete = Track(standing, np.array([(PLACE.x + 5 + n - frame, PLACE.y + 10, 14, 36) for n in standing]))
    return Throw(frame, strength, PLACE, (flight,), athlete, fate, quadrant, movements)


@cache
def _original(base):
    with Project(base / "still", create=True) as project:
        add_clips(project, make_video(base / "long.mp4", 210), make_video(base / "short.mp4", 60, first_number=300))
    return project.root


def still_recordings(tmp_path_factory):
    """The root of a closed project with `long.mp4` of 7 s and `short.mp4` of 2 s, in which nothing is thrown."""
    return shutil.copytree(_original(tmp_path_factory.getbasetemp()), tmp_path_factory.mktemp("copy") / "still")


def offer(project, recording_id, *throws, spared=()):
    """Store the throws as a search of the recording would, and return the update."""
    return Suggested([Found(Searched(recording_id, Sought.THROW, "", 0), list(throws))]).store(project, spared)
