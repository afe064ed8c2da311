import shutil
import time
from contextlib import closing
from functools import partial

import pytest

from pipeline.errors import SidelineError
from pipeline.rig.camera import read_camera
from pipeline.rig.feed import SILENT_S, Feed
from pipeline.rig.monitor import Monitor, Preview
from pipeline.rig.setup import CameraSetup
from tests.support.rigs import network_camera, rtsp_camera, until


@pytest.mark.skipif(not shutil.which("mediamtx"), reason="needs mediamtx")
def test_over_rtsp_the_rate_is_true_a_still_scene_is_no_fault_and_a_stopped_camera_is(tmp_path):
    seen, monitor = [], Monitor(Preview())
    with (
        rtsp_camera(tmp_path, rate=25) as camera,
        closing(Feed("camera", partial(read_camera, CameraSetup(camera.url)), 1)) as feed,
    ):
        feed.listen(monitor)
        feed.listen(seen.append)
        assert until(lambda: monitor.health("", "").rate) == pytest.approx(25, rel=0.15)
        camera.state = "still"
        until(lambda: sum(item.is_repeat for item in seen) > 2 * 25 * SILENT_S)
        assert monitor.health("", "").dropped == 0
        camera.state = "frozen"
        until(lambda: feed.problem == "The camera has stopped sending", timeout_s=2.5)
        camera.state = "live"
        until(lambda: not feed.problem)
        camera.server.kill()
        time.sleep(SILENT_S)
        until(lambda: feed.problem, timeout_s=2)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("http://coach:secret@", "The camera “127.0.0.1” cannot be opened"),
        ("http://coach:se[cret@", "The camera's stream cannot be opened"),
        ("unknown://secret:1/2@", "The camera's stream cannot be opened"),
        ("coach:secret@", "The camera is not plugged in, or its address lacks a start such as rtsp://"),
    ],
)
def test_a_streams_password_stays_out_of_messages_and_the_log(start, message, caplog, capfd):
    with network_camera() as camera:
        camera.state = "unplugged"
        with pytest.raises(SidelineError) as raised:
            next(read_camera(CameraSetup(camera.url.replace("http://", start))))
    assert (str(raised.value), raised.value.__context__) == (message, None)
    assert "cret" not in caplog.text + capfd.readouterr().err
