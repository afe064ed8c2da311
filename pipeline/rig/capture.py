"""The capture process, which owns the devices and the encoder, and the handle through which it is used."""

import multiprocessing
import signal
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from pipeline.catch.passes import Pass
from pipeline.errors import SidelineError
from pipeline.rig.calibration import LISTEN_S, ClapListener
from pipeline.rig.feed import Device, Feed, Stamped
from pipeline.rig.monitor import Monitor, Preview
from pipeline.rig.setup import RigSetup
from pipeline.rig.take_writer import TakeOrder, TakeWriter

_SPARE_S = 1.5  # of pre-roll, for a trigger that is slow to arrive


@dataclass(frozen=True)
class SimulatorAt:
    url: str


@dataclass(frozen=True)
class Loud:
    time_s: float


@dataclass(frozen=True)
class Calibrated:
    late_s: float | None
    problem: str = ""


class Capture:
    """Send it "health", "calibrate", a `TakeOrder` or the coming `Pass`. Any thread may send."""

    def __init__(self, root: Path, setup: RigSetup) -> None:
        context = multiprocessing.get_context("spawn")
        self.preview = Preview()
        self._pipe, theirs = context.Pipe()
        self._lock = threading.Lock()
        arguments = root, setup, self.preview, theirs
        self.process = context.Process(target=_serve, args=arguments, name="capture", daemon=True)
        self.process.start()
        theirs.close()

    def send(self, message: object) -> None:
        with self._lock, suppress(OSError):  # a dead process shows in `process`
            self._pipe.send(message)

    def messages(self, wait_s: float = 0) -> Iterator[object]:
        with suppress(EOFError, OSError):
            while self._pipe.poll(wait_s):
                yield self._pipe.recv()

    def close(self) -> list[object]:
        """A take under way is ended and kept. Returns the last messages."""
        self.send("close")
        last = list(self.messages(wait_s=10))
        self.process.kill()
        self.process.join()
        return last


def _serve(root: Path, setup: RigSetup, preview: Preview, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    server = _Server(root, setup, preview, pipe)
    with suppress(EOFError, OSError):  # the parent is gone, and the take is left for the next start to file
        while (message := pipe.recv()) != "close":
            server.handle(message)
    server.close()


class _Server:
    def __init__(self, root: Path, setup: RigSetup, preview: Preview, pipe: Connection) -> None:
        from pipeline.rig.camera import read_camera
        from pipeline.rig.microphone import Microphone
        from pipeline.rig.simulator.rig import SimulatedRig

        self._root, self._setup, self._pipe, self._lock = root, setup, pipe, threading.Lock()
        self._simulator = SimulatedRig(setup) if setup.simulated else None
        camera: Device = partial(read_camera, setup.camera)
        microphone: Device = Microphone(setup.microphone).read
        if self._simulator:
            camera, microphone = self._simulator.read_camera, self._simulator.read_microphone
            self._send(SimulatorAt(self._simulator.url))
        keep_s = setup.timing.before_s + _SPARE_S
        self._feeds = [Feed("camera", camera, keep_s)]
        if setup.microphone.source:
            self._feeds.append(Feed("microphone", microphone, keep_s, setup.microphone.late_s))
        self._monitor, self._loud_s = Monitor(preview), 0.0
        self._writers: list[TakeWriter] = []
        for feed in self._feeds:
            feed.listen(self._monitor)
        if setup.trigger.kind == "sound":
            self._feeds[-1].listen(self._listen_for_level)

    def _send(self, message: object) -> None:
        with self._lock, suppress(OSError):
            self._pipe.send(message)

    def handle(self, message: object) -> None:
        match message:
            case "health":
                self._send(self._monitor.health(self._feeds[0].problem, "".join(f.problem for f in self._feeds[1:])))
            case "calibrate":
                listener = ClapListener(self._setup.microphone.rate)
                for feed in self._feeds:
                    feed.listen(listener)
                timer = threading.Timer(LISTEN_S, self._end_calibration, [listener])
                timer.daemon = True
                timer.start()
            case TakeOrder():
                writer = TakeWriter(self._root, self._setup, message, self._feeds, self._send)
                self._writers = [*filter(TakeWriter.is_alive, self._writers), writer]
                writer.start()
            case Pass() if self._simulator:
                self._simulator.expect(message)

    def _listen_for_level(self, item: Stamped) -> None:
        over = np.flatnonzero(np.abs(item.data) >= 10 ** (self._setup.trigger.level_db / 20))
        if len(over) and item.time_s - self._loud_s > 1:
            self._loud_s = item.time_s + int(over[0]) / self._setup.microphone.rate
            self._send(Loud(self._loud_s))

    def _end_calibration(self, listener: ClapListener) -> None:
        for feed in self._feeds:
            feed.forget(listener)
        try:
            self._send(Calibrated(round(self._setup.microphone.late_s + listener.late_s(), 3)))
        except SidelineError as error:
            self._send(Calibrated(None, str(error)))

    def close(self) -> None:
        for writer in self._writers:
            writer.end_now()
            writer.join()
        for feed in self._feeds:
            feed.close()
        self._pipe.close()
