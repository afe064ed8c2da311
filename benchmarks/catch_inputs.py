"""The projects that the catching benchmark measures, made when first needed."""

import csv
from collections import defaultdict
from functools import cached_property

import av
import numpy as np

from pipeline.catch.passes import Pass
from pipeline.rig.setup import CameraSetup, MicrophoneSetup
from pipeline.rig.simulator.takes import simulate_take
from pipeline.store.project import Project
from tests.support.projects import add_clips, add_sheet

FIRST_SEED = 1000
"""The rules and features were chosen on seeds below 200."""
THROWS, HARD_THROWS = 150, 90
HARD_STORIES = ("bobble", "late drop", "bobble and drop")
NOISE_RMS = 0.02


class Inputs:
    def __init__(self, data, folder):
        self.data, self.folder = data, folder

    def hits(self, name="hits"):
        """The root of a project of the real recordings and their 680 labels."""
        with Project(self.folder / name, create=True) as project:
            if not project.attempts.by_id:
                add_clips(project, self.data / "hits", link=True)
                add_sheet(project, self.data / "hits" / "labels.csv", hit="catch", scratch="drop")
        return project.root

    def onsets_s(self):
        listed = defaultdict(list)
        with (self.data / "hits" / "onsets.csv").open() as file:
            for row in csv.DictReader(file):
                listed[row["file"]].append(float(row["time_s"]))
        return listed

    @cached_property
    def noises(self):
        def samples(path):
            resampler = av.AudioResampler("flt", "mono", MicrophoneSetup().rate)
            with av.open(str(path)) as file:
                blocks = [out for frame in file.decode(audio=0) for out in resampler.resample(frame)]
            return np.concatenate([block.to_ndarray()[0] for block in blocks])

        return [samples(path) for path in sorted((self.data / "noise").glob("*.ogg"))]

    def throws(self):
        """The root of a project of labelled throws in the simulator's usual mix."""
        return self._simulated("throws", FIRST_SEED, [""] * THROWS)

    def hard_throws(self):
        return self._simulated("hard throws", FIRST_SEED + THROWS, HARD_STORIES * (HARD_THROWS // 3))

    def _simulated(self, name, first_seed, stories):
        camera, length = CameraSetup(width=400, height=320, rate=60), 8 * MicrophoneSetup().rate
        with Project(self.folder / name, create=True) as project:
            for seed, story in list(enumerate(stories, first_seed))[len(project.attempts.by_id) :]:
                rng, noise = np.random.default_rng((seed, 1)), self.noises[seed // 3 % len(self.noises)]
                noise, distance_m = noise[rng.integers(len(noise) - length) :][:length], rng.uniform(10, 50)
                thrown = Pass(distance_m=distance_m, speed_m_s=13 + distance_m / 4)
                simulated = simulate_take(project.root, seed, camera, thrown, story, noise / noise.std() * NOISE_RMS)
                simulated.labelled.store(project)
        return project.root


def development_recordings(project):
    """Ids of the half on which features and thresholds were chosen: every other one, by content hash."""
    return set(sorted(project.recordings.by_id)[::2])
