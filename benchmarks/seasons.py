"""Projects and files of any size, made quickly by repeating a few simulated takes and one simulated match."""

import csv
import os
import shutil
from dataclasses import replace
from datetime import date, timedelta
from itertools import cycle

import h5py
import numpy as np
import polars as pl

from benchmarks.labelling import variant
from models.catalogue import MODELS
from models.catch.attempt_windows import window_keys
from models.catch.views import athlete_cache, whole_picture_cache
from models.options import complete
from pipeline.catch.attempts import Attempt, Change
from pipeline.files import digest
from pipeline.progress import Progress
from pipeline.rig.setup import CameraSetup
from pipeline.rig.simulator.takes import simulate_take
from pipeline.soccer.simulation import simulate_match
from pipeline.store.matches import match_path
from pipeline.store.project import Project
from tests.support.matches import add_simulated
from tests.support.videos import clicks, make_video

TAKES = 24
HALF_S = 2700
WANDER_S = 6
FURTHEST_M = 52


def make_seed(root):
    """A project of the originals."""
    with Project(root, create=True) as project:
        for seed in range(TAKES):
            simulate_take(project.root, seed, CameraSetup()).labelled.store(project)
        add_simulated(project, half_s=HALF_S)
    return root


def make_season(seed_root, root, attempts, matches):
    """A recording for each attempt, as a rig makes them. Copies share their original's files and features."""
    rng = np.random.default_rng(0)
    with Project(seed_root, writable=False) as seed, Project(root, create=True) as project:
        shutil.copytree(seed.root / "media", project.root / "media")
        changes = []
        with project.database.transaction():
            for n, attempt in zip(range(attempts), cycle(seed.attempts.by_id.values())):
                session = (date(2026, 1, 1) + timedelta(days=n // 125)).isoformat()
                copy = replace(seed.recordings.by_id[attempt.recording], id=digest(n).ljust(64, "0"), session=session)
                project.recordings.add(replace(copy, name=f"take {n}.mp4"), seed.recordings.index(attempt.recording))
                fresh = {"recording": copy.id, "id": Attempt("").id, "athlete": f"Athlete {rng.integers(50)}"}
                changes.append(Change(None, replace(attempt, **fresh)))
            project.attempts.apply(changes, "Record", "rig")
        views = _inputs(seed, "catch", {})
        originals = [{name: values[row] for name, values in views.items()} for row in range(TAKES)]
        athletes = [{name: each.pop(name) for name in ("flight", "crop", "seen", "movements")} for each in originals]
        whole_picture_cache(project).put(dict(zip(_keys(project), cycle(originals))))
        athlete_cache(project).put(dict(zip(_keys(project), cycle(athletes))))
        [match] = seed.matches.by_id.values()
        (project.root / "matches").mkdir()
        for n in range(matches):
            project.matches.put(copy := replace(match, id=digest(n)[:16], name=f"Simulated match {n}"))
            _write_other_play(match_path(seed.root, match.id), match_path(project.root, copy.id), rng)
    return root


def _write_other_play(original, path, rng):
    """The ball wanders in its own way, or all the matches would count as copies of one."""
    with h5py.File(original) as source, h5py.File(path, "w") as copy:
        copy["facts"] = source["facts"][()]
        for period in (name for name in source if name != "facts"):
            for name in (name for name in source[period] if name != "ball"):
                copy[f"{period}/{name}"] = h5py.ExternalLink(str(original), f"{period}/{name}")
            ball, times_s = source[period]["ball"][()], source[period]["times_s"][()]
            turns_s = np.arange(0, times_s[-1] + WANDER_S, WANDER_S)
            ball[:, 1] = np.interp(times_s, turns_s, rng.uniform(-30, 30, len(turns_s)))
            along_m = np.interp(times_s, turns_s, rng.uniform(-12, 12, len(turns_s)))
            ball[:, 0] = np.clip(ball[:, 0] + along_m, -FURTHEST_M, FURTHEST_M)
            copy[f"{period}/ball"] = ball


def share_network_inputs(seed_root, root, model, given):
    """The copies get their originals' waveforms and VGG16 features."""
    with Project(seed_root, writable=False) as seed, Project(root, writable=False) as project:
        _inputs(seed, model, given)
        theirs, ours = _keys(seed), _keys(project)
    for folder in (seed_root / "cache").iterdir():
        if (folder / f"{theirs[0]}.h5").exists() and not (target := root / "cache" / folder.name).exists():
            target.mkdir()
            for key, original in zip(ours, cycle(theirs)):
                os.link(folder / f"{original}.h5", target / f"{key}.h5")


def _inputs(project, model, given):
    settings = complete(MODELS[model].options, given)
    return MODELS[model].build(settings).inputs(project, MODELS[model].examples(project, settings), Progress())


def _keys(project):
    attempts = [attempt for attempt in project.attempts.by_id.values() if attempt.key_frame is not None]
    return window_keys(project, [attempt.id for attempt in attempts], [attempt.key_frame for attempt in attempts])


def make_clips(folder, count):
    """Half a second each, of 160×96 with a click."""
    folder.mkdir(parents=True)
    video = make_video(folder.with_suffix(".mp4"), 15, sound=clicks([0.25], 0.5))
    for n in range(count):
        variant(video, folder / f"{n}.mp4", n)
    with (folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("file", "key_frame", "outcome"), *((f"{n}.mp4", 7, "catch") for n in range(count))]
        )


def make_tables(folder, count):
    """90 minutes each, at 12.5 Hz. A millimetre's shift makes each another match."""
    folder.mkdir(parents=True)
    sides = {0: "home", 1: "away", 2: "ball"}
    rows = simulate_match(1, HALF_S).rows.select(
        "period", "time_s", "player", "x", "y",
        team=pl.col("team").replace_strict(sides),
        possession=pl.col("owner").replace_strict(sides),
    )  # fmt: skip
    for n in range(count):
        rows.with_columns(pl.col("y") + n / 1000).write_parquet(folder / f"simulated {n}.parquet")
    return sorted(folder.iterdir())
