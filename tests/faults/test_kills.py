import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from models.model_file import MODEL_NAME, read_model
from pipeline.media.reader import read_picture
from pipeline.progress import Progress
from pipeline.rig.takes import recover_takes
from pipeline.store.project import Project
from pipeline.team.bundles import export_bundle
from tests.support.matches import add_simulated

KILLS = 40
"""For each of five kinds of work."""


@pytest.fixture(scope="module")
def victim():
    """`victim(kind, root, source, delay_s)` gives the exit status, and what was confirmed before the kill."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, Path(__file__).with_name("victim.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as forks:

        def run(*fields):
            print(*fields, sep="\t", file=forks.stdin, flush=True)
            status, *confirmed = forks.stdout.readline().split()
            return int(status), [each.split(":") for each in confirmed]

        yield run


def check_whole(root, confirmed, labels):
    with Project(root) as project:
        recover_takes(project)
        present = {
            "recording": project.recordings.by_id,
            "attempt": project.attempts.by_id,
            "run": {run.id for run in project.runs.all()},
        }
        for kind, value in confirmed:
            if kind == "note":
                id_, number = value.split("=")
                assert project.attempts.by_id[id_].note >= number
            else:
                assert value in present[kind]
        assert {id_: project.attempts.by_id[id_].outcome for id_ in labels} == labels
        for recording in project.recordings.by_id.values():
            assert read_picture(project.recordings.source(recording.id), recording.frames - 1).any()
        for run in project.runs.all():
            assert read_model(project.runs.folder(run.id) / MODEL_NAME).weights
    assert not list(root.rglob(".partial-*"))


def test_opening_clears_what_a_kill_left_inside_a_cache_folder(empty):
    (folder := empty / "cache" / "rounds-1").mkdir(parents=True)
    for name in (".partial-1.json", "0.json"):
        (folder / name).touch()
    Project(empty).close()
    assert [path.name for path in folder.iterdir()] == ["0.json"]


@pytest.mark.parametrize("kind", ["labelling", "importing", "recording", "merging", "training"])
def test_a_kill_at_any_moment_loses_nothing_that_was_confirmed(kind, victim, labelled, empty, practice, tmp_path):
    source, start = practice, labelled if kind == "labelling" else empty
    if kind == "merging":
        export_bundle(labelled, None, True, True, source := tmp_path / "bundle.sideline", Progress())
    with Project(start) as project:
        labels = {attempt.id: attempt.outcome for attempt in project.attempts.by_id.values()}
        if kind == "training":
            add_simulated(project, half_s=600)
    # The span grows until work gets confirmed and shrinks when it ends unharmed, so kills land in it on any machine.
    rng, span_s, kills, confirmations = np.random.default_rng(0), 0.1, 0, 0
    while kills < KILLS:
        shutil.rmtree(root := tmp_path / "victim", ignore_errors=True)
        status, confirmed = victim(kind, shutil.copytree(start, root), source, rng.uniform(0, span_s))
        assert status in (0, -signal.SIGKILL)
        check_whole(root, confirmed, labels)
        kills, confirmations = kills + (status != 0), confirmations + len(confirmed)
        span_s *= 0.8 if status == 0 or len(confirmed) > 3 else 1 if confirmed else 1.2
    assert confirmations
