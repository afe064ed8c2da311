"""Stand-ins for a rig's hardware, behind the real libraries: a controller on a pseudo-terminal and a network camera."""

import os
import select
import socket
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from types import SimpleNamespace

import av
import cv2

from pipeline.catch.passes import Pass
from pipeline.rig.session import TICK_S
from pipeline.rig.setup import Timing
from pipeline.rig.take_files import VideoFile
from pipeline.rig.takes import PendingTake, Take, new_take_path
from resources.firmware.controller import FEEDING, TONE_MS, WARNING, Board, Controller
from resources.firmware.wire import Parser, frame
from tests.support.videos import numbered_picture

LOB = Pass("Lob", -3.5, 10, 20, 300, 2)
"""With BRIEF, its take lasts under a second."""
BRIEF = Timing(before_s=0.2, after_s=0.5, interval_s=2)


def until(condition, step=lambda: time.sleep(0.005), timeout_s=20):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {timeout_s} s"
        step()
    return result


def written_take(root, numbers, pending=None):
    """Returns the path of an unfiled take that holds the pictures with these numbers, at 60 fps."""
    path = new_take_path(root, simulated=False)
    (pending or PendingTake()).write(path)
    with closing(VideoFile(path, (160, 96), 60)) as video:
        for number in numbers:
            video.add(cv2.cvtColor(numbered_picture(number), cv2.COLOR_RGB2BGR), number / 60)
    return path


class Driver:
    """Stands in for the operator's loop."""

    def __init__(self, session):
        self.session, self.events = session, []

    def tick(self):
        time.sleep(TICK_S)
        self.events += self.session.tick()

    @property
    def takes(self):
        return [event for event in self.events if isinstance(event, Take)]

    def until(self, condition):
        return until(condition, self.tick)

    def wait(self, seconds):
        end_s = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end_s)

    def arm(self):
        self.until(lambda: not (self.session.problem or self.session.recording or self.session.machine.busy))
        self.session.arm()
        self.until(lambda: not self.session.machine.busy)


class WatchedBoard(Board):
    def __init__(self, now_ms=lambda: time.monotonic() * 1000):
        self._now_ms, self._tone_from_ms = now_ms, None
        self.is_ready = self.has_ball = True
        self.stop_pressed = self.feeding = self.driven = False
        self.on_feed = lambda: None
        self.aims = []
        self.feeds = []
        """For each, how long the tone had sounded, in ms."""

    @property
    def sounding(self):
        return self._tone_from_ms is not None

    def aim(self, *values):
        self.aims.append(values)
        self.driven = True

    def idle(self):
        self.driven = False

    def tone(self, on):
        self._tone_from_ms = self._now_ms() if on else None

    def feed(self, on):
        if on:
            self.feeds.append(self._now_ms() - self._tone_from_ms if self.sounding else 0)
            self.on_feed()
        self.feeding = on

    def ready(self):
        return self.is_ready

    def ball_left(self):
        return self.has_ball

    def emergency(self):
        return self.stop_pressed


class OldController(Controller):
    """It behaves as version 1 of the firmware does: it feeds when the tone ends, and counts nothing once disarmed."""

    def step(self, now_ms, received):
        statuses = Parser().feed(super().step(now_ms, received))
        return b"".join(frame(word, 1, *numbers[1:]) for word, numbers in statuses)

    def _advance(self):
        if self.state == WARNING and self._now - self._entered >= TONE_MS:
            self._ball_due, self._fed = True, self._now
            self._enter(FEEDING)
        else:
            super()._advance()

    def _disarm(self, fault):
        self._ball_due = False
        super()._disarm(fault)


class Bench:
    """The firmware's controller at `port`, a link that survives a replug as a USB identity does."""

    def __init__(self, port):
        self.port, self.board = port, WatchedBoard()
        self.mend()
        self.reboot()
        self.plug()

    def reboot(self, firmware=Controller):
        self.controller = firmware(self.board)

    def mend(self):
        self.inbound = self.outbound = lambda data: data
        """What the cable does to bytes."""

    def cut(self):
        self.inbound = self.outbound = lambda _: b""

    def plug(self):
        import tty

        self._ends, self._unplugged = os.openpty(), threading.Event()
        tty.setraw(self._ends[1])
        self.port.symlink_to(os.ttyname(self._ends[1]))
        self._thread = threading.Thread(target=self._run, args=self._ends[:1], daemon=True)
        self._thread.start()

    def _run(self, line):
        while not self._unplugged.is_set():
            received = self.inbound(os.read(line, 4096)) if select.select([line], [], [], 0.005)[0] else b""
            if answer := self.controller.step(round(time.monotonic() * 1000), received):
                os.write(line, self.outbound(answer))

    def close(self):
        if not self._unplugged.is_set():
            self._unplugged.set()
            self._thread.join()
            self.port.unlink()
            for end in self._ends:
                os.close(end)


class _Pictures(BaseHTTPRequestHandler):
    def do_GET(self):
        camera, started_s, shown = self.server, time.monotonic(), 0
        with suppress(OSError):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            for number in count():
                time.sleep(max(started_s + number / camera.rate - time.monotonic(), 0))
                if camera.state == "unplugged":
                    return
                shown = shown if camera.state == "frozen" else number
                jpeg = cv2.imencode(".jpg", numbered_picture(shown)[..., ::-1])[1].tobytes()
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                self.wfile.write(head.encode() + jpeg + b"\r\n")

    def log_message(self, *_):
        pass


@contextmanager
def network_camera(rate=30):
    """Numbered 160×96 pictures as Motion JPEG at `url`. Set `state` to "live", "frozen" or "unplugged"."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Pictures) as camera:
        camera.rate, camera.state, camera.url = rate, "live", f"http://127.0.0.1:{camera.server_port}/video"
        threading.Thread(target=camera.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield camera
        finally:
            camera.state = "unplugged"
            camera.shutdown()


@contextmanager
def rtsp_camera(folder, rate=25):
    """H.264 at `url`, through MediaMTX. Set `state` to "live", "still", or "frozen" to send nothing."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    others_off = "".join(f"{protocol}: no\n" for protocol in ("rtmp", "hls", "webrtc", "srt"))
    settings = f"rtspAddress: {address}\nrtspTransports: [tcp]\n{others_off}paths:\n  field:\n"
    (folder / "mediamtx.yml").write_text(settings)
    camera, closed = SimpleNamespace(url=f"rtsp://{address}/field", state="live"), threading.Event()

    def publish():
        with suppress(av.FFmpegError), av.open(camera.url, "w", "rtsp", {"rtsp_transport": "tcp"}) as output:
            stream = output.add_stream("libx264", rate, {"preset": "ultrafast", "tune": "zerolatency", "g": "10"})
            stream.cctx.height, stream.cctx.width, _ = numbered_picture(0).shape
            started_s, shown = time.monotonic(), 0
            for number in count():
                if closed.wait(max(started_s + number / rate - time.monotonic(), 0)):
                    return
                shown = number if camera.state == "live" else shown
                picture = av.VideoFrame.from_ndarray(numbered_picture(shown), "rgb24")
                picture.pts = number
                if camera.state != "frozen":
                    output.mux(stream.encode(picture))

    with subprocess.Popen(["mediamtx"], cwd=folder, stdout=subprocess.PIPE, text=True) as camera.server:
        try:
            assert any("listener opened" in line for line in camera.server.stdout)
            threading.Thread(target=publish, daemon=True).start()
            yield camera
        finally:
            closed.set()
            camera.server.kill()
