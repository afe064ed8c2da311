"""The speaker plays a recording's sound in step with its pictures."""

import time
from collections.abc import Callable, Iterator
from types import ModuleType

from pipeline.errors import SidelineError
from pipeline.latest import LatestWorker
from pipeline.media.index import Source
from pipeline.media.sound import sound_blocks

RATE = 48_000
_WRITE_SAMPLES = 1024
_LATENCY_S = 0.05


def portaudio() -> ModuleType:
    """Return sounddevice, whose import fails on a system without PortAudio."""
    try:
        import sounddevice
    except OSError:
        raise SidelineError("No sound: the PortAudio library is not installed") from None
    except Exception as error:  # the import starts PortAudio, and takes its error's class with it if that fails
        raise SidelineError(f"No sound: PortAudio does not start ({error})") from None
    return sounddevice


class Speaker:
    """A speaker plays one sound at a time, on a thread of its own."""

    def __init__(self, on_error: Callable[[str], None]) -> None:
        self._worker = LatestWorker("speaker", on_error)

    def play(self, source: Source, start_s: float, speed: float) -> None:
        """Play from `start_s`, counted from now. Slow motion lowers the pitch, as on tape."""
        self._worker.submit(_play(source, start_s, speed, time.monotonic()))

    def stop(self) -> None:
        self._worker.cancel()

    def close(self) -> None:
        self._worker.close()


def _play(source: Source, start_s: float, speed: float, started: float) -> Iterator[None]:
    sounddevice = portaudio()
    try:
        with sounddevice.OutputStream(RATE, channels=1, dtype="float32", latency=_LATENCY_S) as stream:
            # The pictures did not wait for the device to open, so the sound joins them where they are.
            late_s = time.monotonic() - started + stream.latency
            try:
                for block in sound_blocks(source, start_s + late_s * speed, round(RATE / speed)):
                    for at in range(0, len(block), _WRITE_SAMPLES):
                        stream.write(block[at : at + _WRITE_SAMPLES])
                        yield
            except GeneratorExit:
                stream.abort()
    except sounddevice.PortAudioError:
        raise SidelineError("No sound: there is no output device that works") from None
