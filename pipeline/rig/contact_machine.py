"""Some machines have only a throw contact.

The controller's own logic then runs here, with the computer as its board.
"""

import queue
import time
from contextlib import suppress

import numpy as np

from pipeline.errors import SidelineError
from pipeline.media.speaker import portaudio
from pipeline.rig.gpio import open_line
from pipeline.rig.setup import MachineSetup
from resources.firmware.controller import TONE_MS, Board, Controller

TONE_HZ = 2000
_RATE = 48_000
_TONE_LEVEL = 0.8  # of full scale
_STEP_S = 0.005  # the controller is stepped at least this often
_NO_LIMITS = ((-(2**30), 2**30),) * 4  # the machine is aimed by hand


class _ContactBoard(Board):
    def __init__(self, setup: MachineSetup) -> None:
        self._pulse_s, self._sounding = setup.pulse_s, False
        # python-periphery's "out" starts electrically low even when inverted, which would close an active-low contact.
        idle = "high" if setup.active_low else "low"
        self.line = open_line(setup.gpio_chip, setup.gpio_line, idle, inverted=setup.active_low)

    def tone(self, on: bool) -> None:
        """Without a tone there is no throw: the error ends the link."""
        if on or self._sounding:
            sounddevice, self._sounding = portaudio(), on
            wave = np.sin(2 * np.pi * TONE_HZ / _RATE * np.arange(_RATE * TONE_MS // 1000), dtype=np.float32)
            try:
                if on:
                    sounddevice.play(_TONE_LEVEL * wave, _RATE)
                else:
                    sounddevice.stop()
            except sounddevice.PortAudioError:
                raise SidelineError("there is no speaker for the warning tone") from None

    def feed(self, on: bool) -> None:
        try:
            if on:
                self.line.write(True)
                time.sleep(self._pulse_s)
        finally:
            self.line.write(False)


class ContactPort:
    """A contact port looks like a serial port with a controller on its other end."""

    in_waiting = 0

    def __init__(self, setup: MachineSetup) -> None:
        self._board = _ContactBoard(setup)
        self._controller = Controller(self._board, _NO_LIMITS)
        self._sent: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def write(self, data: bytes) -> None:
        self._sent.put(data)

    def read(self, size: int) -> bytes:
        received = b""
        with suppress(queue.Empty):
            received = self._sent.get(timeout=_STEP_S)
            while True:
                received += self._sent.get_nowait()
        return self._controller.step(round(time.monotonic() * 1000), received)

    def close(self) -> None:
        try:
            self._board.feed(False)
            self._board.tone(False)
        finally:
            self._board.line.close()
