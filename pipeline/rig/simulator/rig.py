"""The simulated rig runs in real time: the firmware's controller behind a local serial URL, a camera and a
microphone.
"""

import select
import socket
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import suppress

import numpy as np

from pipeline.catch.passes import Pass
from pipeline.rig.feed import Reading
from pipeline.rig.setup import RigSetup
from pipeline.rig.simulator.picture import Scenery
from pipeline.rig.simulator.script import Script, write_script
from pipeline.rig.simulator.sound import Sound, mix, throw_sounds, tone
from pipeline.rig.simulator.staging import draw_staging
from resources.firmware.controller import TONE_MS, Board, Controller

_BLOCK_S = 0.01
_CAMERA_BUFFER_S = 0.25  # a reader that falls further behind loses frames, as with a real driver
_WAITING_S = -5.0


class SimulatedRig(Board):
    """The simulated rig is the controller's board, and it films and hears each ball that it feeds."""

    def __init__(self, setup: RigSetup, seed: int | None = None) -> None:
        self._setup, self._rng = setup, np.random.default_rng(seed)
        self.script: Script
        """This is the truth about the latest throw."""
        self._sounds: list[Sound] = []
        self.expect(Pass())
        self._server = socket.create_server(("127.0.0.1", 0))
        self.url = f"socket://127.0.0.1:{self._server.getsockname()[1]}"
        threading.Thread(target=self._control, name="controller", daemon=True).start()

    def expect(self, thrown: Pass) -> None:
        """The athlete takes up a place at the pass's distance."""
        camera = self._setup.camera
        script, staging = write_script(thrown, self._rng), draw_staging(self._rng)
        scenery = Scenery((camera.width, camera.height), script, staging, self._rng)
        self._released_s, self._scenery, self.script = np.inf, scenery, script
        # Made now: made at the release, they could be too late for the block of sound that it falls in.
        self._throw_sounds = throw_sounds(script, staging, self._setup.microphone.rate)

    def tone(self, on: bool) -> None:
        if on:
            self._sounds = [(time.monotonic(), tone(self._setup.microphone.rate, TONE_MS / 1000))]
        elif self._released_s == np.inf:
            self._sounds = []

    def feed(self, on: bool) -> None:
        if on:
            self._released_s = now_s = time.monotonic()
            self._sounds += [(now_s + at_s, wave) for at_s, wave in self._throw_sounds]

    def _control(self) -> None:
        controller = Controller(self)
        while True:
            with suppress(OSError), self._server.accept()[0] as line:
                line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while True:
                    readable = select.select([line], [], [], 0.005)[0]
                    received = line.recv(4096) if readable else b""
                    if readable and not received:
                        break
                    line.sendall(controller.step(round(time.monotonic() * 1000), received))

    def read_camera(self) -> Generator[Reading]:
        for frame, due_s in enumerate(_beats(1 / self._setup.camera.rate)):
            if time.monotonic() - due_s < _CAMERA_BUFFER_S:
                yield Reading(self._scenery.draw(max(due_s - self._released_s, _WAITING_S), frame), due_s)

    def read_microphone(self) -> Generator[Reading]:
        rate, rng = self._setup.microphone.rate, np.random.default_rng()
        count = round(rate * _BLOCK_S)
        for due_s in _beats(count / rate):
            yield Reading(mix(self._sounds, due_s - count / rate, count, rate, rng), due_s, count / rate)


def _beats(period_s: float) -> Iterator[float]:
    due_s = time.monotonic()
    while True:
        due_s += period_s
        time.sleep(max(due_s - time.monotonic(), 0))
        yield due_s
