import sys
import time
from contextlib import closing, nullcontext
from functools import partial
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from cv2_enumerate_cameras import CameraInfo

from pipeline.errors import SidelineError
from pipeline.media.speaker import portaudio
from pipeline.rig.camera import _BACKEND, read_camera
from pipeline.rig.feed import Feed, Reading
from pipeline.rig.microphone import Microphone, microphone_names
from pipeline.rig.monitor import Monitor, Preview
from pipeline.rig.setup import CameraSetup, MicrophoneSetup
from tests.support.rigs import network_camera, until
from tests.support.videos import SOUND_RATE, clicks, number_in, onsets_s


def test_a_stream_gives_each_picture_at_its_real_time_and_its_real_mode():
    seen, monitor = [], Monitor(preview := Preview())
    with (
        network_camera(rate=10) as camera,
        closing(Feed("camera", partial(read_camera, CameraSetup(camera.url)), 1)) as feed,
    ):
        feed.listen(monitor)
        feed.listen(seen.append)
        until(lambda: len(seen) > 24)
    numbers = [number_in(item.data[..., ::-1]) for item in seen]
    assert set(np.diff(numbers)) == {1}
    assert np.median(np.diff([item.time_s for item in seen[-15:]])) == pytest.approx(0.1, abs=0.02)
    health = monitor.health("", "")
    assert (health.size, health.rate) == ((160, 96), pytest.approx(10, abs=2))
    assert number_in(preview.picture()) in numbers[-2:]


def test_a_frozen_camera_raises_an_alarm_that_lasts_until_it_moves_again():
    with network_camera() as camera, closing(Feed("camera", partial(read_camera, CameraSetup(camera.url)), 1)) as feed:
        until(lambda: not feed.problem)
        camera.state = "frozen"
        time.sleep(1)
        assert feed.problem
        for _ in range(30):  # long enough to reopen it
            time.sleep(0.05)
            assert feed.problem
        camera.state = "live"
        until(lambda: not feed.problem)


def test_a_camera_is_found_by_name_wherever_it_is_plugged_in(monkeypatch):
    names, opened = ["Laptop", "Field"], []
    listed = lambda backend: [CameraInfo(n, name, "", 1, 2, backend) for n, name in enumerate(names)]  # noqa: E731
    monkeypatch.setattr("cv2_enumerate_cameras.cameras_generator", listed)
    busy = SimpleNamespace(set=lambda *_: True, isOpened=lambda: False)
    monkeypatch.setattr(cv2, "VideoCapture", lambda index, _: opened.append(index) or busy)
    for plugged, cause in [
        (["Laptop", "Field"], "cannot be opened"),
        (["Field", "Laptop"], "cannot be opened"),
        (["Laptop"], "not plugged in"),
        (["Field", "Field"], "several"),
    ]:
        names[:] = plugged
        with pytest.raises(SidelineError, match=cause):
            next(read_camera(CameraSetup("field ")))
    assert opened == [1, 0]


def test_the_installed_opencv_has_this_systems_camera_back_end():
    assert cv2.videoio_registry.hasBackend(_BACKEND)


class DirectShowCamera:
    """Monochrome and without times. It sends two pictures, and then times out with its buffer unfilled."""

    def __init__(self):
        self.mode, self._sent = {}, 0
        self.isOpened = self.grab = self.release = lambda: True

    def set(self, setting, value):
        self.mode.pop(cv2.CAP_PROP_FOURCC, None)
        self.mode[setting] = value

    def get(self, _):
        return -1

    def retrieve(self):
        self._sent += 1
        return self._sent <= 2, np.full((4, 6), self._sent, np.uint8)


def test_a_directshow_camera_keeps_its_format_and_gives_only_real_pictures(monkeypatch):
    camera = DirectShowCamera()
    monkeypatch.setattr("pipeline.rig.camera._BACKEND", cv2.CAP_DSHOW)
    monkeypatch.setattr("pipeline.rig.camera._cameras", lambda: [SimpleNamespace(name="Field", index=0)])
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: camera)
    readings = read_camera(CameraSetup("Field"))
    assert [each.data.shape for each in islice(readings, 2)] == [(4, 6, 3)] * 2
    assert sorted(camera.mode.values()) == [60, 512, 640, cv2.VideoWriter.fourcc(*"MJPG")]
    with pytest.raises(SidelineError, match="stopped sending"):
        next(readings)


def test_the_microphone_hears_clicks_as_far_apart_as_they_were_played(loopback):
    import sounddevice

    assert microphone_names()[0] == "default"
    with closing(Microphone(MicrophoneSetup()).read()) as readings:
        next(readings)
        sounddevice.play(clicks([1, 1.4], 3), SOUND_RATE, latency=0.3)
        heard, onsets = [], []
        while len(onsets) < 2 and len(heard) < 1000:
            heard += islice(readings, 20)
            onsets = onsets_s(np.concatenate([each.data for each in heard]), SOUND_RATE)
    sounddevice.stop()
    assert np.diff(onsets) == pytest.approx([0.4], abs=0.002)
    assert np.diff([each.device_s for each in heard]) == pytest.approx(0.01)


