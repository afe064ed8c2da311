"""The window's part of the scale benchmark: `python -m benchmarks.scale_window PROJECT [--cpu]` prints JSON."""

import json
import sys
import time
from pathlib import Path

STARTED = time.perf_counter()


class Walk:
    """A step lasts from its keys until the window has painted what they led to."""

    def __init__(self, root, cpu):
        from PySide6.QtWidgets import QApplication

        from app.start import open_window
        from benchmarks.measure import processor_s
        from tests.support.user import User

        self.application, self.costs = QApplication([]), {}
        self.clock = processor_s if cpu else time.perf_counter
        self.pause_clock = time.process_time if cpu else time.perf_counter
        self.started = 0.0 if cpu else STARTED
        self.user = User(open_window(root))

    def step(self, name, action, done=lambda: True, since=None):
        from benchmarks.measure import peak_memory_mb, window_pauses_ms
        from tests.support.user import wait_until

        since = self.clock() if since is None else since
        with window_pauses_ms(self.pause_clock) as pauses_ms:
            action()
            wait_until(done, 300)
            self.application.processEvents()
        self.costs[name] = self.clock() - since, peak_memory_mb(), max(pauses_ms)
        assert not self.user.messages, self.user.messages

    def press(self, name, key, done=lambda: True):
        self.step(name, lambda: self.user.press(key), done)

    def job(self, name, action):
        self.step(name, action, lambda: not self.user.window.jobs.active)


def label(walk):
    user = walk.user
    walk.step(
        "start, to the first frame", user.focus, lambda: user.workspace.player.painted_frame is not None, walk.started
    )
    walk.press("label a drop", "D")
    walk.press("undo", "Ctrl+Z")
    walk.press("next attempt", "PgDown", lambda: user.workspace.player.painted_frame is not None)
    walk.step("search the attempts", lambda: user.workspace.list.search.setText("athlete 7"))
    user.workspace.list.search.clear()


def replay(walk):
    user = walk.user
    walk.press("open Replay", "Ctrl+3", lambda: user.workspace.stage.passage)
    walk.step("another match", lambda: user.workspace.list.match.setCurrentIndex(5))
    walk.press("explain a possession", "Y", lambda: user.workspace.stage.explanation)
    walk.job("possessions like this one", lambda: user.press("Ctrl+L"))


def train(walk):
    user = walk.user

    def counted():
        return not user.workspace.data.counting

    walk.press("open Train", "Ctrl+4", counted)
    walk.step("choose `zone` in Train", lambda: user.workspace.model.setCurrentText("zone"), counted)
    walk.job("predict with both models", lambda: user.press("Ctrl+P"))


def review(walk):
    user = walk.user
    walk.press("open Review", "Ctrl+5")
    models = user.workspace.models
    for run in ("zone-1", "catch-1"):
        models.runs.choose(run)
        walk.step(f"breakdown of `{run}`", lambda: models.tabs.setCurrentIndex(2))
        models.tabs.setCurrentIndex(0)
    walk.step("athletes' report", lambda: user.workspace.tabs.setCurrentIndex(1))


def record(walk):
    from tests.support.user import wait_until

    user = walk.user
    user.press("Ctrl+1")
    user.window.commands["simulated_rig"].trigger()
    session, throws = user.workspace.link.session, user.workspace.throws
    wait_until(lambda: not (session.problem or user.window.view.shell.document.verdict_worker.busy))
    user.will_answer("Arm")
    user.press("F2")
    wait_until(lambda: session.armed and not session.machine.busy)
    resident = user.window.view.shell.document.verdict_worker
    filed = user.project.attempts.by_id
    walk.press(
        "a throw, until it is filed and judged", "F5", lambda: throws.rows.current in filed and not resident.busy
    )
    assert throws.log.watched.prediction
    assert not session.alarm, session.alarm


if __name__ == "__main__":
    walk = Walk(Path(sys.argv[1]), cpu="--cpu" in sys.argv)
    try:
        for part in (label, replay, train, review, record):
            part(walk)
    finally:
        walk.user.window.jobs.cancel_all()
        walk.user.window.close()
    print(json.dumps(walk.costs))
