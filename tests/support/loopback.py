"""A private PulseAudio server whose speaker feeds its microphone, so that real PortAudio streams can be heard."""

import subprocess
import time
from contextlib import contextmanager

import numpy as np

RATE = 48_000


class Loopback:
    def __init__(self, folder):
        self._folder = folder
        self.address = f"unix:{folder / 'socket'}"
        (folder / "asound.conf").write_text("pcm.default { type pulse }\nctl.default { type pulse }\n")
        self.environment = {"PULSE_SERVER": self.address, "ALSA_CONFIG_PATH": str(folder / "asound.conf")}

    @contextmanager
    def serving(self):
        command = [
            *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"),
            f"--load=module-null-sink sink_name=loop rate={RATE} channels=1 norewinds=1",
            f"--load=module-native-protocol-unix auth-anonymous=1 socket={self._folder / 'socket'}",
        ]
        private = {"HOME": str(self._folder), "XDG_RUNTIME_DIR": str(self._folder), "PATH": "/usr/bin:/bin"}
        with _running(command, env=private, stderr=subprocess.DEVNULL) as server:
            while subprocess.run(["pactl", "-s", self.address, "info"], capture_output=True).returncode:
                assert server.poll() is None, "pulseaudio did not start"
                time.sleep(0.05)
            yield self

    @contextmanager
    def listening(self):
        """Yields a function that returns (samples,) at RATE: all that the speaker has played since."""
        path = self._folder / "heard.raw"
        command = ["parec", "-s", self.address, "-d", "loop.monitor", "--format=float32le", "--latency-msec=20"]
        with path.open("wb") as file, _running([*command, f"--rate={RATE}", "--channels=1"], stdout=file) as parec:
            while not path.stat().st_size:
                assert parec.poll() is None, "parec did not start"
                time.sleep(0.02)
            yield lambda: np.fromfile(path, np.float32)


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()
