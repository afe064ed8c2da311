"""The projects that the catching benchmark measures, made when first needed."""

import csv
from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import av
import numpy as np

from pipeline.catch.attempts import Outcome
from pipeline.catch.passes import Pass
from pipeline.rig.setup import CameraSetup, MicrophoneSetup
from pipeline.rig.simulator.staging import Angle, draw_staging
from pipeline.rig.simulator.takes import simulate_take
from pipeline.store.project import Project
from tests.support.projects import add_clips, add_sheet
from tests.support.teams import mark

FIRST_SEED = 1000
"""The rules and features were chosen on seeds below 200."""
THROWS, HARD_THROWS = 150, 90
HARD_STORIES = ("bobble", "late drop", "bobble and drop")
NOISE_RMS = 0.02
FIRST_PLACE_SEED, ONE_PLACE_THROWS, OTHER_PLACE_THROWS = 2000, 100, 90
HOME = ("trees", Angle.MACHINE)
AWAY = (("stand", Angle.OBLIQUE), ("hall", Angle.SIDE), ("dusk", Angle.BEHIND))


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

    def one_place(self):
        """The root of a project of throws that are all filmed from the machine, among trees."""
        return self._simulated("one place", FIRST_PLACE_SEED, [""] * ONE_PLACE_THROWS, [HOME])

    def other_places(self):
        """The throws go through `AWAY` in turn."""
        return self._simulated("other places", FIRST_PLACE_SEED + ONE_PLACE_THROWS, [""] * OTHER_PLACE_THROWS, AWAY)

    def marked(self, folder):
        """The root of a project of real clips. One that lists no key frame is marked in its middle."""
        listed = {}
        if (labels := self.data / folder / "labels.csv").exists():
            with labels.open() as file:
                listed = {row["file"]: int(row["key_frame"]) for row in csv.DictReader(file)}
        with Project(self.folder / f"marked {folder}", create=True) as project:
            if not project.attempts.by_id:
                add_clips(project, self.data / folder, link=True)
                for recording in project.recordings.by_id.values():
                    mark(project, recording.name, listed.get(recording.name, recording.frames // 2), Outcome.CATCH)
        return project.root

    def _simulated(self, name, first_seed, stories, settings=()):
        """Each of `settings` is a place and an angle. All else in a staging is left to chance."""
        camera, length = CameraSetup(width=400, height=320, rate=60), 8 * MicrophoneSetup().rate
        with Project(self.folder / name, create=True) as project:
            for seed, story in list(enumerate(stories, first_seed))[len(project.attempts.by_id) :]:
                rng, noise = np.random.default_rng((seed, 1)), self.noises[seed // 3 % len(self.noises)]
                noise, distance_m = noise[rng.integers(len(noise) - length) :][:length], rng.uniform(10, 50)
                thrown, staging = Pass(distance_m=distance_m, speed_m_s=13 + distance_m / 4), None
                if settings:
                    place, angle = settings[(seed - first_seed) % len(settings)]
                    staging = replace(draw_staging(rng), place=place, angle=angle)
                noise = noise / noise.std() * NOISE_RMS
                simulate_take(project.root, seed, camera, thrown, story, noise, staging).labelled.store(project)
        return project.root


def development_recordings(project):
    """Ids of the half on which features and thresholds were chosen: every other one, by content hash."""
    return set(sorted(project.recordings.by_id)[::2])
