"""How well recording keeps up: `python -m benchmarks.recording [--throws N]`."""

import os
import sys
import tempfile
import time
from argparse import ArgumentParser
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import psutil

from app.start import open_window
from benchmarks.measure import Result, print_table
from pipeline.catch.passes import DEFAULT_PRESETS
from pipeline.media.sound import read_sound
from pipeline.rig.setup import INTERVALS_S, SIMULATED, CameraSetup
from pipeline.rig.simulator.sound import tone
from pipeline.rig.simulator.takes import simulate_take
from pipeline.rig.take_writer import TakeOrder
from pipeline.store.project import Project
from tests.support.user import User, pause, wait_until

FRAME_MS = 1000 / SIMULATED.camera.rate
BALL_PIXELS = 5000  # more than a running athlete changes in a frame, and less than the ball at its launch
RATE = SIMULATED.microphone.rate


class Operator:
    """Runs drills on the simulated rig in the real window, and notes what each take costs."""

    def __init__(self, root):
        self.user = User(open_window(root))
        self.user.press("Ctrl+1")
        self.record = self.user.workspace
        self.record.connect_rig(SIMULATED)
        self.session = self.record.link.session
        self._ends_s, self._unseen, send = {}, None, self.session.capture.send

        def note_order(message):
            if isinstance(message, TakeOrder):
                self._ends_s[message.pending.attempt_id] = message.end_s
            send(message)

        self.session.capture.send = note_order
        self.record.link.take_filed.connect(self._filed)
        self.record.throws.player.painted.connect(self._painted)
        wait_until(lambda: self.session.health.rate and not self.session.problem)

    def _filed(self, attempt_id):
        self._unseen = attempt_id
        self.attempts.append(self.user.project.attempts.by_id[attempt_id])
        processes = map(psutil.Process, (os.getpid(), self.session.capture.process.pid))
        self.memory_mb.append(sum(process.memory_info().rss for process in processes) / 1e6)

    def _painted(self, _):
        if self._unseen:
            self.replays_ms.append((time.monotonic() - self._ends_s[self._unseen]) * 1000)
            self._unseen = None

    def drill(self, throws, meanwhile=lambda: None):
        """If the rig stops itself, that is counted and the drill goes on."""
        self.attempts, self.memory_mb, self.replays_ms, self.stops, self.loads = [], [], [], [], []
        self.record.plan.throws.setValue(throws)
        self.record.plan.interval.setValue(INTERVALS_S[0])
        dropped = self.session.health.dropped
        while self.session.drill_under_way or self.session.takes_due or not self.attempts:
            if not self.session.armed and (self.session.drill_under_way or not self.attempts):
                if self.session.alarm:
                    self.stops.append(self.session.alarm)
                assert len(self.stops) < 20, self.stops
                wait_until(lambda: not (self.session.problem or self.session.machine.busy or self.session.takes_due))
                self.user.will_answer("Arm")
                self.user.press("F2", "F6")
            meanwhile()
            self.loads.append(psutil.getloadavg()[0])
            pause(0.5)
        pause(1.2)  # the live count is a second behind
        self.dropped_live = self.session.health.dropped - dropped

    def drops(self, when):
        recordings = [self.user.project.recordings.by_id[attempt.recording] for attempt in self.attempts]
        frames, dropped = (sum(getattr(each, name) for each in recordings) for name in ("frames", "dropped_frames"))
        about = (
            f"{frames:,} kept; {self.dropped_live} dropped with the time between takes; "
            f"{sum(attempt.flagged for attempt in self.attempts)} takes cut short; "
            f"{len(self.stops)} safety stops; mean load {np.mean(self.loads):.1f}"
        )
        return Result(f"Dropped in {len(recordings)} throws{when}", dropped, "frames", at_most=0, beside=about)

    def replay(self, when):
        about = f"median {np.median(self.replays_ms):.0f} ms"
        return Result(f"End of a take to its replay{when}, worst", max(self.replays_ms), "ms", 500, beside=about)


def launch_offset_ms(source):
    """The launch's thump against the ball's first showing, which falls somewhere between two frames."""
    with av.open(str(source.video)) as container:
        # In colour, since the ball is as bright as some of the grass.
        pictures = (frame.to_ndarray(format="rgb24").astype(np.int16) for frame in container.decode(video=0))
        changes = (np.count_nonzero((np.abs(after - before) > 25).any(axis=2)) for before, after in pairwise(pictures))
        number = next(n for n, changed in enumerate(changes, start=1) if changed > BALL_PIXELS)
    sound, warning = read_sound(source, 0, 1, RATE), tone(RATE, 0.001)
    without_tone = np.convolve(sound, [1, -warning[2] / warning[1], 1], "valid")
    heard_s = np.argmax(np.abs(without_tone) > 0.15) / RATE
    return (heard_s - source.index.times_s[number - 1 : number + 1].mean()) * 1000


def measure(root, throws):
    with Project(root, create=True) as project:
        for seed in range(24):
            story = "drop" if seed % 2 else "clean"
            simulate_take(root, seed, CameraSetup("", 160, 128, 15), DEFAULT_PRESETS[0], story).labelled.store(project)
    operator = Operator(root)
    window, project = operator.user.window, operator.user.project
    try:
        operator.drill(throws)
        yield operator.drops("")
        tenth = max(throws // 10, 1)
        early_mb, late_mb = np.median(operator.memory_mb[: 2 * tenth][-tenth:]), np.median(operator.memory_mb[-tenth:])
        about = f"{early_mb:.0f} MB in the second tenth of the drill, {late_mb:.0f} MB in the last"
        yield Result("Growth of memory", 100 * (late_mb / early_mb - 1), "%", at_most=5, beside=about)
        yield operator.replay("")
        offsets_ms = [launch_offset_ms(project.recordings.source(each.recording)) for each in operator.attempts]
        about = f"mean {np.mean(offsets_ms):+.1f} ms; the method itself is good to half a frame"
        yield Result("Sound against picture, worst", np.abs(offsets_ms).max(), "ms", FRAME_MS, beside=about)

        def keep_training():
            assert not operator.user.messages, operator.user.messages
            if not window.jobs.active:
                window.view.model_jobs.train("catch-audio", {"epochs": 80})

        wait_until(lambda: keep_training() or window.view.model_jobs.epochs, 600)
        operator.drill(max(tenth, 3), keep_training)
        yield operator.drops(" during training")
        yield operator.replay(" during training")
    finally:
        window.jobs.cancel_all()
        window.close()


def main():
    from PySide6.QtWidgets import QApplication

    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=200, metavar="N", help="the targets are for 200")
    throws = parser.parse_args().throws
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = scratch
        application = QApplication(["sideline"])
        print_table(measure(Path(scratch, "project"), throws))
        application.quit()


if __name__ == "__main__":
    main()
