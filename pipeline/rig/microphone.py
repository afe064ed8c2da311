"""Microphones are read through sounddevice. Their times come from counting samples, since PortAudio's can be zero."""

import multiprocessing
import re
import time
from collections.abc import Generator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any

from pipeline.errors import SidelineError
from pipeline.media.speaker import portaudio
from pipeline.rig.feed import Reading
from pipeline.rig.setup import DEFAULT_DEVICE, MicrophoneSetup
from pipeline.texts import folded

_BLOCK_S = 0.01
_LATENCY_S = 0.1
_POLL_S = 0.003
_PATIENCE_S = 3


def _name(device: Any) -> str:
    """Return the name without ALSA's card number, which changes with the order of plugging in."""
    return re.sub(r" \(hw:\d+,", " (", device["name"])


def _inputs() -> list[Any]:
    sounddevice = portaudio()
    devices = sounddevice.query_devices()
    return [d for d in devices if d["max_input_channels"] and d["hostapi"] == sounddevice.default.hostapi]


def _names() -> list[str]:
    return list(dict.fromkeys([DEFAULT_DEVICE, *map(_name, _inputs())]))


def microphone_names() -> list[str]:
    """Ask a new process: PortAudio lists devices only as it starts, and a restart would close this one's streams."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(_names).result()
        except BrokenExecutor:  # PortAudio aborts on some ALSA configurations
            raise SidelineError("PortAudio crashed while listing the microphones") from None


class Microphone:
    """A microphone is found by its name each time that it is opened."""

    def __init__(self, setup: MicrophoneSetup) -> None:
        self._rate, self._source = setup.rate, setup.source

    def _find(self) -> int:
        """The system's default is resolved once: after a replug it could be another microphone."""
        sounddevice = portaudio()
        with suppress(sounddevice.PortAudioError):  # its last start may have failed
            sounddevice._terminate()  # PortAudio lists devices only as it starts, and has no public restart
        sounddevice._initialize()
        if folded(self._source) == DEFAULT_DEVICE:
            self._source = _name(sounddevice.query_devices(kind="input"))
        found = [device["index"] for device in _inputs() if folded(_name(device)) == folded(self._source)]
        if len(found) != 1:
            state = "is the name of several; unplug the others" if found else "is not plugged in"
            raise SidelineError(f"The microphone “{self._source}” {state}")
        return found[0]

    def _await(self, stream: Any, samples: int) -> None:
        """On macOS, reading from an unplugged microphone never returns."""
        deadline_s = time.monotonic() + _PATIENCE_S
        while stream.read_available < samples:
            if time.monotonic() > deadline_s:
                raise SidelineError(f"The microphone “{self._source}” has stopped sending")
            time.sleep(_POLL_S)

    def read(self) -> Generator[Reading]:
        sounddevice, block, count = portaudio(), round(self._rate * _BLOCK_S), 0
        try:
            with sounddevice.InputStream(self._rate, device=self._find(), channels=1, latency=_LATENCY_S) as stream:
                while True:
                    self._await(stream, block)
                    samples, overflowed = stream.read(block)
                    count += block
                    yield Reading(samples[:, 0], count / self._rate, block / self._rate, overflowed)
        except sounddevice.PortAudioError as error:
            raise SidelineError(f"The microphone “{self._source}” does not work ({error.args[0]})") from None
