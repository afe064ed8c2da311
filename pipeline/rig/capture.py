"""The capture process owns the devices and the encoder, and the session uses it through a handle."""

import multiprocessing
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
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
_SESSION_SILENT_S = 0.7  # the session asks for health many times in this long, and the pre-roll lasts longer
_SEE_BALL_LEAVE_S = 0.5
_CLOSE_WITHIN_S = 10
_LOUD_APART_S = 1  # loud sounds that are closer together are reported once


class Request(Enum):
    """A request is a message to the capture process that carries nothing else."""

    HEALTH = auto()
    CALIBRATE = auto()
    CLOSE = auto()


@dataclass(frozen=True)
class Standby:
    """This take begins unasked if the session falls silent, since its ball may leave meanwhile. None cancels it."""

    order: TakeOrder | None


@dataclass(frozen=True)
class SimulatorAt:
    """This message says where the simulated controller listens."""

    url: str


@dataclass(frozen=True)
class Loud:
    """A sound has passed the trigger's level."""

    time_s: float


@dataclass(frozen=True)
class Calibrated:
    """This message says how late the sound is, or why the claps did not tell."""

    late_s: float | None
    problem: str = ""


Message = Request | TakeOrder | Standby | Pass
"""A `Pass` tells the simulator which throw is coming."""


class Capture:
    """This is the session's handle on the capture process. Any thread may send."""

    def __init__(self, root: Path, setup: RigSetup) -> None:
        context = multiprocessing.get_context("spawn")
        self.preview = Preview()
        self._pipe, theirs = context.Pipe()
        self._lock = threading.Lock()
        arguments = root, setup, self.preview, theirs
        self.process = context.Process(target=_serve, args=arguments, name="capture", daemon=True)
        self.process.start()
        theirs.close()

    def send(self, message: Message) -> None:
        with self._lock, suppress(OSError):  # a dead process shows in `process`
            self._pipe.send(message)

    def messages(self, wait_s: float = 0) -> Iterator[object]:
        with suppress(EOFError, OSError):
            while self._pipe.poll(wait_s):
                yield self._pipe.recv()

    def close(self) -> list[object]:
        """End and keep a take that is under way, and return the last messages."""
        self.send(Request.CLOSE)
        last = list(self.messages(wait_s=_CLOSE_WITHIN_S))
        self.process.kill()
        self.process.join()
        return last


def _serve(root: Path, setup: RigSetup, preview: Preview, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    server = _Server(root, setup, preview, pipe)
    with suppress(EOFError, OSError):  # the parent is gone, and the take is left for the next start to file
        while True:
            if not pipe.poll(_SESSION_SILENT_S):
                server.begin_standby()
            elif (message := pipe.recv()) is Request.CLOSE:
                break
            else:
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
        self._standby: TakeOrder | None = None
        self._begun: set[str] = set()
        for feed in self._feeds:
            feed.listen(self._monitor)
        if setup.trigger.kind == "sound":
            self._feeds[-1].listen(self._listen_for_level)

    def _send(self, message: object) -> None:
        with self._lock, suppress(OSError):
            self._pipe.send(message)

    def handle(self, message: Message) -> None:
        match message:
            case Request.HEALTH:
                camera, *microphones = self._feeds
                self._send(self._monitor.health(camera.problem, "".join(each.problem for each in microphones)))
            case Request.CALIBRATE:
                listener = ClapListener(self._setup.microphone.rate)
                for feed in self._feeds:
                    feed.listen(listener)
                timer = threading.Timer(LISTEN_S, self._end_calibration, [listener])
                timer.daemon = True
                timer.start()
            case TakeOrder():
                self._begin(message)
            case Standby(order):
                self._standby = order
            case Pass() if self._simulator:
                self._simulator.expect(message)

    def begin_standby(self) -> None:
        if self._standby:
            self._begin(self._standby)

    def _begin(self, order: TakeOrder) -> None:
        """A take that was begun on standby is not begun again when its order comes."""
        attempt_id = order.pending.attempt_id
        if self._standby and self._standby.pending.attempt_id == attempt_id:
            self._standby = None
        if attempt_id not in self._begun:
            self._begun.add(attempt_id)
            writer = TakeWriter(self._root, self._setup, order, self._feeds, self._send)
            self._writers = [*filter(TakeWriter.is_alive, self._writers), writer]
            writer.start()

    def _listen_for_level(self, item: Stamped) -> None:
        over = np.flatnonzero(np.abs(item.data) >= 10 ** (self._setup.trigger.level_db / 20))
        if len(over) and item.time_s - self._loud_s > _LOUD_APART_S:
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
        end_s = time.monotonic()
        if self._standby:  # the session was killed with a ball due
            end_s += _SEE_BALL_LEAVE_S
            self.begin_standby()
        for writer in self._writers:
            writer.end_by(end_s)
        for writer in self._writers:
            writer.join()
        for feed in self._feeds:
            feed.close()
        self._pipe.close()
