"""Work that the kill test interrupts. Each kind says on a pipe what it has confirmed to its user so far.

Run as a script, it forks once for each line that it is given, so that no victim waits for imports.
"""

import os
import signal
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from queue import SimpleQueue

from models.training import train
from pipeline.catch.attempts import Change
from pipeline.importing.videos import import_clips
from pipeline.progress import Progress
from pipeline.rig.feed import Feed
from pipeline.rig.setup import CameraSetup, RigSetup
from pipeline.rig.simulator.rig import SimulatedRig
from pipeline.rig.take_writer import TakeOrder, TakeWriter
from pipeline.rig.takes import PendingTake
from pipeline.store.project import Project
from pipeline.team.receiving import receive


class _Filing(Progress):
    def __init__(self, project, confirm):
        self._project, self._confirm = project, confirm

    def deliver(self, clip):
        clip.store(self._project)
        self._confirm("recording", clip.recording.id)


def labelling(project, _, confirm):
    for number in count():
        before = list(project.attempts.by_id.values())[number % len(project.attempts.by_id)]
        project.attempts.apply([Change(before, replace(before, note=f"{number:08}"))], "Note", "victim")
        confirm("note", f"{before.id}={number:08}")
        if number % 50 == 0:
            project.back_up()


def importing(project, source, confirm):
    import_clips(project.root, [source], False, None, _Filing(project, confirm))


def merging(project, source, confirm):
    merge = receive(project.root, source, _Filing(project, confirm))
    merge.store(project, "victim")
    for change in merge.changes:
        confirm("attempt", change.attempt.id)


def recording(project, _, confirm):
    setup = RigSetup(CameraSetup(width=160, height=128, rate=30), simulated=True)
    rig, finished = SimulatedRig(setup), SimpleQueue()
    feeds = [Feed("camera", rig.read_camera, 1), Feed("microphone", rig.read_microphone, 1)]
    while True:
        now_s = time.monotonic()
        order = TakeOrder(PendingTake(simulated=True), now_s, now_s, now_s + 0.2)
        TakeWriter(project.root, setup, order, feeds, finished.put).start()
        take = finished.get()
        confirm("attempt", take.attempt.id)  # it is finished, though not yet filed
        time.sleep(0.03)
        take.store(project)


def training(project, _, confirm):
    while True:
        trained = train(project.root, "zone-ball", {"rounds": 2}, Progress())
        trained.store(project)
        confirm("run", trained.run.id)


def _confirm(pipe, kind, value):
    os.write(pipe, f"{kind}:{value} ".encode())


def main():
    import scipy.optimize  # noqa: F401
    import sklearn.linear_model  # noqa: F401

    for line in sys.stdin:
        kind, root, source, delay_s = line.rstrip("\n").split("\t")
        reading, writing = os.pipe()
        if not (pid := os.fork()):
            try:
                with Project(Path(root)) as project:
                    globals()[kind](project, Path(source), partial(_confirm, writing))
            finally:
                os._exit(1 if sys.exception() else 0)
        os.close(writing)
        time.sleep(float(delay_s))
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        with open(reading) as confirmed:  # noqa: PTH123
            print(status, confirmed.read(), flush=True)


if __name__ == "__main__":
    main()
