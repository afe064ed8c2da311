"""The delay from a window's end to its verdict, on the simulated rig in the real window."""

import os
import shutil
import sys
import time

import numpy as np
import psutil
from PySide6.QtWidgets import QApplication

from benchmarks.measure import Result
from benchmarks.recording import Operator
from pipeline.catch.attempts import WINDOW_AFTER_S
from pipeline.rig.setup import SIMULATED
from pipeline.rig.simulator.takes import simulate_take
from pipeline.store.project import Project
from tests.support.throws import STORIES, add_run
from tests.support.user import pause, wait_until

THROWS = {"catch": 10, "catch-fused": 4}
UNTRAINED_THROWS = 10
_LABELLED = 24  # with fewer, `catch` would not follow the athlete
_BRIEFLY = {"epochs": 1, "augment": "none", "parts": "plain"}  # how well it has learnt changes no timing


def _project(inputs):
    with Project(inputs.folder / "live", create=True) as project:
        for seed in range(len(project.attempts.by_id), _LABELLED):
            simulate_take(project.root, seed, SIMULATED.camera, story=STORIES[seed % 4]).labelled.store(project)
        for model in THROWS.keys() - {run.model for run in project.runs.all()}:
            add_run(project, model, **_BRIEFLY if model == "catch-fused" else {})
    shutil.rmtree(inputs.folder / "live copy", ignore_errors=True)
    return shutil.copytree(project.root, inputs.folder / "live copy")


def _delay_s(operator):
    user, session, throws = operator.user, operator.session, operator.record.throws
    before = session.newest
    wait_until(
        lambda: not (session.problem or session.machine.busy or operator.record.document.verdict_worker.busy), 120
    )
    if not session.armed:
        user.will_answer("Arm")
        user.press("F2")
        wait_until(lambda: session.armed and not session.machine.busy)
    user.press("F5")
    id_ = wait_until(lambda: session.newest is not before and session.newest).attempt_id
    throw = wait_until(lambda: throws.log.get(id_))
    wait_until(lambda: throw.prediction or throws.log.untrained_verdict(throw), 120)
    shown_s = time.monotonic()
    touch_s = wait_until(lambda: user.project.suggestions.by_attempt.get(id_), 120).time_s
    thrown = user.project.attempts.by_id[id_].thrown
    released_s = operator._ends_s[id_] - session.setup.timing.after_s - thrown.flight_s
    pause(0.3)
    return shown_s - (released_s + touch_s - thrown.release_s + WINDOW_AFTER_S)


def _operator(root):
    operator = Operator(root)
    operator.attempts, operator.memory_mb, operator.replays_ms = [], [], []
    operator.dropped_at_start = operator.session.health.dropped
    return operator


def _worst(name, delays_s, target_s):
    about = f"median {np.median(delays_s):.2f} s of {len(delays_s)} throws, load {psutil.getloadavg()[0]:.1f}"
    return Result(f"window's end to {name}, worst", max(delays_s), "s", target_s, beside=about)


def _dropped(operator, when):
    kept = sum(operator.user.project.recordings.by_id[attempt.recording].frames for attempt in operator.attempts)
    about = f"{kept:,} kept; the time between takes counts too"
    pause(1.2)  # the live count is a second behind
    dropped = operator.session.health.dropped - operator.dropped_at_start
    return Result(f"dropped {when}", dropped, "frames", at_most=0, beside=about)


def verdict_delays(inputs):
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    _application = QApplication([])
    shutil.rmtree(inputs.folder / "untrained", ignore_errors=True)
    Project(inputs.folder / "untrained", create=True).close()
    operator = _operator(inputs.folder / "untrained")
    yield _worst("the untrained verdict", [_delay_s(operator) for _ in range(UNTRAINED_THROWS)], 0.5)
    yield _dropped(operator, "without a model")
    operator.user.window.close()

    operator, medians_s = _operator(_project(inputs)), {}
    runs = operator.user.project.runs
    for model, count in THROWS.items():
        runs.use(next(run for run in runs.all() if run.model == model))
        operator.user.press("Ctrl+2", "Ctrl+1")  # Record warms the model in use whenever it is shown
        delays_s = [_delay_s(operator) for _ in range(count)]
        medians_s[model] = np.median(delays_s)
        yield _worst(f"the verdict of `{model}`", delays_s, 0.5 if model == "catch" else None)
        if model == "catch":
            yield _dropped(operator, "with `catch`")
    operator.user.window.close()
    yield Result("`catch` faster than `catch-fused`", medians_s["catch-fused"] / medians_s["catch"], "×", at_least=4)