@pytest.mark.parametrize("source", ["Default", "shotgun: USB Audio (0)"])
def test_after_a_replug_another_microphone_is_never_used(loopback, monkeypatch, source):
    import sounddevice

    names, opened = [], []

    def query_devices(kind=None):
        devices = [{"name": name, "index": n, "max_input_channels": 1, "hostapi": 0} for n, name in enumerate(names)]
        return devices[0] if kind else devices

    def open_stream(_, device, **__):
        opened.append(device)
        raise sounddevice.PortAudioError("busy")

    monkeypatch.setattr(sounddevice, "query_devices", query_devices)
    monkeypatch.setattr(sounddevice, "InputStream", open_stream)
    microphone = Microphone(MicrophoneSetup(source))
    for plugged, cause in [
        (["Shotgun: USB Audio (hw:1,0)", "Laptop (hw:0,0)"], "busy"),
        (["Laptop (hw:0,0)"], "not plugged in"),
        (["Laptop (hw:0,0)", "Shotgun: USB Audio (hw:2,0)"], "busy"),
    ]:
        names[:] = plugged
        with pytest.raises(SidelineError, match=cause):
            next(microphone.read())
    assert opened == [0, 1]


def test_a_microphone_that_falls_silent_without_an_error_is_given_up(loopback, monkeypatch):
    monkeypatch.setattr("pipeline.rig.microphone._PATIENCE_S", 0.05)
    monkeypatch.setattr("sounddevice.InputStream", lambda *_, **__: nullcontext(SimpleNamespace(read_available=0)))
    with pytest.raises(SidelineError, match="stopped sending"):
        next(Microphone(MicrophoneSetup()).read())


def test_the_microphone_opens_after_portaudio_has_failed_to_start(loopback):
    portaudio()._terminate()
    with closing(Microphone(MicrophoneSetup()).read()) as readings:
        assert len(next(readings).data) == 480


def test_a_microphone_that_is_plugged_in_later_is_offered(loopback, monkeypatch, tmp_path):
    (devices := tmp_path / "asound.conf").write_text("pcm.default { type pulse }\npcm.shotgun { type pulse }\n")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(devices))
    assert "shotgun" in microphone_names()


def test_a_portaudio_that_does_not_start_is_a_plain_error(monkeypatch, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise Exception('no sound server')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    with pytest.raises(SidelineError, match="no sound server"):
        portaudio()


def _stamped(monkeypatch, arrivals, listener):
    """Passes (arrival time, reading) pairs through a feed, in simulated time."""
    now, state = [0.0], SimpleNamespace(listening=False, done=False)
    monkeypatch.setattr("pipeline.rig.feed.time", SimpleNamespace(monotonic=lambda: now[0]))

    def device():
        until(lambda: state.listening)
        for arrived_s, reading in arrivals:
            now[0] = max(now[0], arrived_s)
            yield reading
        state.done = True

    with closing(Feed("device", device, keep_s=0)) as feed:
        feed.listen(listener)
        state.listening = True
        until(lambda: state.done, timeout_s=120)


def _delays_s(count):
    """Scheduling jitter, with a stall now and then."""
    rng = np.random.default_rng(count)
    return (0.002 + rng.exponential(0.008, count) + 0.3 * (rng.random(count) < 0.0005)).tolist()


@pytest.mark.parametrize("error", [200e-6, -200e-6])
def test_flash_and_click_stay_within_a_frame_for_30_minutes_with_a_microphone_200_ppm_off(monkeypatch, error):
    block_s, true_s = 0.05, np.arange(10, 1801, 10)
    block, rate = round(block_s * SOUND_RATE), SOUND_RATE * (1 + error)
    click_at = dict(divmod(round(time_s * rate), block) for time_s in true_s)
    flashes_s, clicks_s, quiet, one = [], [], np.zeros(block), np.eye(block, dtype=np.int8)
    sound = (
        (
            (n + 1) * block / rate + delay_s,
            Reading(one[click_at[n]] if n in click_at else quiet, (n + 1) * block_s, block_s),
        )
        for n, delay_s in enumerate(_delays_s(36_100))
    )
    _stamped(monkeypatch, sound, lambda s: s.data is quiet or clicks_s.append(s.time_s + s.data.argmax() / SOUND_RATE))
    pictures = [np.full((1, 1, 3), level) for level in (0, 1, 255)]
    video = (
        (n / 60 + delay_s, Reading(pictures[n % 2 if n % 600 else 2], 500 + n / 60))
        for n, delay_s in enumerate(_delays_s(108_100))
    )
    _stamped(monkeypatch, video, lambda s: s.data is pictures[2] and flashes_s.append(s.time_s))
    assert np.abs(np.subtract(clicks_s, flashes_s)).max() < 0.5 / 60


def test_sound_that_a_device_loses_without_saying_so_shifts_only_a_few_seconds(monkeypatch):
    arrivals_s, placed_s = [n / 100 + 0.4 * (n > 500) for n in range(1, 1000)], []
    blocks = ((at_s, Reading(np.zeros(480), (n + 1) / 100)) for n, at_s in enumerate(arrivals_s))
    _stamped(monkeypatch, blocks, lambda item: placed_s.append(item.time_s))
    assert placed_s[850:] == pytest.approx(arrivals_s[850:])


def test_dropped_frames_are_counted_live(monkeypatch):
    monitor = Monitor(Preview())
    kept = [n for n in range(300) if n not in (70, 130, 131, 132)]
    _stamped(monkeypatch, ((n / 60, Reading(np.full((8, 8, 3), n % 256, np.uint8), n / 60)) for n in kept), monitor)
    assert monitor.health("", "").dropped == 4
