"""Projects of any size, made quickly by repeating a few simulated takes and one simulated match."""

import os
import shutil
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from models.catalogue import MODELS
from pipeline.catch.attempts import Attempt, Change
from pipeline.catch.windows import windows_of
from pipeline.files import digest
from pipeline.progress import Progress
from pipeline.rig.setup import CameraSetup
from pipeline.rig.simulator.takes import simulate_take
from pipeline.store.matches import match_path
from pipeline.store.project import Project
from tests.support.matches import add_simulated

TAKES = 24


def make_seed(root):
    """A project of the originals, with their features cached."""
    with Project(root, create=True) as project:
        for seed in range(TAKES):
            simulate_take(project.root, seed, CameraSetup()).labelled.store(project)
        add_simulated(project, half_s=2700)
        settings = {"seed": 0, "data": "simulated"}
        MODELS["catch"].build(settings).inputs(project, MODELS["catch"].examples(project, settings), Progress())
    return root


def make_season(seed_root, root, attempts, matches):
    """A recording for each attempt, as a rig makes them. Copies share their original's files and features."""
    rng = np.random.default_rng(0)
    with Project(seed_root, writable=False) as seed, Project(root, create=True) as project:
        shutil.copytree(seed.root / "media", project.root / "media")
        originals, changes = list(seed.attempts.by_id.values()), []
        with project.database.transaction():
            for n in range(attempts):
                attempt = originals[n % TAKES]
                session = (date(2026, 1, 1) + timedelta(days=n // 125)).isoformat()
                copy = replace(seed.recordings.by_id[attempt.recording], id=digest(n).ljust(64, "0"), session=session)
                project.recordings.add(replace(copy, name=f"take {n}.mp4"), seed.recordings.index(attempt.recording))
                fresh = {"recording": copy.id, "id": Attempt("").id, "athlete": f"Athlete {rng.integers(50)}"}
                changes.append(Change(None, replace(attempt, **fresh)))
            project.attempts.apply(changes, "Record", "rig")
        _link_features(seed, originals, project, [change.after for change in changes])
        [match] = seed.matches.by_id.values()
        (project.root / "matches").mkdir()
        for n in range(matches):
            project.matches.put(copy := replace(match, id=digest(n)[:16], name=f"Simulated match {n}"))
            os.link(match_path(seed.root, match.id), match_path(project.root, copy.id))
    return root


def _link_features(seed, originals, project, copies):
    def keys(of, attempts):
        return [window.key for window in windows_of(of, [a.id for a in attempts], [a.key_frame for a in attempts])]

    theirs, ours = keys(seed, originals), keys(project, copies)
    for folder in (seed.root / "cache").iterdir():
        (target := project.root / "cache" / folder.name).mkdir(parents=True)
        for n, key in enumerate(ours):
            os.link(folder / f"{theirs[n % TAKES]}.h5", target / f"{key}.h5")
