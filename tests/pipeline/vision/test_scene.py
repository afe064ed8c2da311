import numpy as np
import pytest

from pipeline.progress import Progress
from pipeline.rig.setup import CameraSetup
from pipeline.rig.simulator.staging import Staging
from pipeline.rig.simulator.takes import simulate_take
from pipeline.vision import scene
from pipeline.vision.scene import Watcher, watch
from tests.support.throws import SHORT


def seen_in(watched):
    """Each moment as a row of numbers, with the camera's motion since the first."""
    first = watched.moments[0].viewpoint
    return [
        np.r_[
            moment.frame,
            moment.viewpoint.to(first).ravel(),
            np.ravel([spot.place for spot in moment.spots]),
            np.ravel(-1 if moment.people is None else moment.people),
        ]
        for moment in watched.moments
    ]


def test_a_take_that_is_watched_as_it_grows_gives_the_same_scene_and_no_frame_is_watched_twice(project, monkeypatch):
    camera = CameraSetup(width=192, height=160, rate=60)
    take = simulate_take(project.root, 0, camera, SHORT, "drop", staging=Staging(shakes=True)).take
    take.store(project)
    source, size, frames = project.recordings.source(take.clip.recording.id), take.clip.recording.size, range(61, 100)
    afresh = watch(source, size, frames, Progress())

    looked_at, find_spots, watcher = [], scene.find_spots, Watcher()
    monkeypatch.setattr(scene, "find_spots", lambda *given: looked_at.append(given[0].frame) or find_spots(*given))
    for end in (55, 56, 73, 90, 108):
        watcher.look_ahead(source, size, range(54, end))
    assert sorted(looked_at) == list(range(54, 102, 2))
    for grown, expected in zip(seen_in(watcher.scene(source, size, frames)), seen_in(afresh), strict=True):
        assert grown == pytest.approx(expected, abs=0.01)
    assert sorted(looked_at[24:]) == [60, 62, 64, 94, 96, 98], "only those at its ends have other neighbours"
