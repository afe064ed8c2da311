"""Projects of simulated throws, made once in a test session and then copied."""

import os
import shutil
import sys
from dataclasses import replace

from filelock import FileLock

from app.operations.editor import Editor
from app.operations.suggestions import request_by_name, suggest
from models.training import train
from pipeline.catch.attempts import Change
from pipeline.catch.passes import Pass
from pipeline.progress import Progress
from pipeline.rig.setup import CameraSetup
from pipeline.rig.simulator.takes import simulate_take
from pipeline.store.project import Project

CAMERA = CameraSetup(width=192, height=160, rate=30)
SHORT = Pass("Short", 0, 11, 16, 400, 10)
STORIES = ("clean", "drop", "bobble", "late drop")
LABELLED = 48


def add_throw(project, seed, story, labelled=False, silent=False, staging=None):
    """Returns its attempt as it would be if it were labelled."""
    simulated = simulate_take(project.root, seed, CAMERA, SHORT, story, staging=staging)
    take = simulated.labelled if labelled else simulated.take
    if silent:
        recording = replace(take.clip.recording, sound_path=None, sound_hash=None, has_sound=False)
        take = replace(take, clip=replace(take.clip, recording=recording))
    take.store(project)
    return simulated.truth


def add_suggestions(project, *names, contacts=False):
    return suggest(Editor(project), request_by_name(project, names, contacts)).run_here(Progress())


def add_run(project, model="catch", **settings):
    trained = train(project.root, model, settings, Progress())
    trained.store(project)
    return trained.run


def edit(project, attempts, **values):
    project.attempts.apply([Change(each, replace(each, **values)) for each in list(attempts)], "Edit", "tester")


def forbid_heavy_imports(monkeypatch):
    """Importing them now fails in this process, whatever earlier tests have loaded."""
    for name in ("tensorflow", "keras", "shap"):
        monkeypatch.setitem(sys.modules, name, None)


def _original(base):
    root, done = base / "throws", base / "throws done"
    with FileLock(base / "throws.lock"):
        if not done.exists():
            with Project(root, create=True) as project:
                for seed in range(LABELLED):
                    add_throw(project, seed, STORIES[seed % 4], labelled=True)
                add_run(project)
            done.touch()
    return root


def trained_throws(tmp_path_factory):
    """The root of a closed project with LABELLED throws, and `catch` in use."""
    base = tmp_path_factory.getbasetemp()
    shared_by_workers = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    return shutil.copytree(_original(shared_by_workers), tmp_path_factory.mktemp("copy") / "throws")
