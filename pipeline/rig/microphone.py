"""Microphones, through sounddevice. Their times come from counting samples, since PortAudio's can be zero."""

import re
from collections.abc import Generator
from typing import Any

from pipeline.errors import SidelineError
from pipeline.media.speaker import portaudio
from pipeline.rig.feed import Reading
from pipeline.rig.setup import DEFAULT_DEVICE, MicrophoneSetup
from pipeline.texts import folded

_BLOCK_S = 0.01


def _name(device: Any) -> str:
    """Less ALSA's card number, which changes with the order of plugging in."""
    return re.sub(r" \(hw:\d+,", " (", device["name"])


def _inputs() -> list[Any]:
    sounddevice = portaudio()
    devices = sounddevice.query_devices()
    return [d for d in devices if d["max_input_channels"] and d["hostapi"] == sounddevice.default.hostapi]


def microphone_names() -> list[str]:
    return list(dict.fromkeys([DEFAULT_DEVICE, *map(_name, _inputs())]))


class Microphone:
    def __init__(self, setup: MicrophoneSetup) -> None:
        self._rate, self._source = setup.rate, setup.source

    def _find(self) -> int:
        """The system's default is resolved once: after a replug it could be another microphone."""
        sounddevice = portaudio()
        sounddevice._terminate()  # PortAudio lists devices only as it starts
        sounddevice._initialize()
        if folded(self._source) == DEFAULT_DEVICE:
            self._source = _name(sounddevice.query_devices(kind="input"))
        found = [device["index"] for device in _inputs() if folded(_name(device)) == folded(self._source)]
        if len(found) != 1:
            state = "is the name of several; unplug the others" if found else "is not plugged in"
            raise SidelineError(f"The microphone “{self._source}” {state}")
        return found[0]

    def read(self) -> Generator[Reading]:
        sounddevice, block, count = portaudio(), round(self._rate * _BLOCK_S), 0
        try:
            with sounddevice.InputStream(self._rate, device=self._find(), channels=1, latency=0.1) as stream:
                while True:
                    samples, overflowed = stream.read(block)
                    count += block
                    yield Reading(samples[:, 0], count / self._rate, block / self._rate, overflowed)
        except sounddevice.PortAudioError as error:
            raise SidelineError(f"The microphone “{self._source}” does not work ({error.args[0]})") from None
