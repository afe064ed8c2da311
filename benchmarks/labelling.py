"""How fast labelling is: `python -m benchmarks.labelling [--keep FOLDER] [PART...]`."""

import multiprocessing
import os
import sys
import tempfile
import time
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache, partial
from itertools import cycle
from pathlib import Path

import av
import numpy as np

from benchmarks.measure import (
    Result,
    painted_after_ms,
    peak_memory_mb,
    print_table,
    seconds_to_first_line,
    timed_ms,
    window_pauses_ms,
)
from pipeline.store.project import Project
from tests.support.projects import add_clips, add_sheet
from tests.support.user import User, pause, wait_until
from tests.support.videos import clicks, make_video

FRAMES = 600
CLIPS = 24
H264_FILLER_TYPE, H264_STOP_BIT = b"\x0c", b"\x80"
KEY_REPEAT_S = 1 / 30
BARE_WINDOW = """
import pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(flush=True)
application = pg.mkQApp()
plot = Plot()
plot.showMaximized()
application.exec()
"""
SIDELINE_WINDOW = """
import app.start, main
def open_and_tell(project, open_window=app.start.open_window):
    window = open_window(project)
    window.view.current.player.painted.connect(lambda _: print(flush=True))
    return window
app.start.open_window = open_and_tell
main.main()
"""


@lru_cache(maxsize=1)
def _scene(size, seed):
    rng = np.random.default_rng(seed)
    coarse = av.VideoFrame.from_ndarray(rng.integers(40, 200, (size[1] // 16, size[0] // 16, 3), np.uint8), "rgb24")
    return coarse.reformat(*size).to_ndarray(), rng.integers(0, 14, (7, size[1], size[0], 1), np.uint8)


def panning(number, size, seed=0):
    """A textured scene under a moving camera with grain, so that every frame costs the decoder something."""
    scene, grain = _scene(size, seed)
    return np.roll(scene, 3 * number, axis=1) + grain[number % len(grain)]


def repeat(video, path, times):
    """`video`, which is 10 s long, several times over."""
    with av.open(str(video)) as source, av.open(str(path), "w") as target:
        streams = [target.add_stream_from_template(stream) for stream in source.streams]
        for turn in range(times):
            source.seek(0)
            for packet in source.demux():
                if packet.size and 0 <= packet.pts * packet.time_base < 10:
                    shift = int(10 * turn / packet.time_base)
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = streams[packet.stream.index]
                    target.mux(packet)
    return path


def variant(video, path, number):
    """A copy of `video` that is another recording, since its last picture carries filler, which decoders skip."""
    filler = H264_FILLER_TYPE + str(number).encode() + H264_STOP_BIT
    with av.open(str(video)) as source, av.open(str(path), "w") as target:
        streams = [target.add_stream_from_template(stream) for stream in source.streams]
        packets = [packet for packet in source.demux() if packet.size]
        last_picture = [packet for packet in packets if packet.stream.type == "video"][-1]
        for packet in packets:
            copy = av.Packet(bytes(packet) + (len(filler).to_bytes(4) + filler if packet is last_picture else b""))
            copy.pts, copy.dts, copy.duration = packet.pts, packet.dts, packet.duration
            copy.time_base, copy.is_keyframe = packet.time_base, packet.is_keyframe
            copy.stream = streams[packet.stream.index]
            target.mux(copy)
    return path


class Inputs:
    """Made when first needed, and kept in `folder`."""

    def __init__(self, folder):
        self.folder = folder

    def rig_clips(self):
        """The catch paper's format: 640×512 at 60 frames a second, with x264's defaults."""
        if not (clips := self.folder / "clips").exists():
            clips.mkdir()
            for n in range(CLIPS):
                sound, draw = clicks(np.random.default_rng(n).uniform(0, 9.5, 10), 10), partial(panning, seed=n)
                make_video(clips / f"{n:02}.mp4", FRAMES, size=(640, 512), rate=60, sound=sound, draw=draw)
            frames = np.random.default_rng(0).choice(np.arange(30, FRAMES - 90), (CLIPS, 2), replace=False)
            self.sheet("clips/labels.csv", [(n, frame) for n, pair in enumerate(frames) for frame in pair])
        return clips

    def sheet(self, name, marks):
        path = self.folder / name
        rows = [f"{n:02},{frame},{outcome}" for (n, frame), outcome in zip(marks, cycle(("catch", "drop")))]
        path.write_text("\n".join(["file,key_frame,outcome", *rows]))
        return path

    def _project(self, name, fill):
        if not (root := self.folder / name).exists():
            with Project(root, create=True) as project:
                fill(project)
        return root

    def small(self):
        def fill(project):
            add_clips(project, self.rig_clips(), link=True)
            add_sheet(project, self.rig_clips() / "labels.csv")

        return self._project("small", fill)

    def large(self):
        """25,000 attempts in 50 recordings."""

        def fill(project):
            first = self.rig_clips() / "00.mp4"
            add_clips(project, *(variant(first, self.folder / f"{n:02}.mp4", n) for n in range(50)), link=True)
            marks = [(n, 50 + frame) for n in range(50) for frame in range(500)]
            add_sheet(project, self.sheet("large.csv", marks))

        return self._project("large", fill)

    def hour(self):
        def fill(project):
            options, sound = {"preset": "veryfast", "b": "1500k"}, clicks(range(10), 10)
            video = make_video(
                self.folder / "hd.mp4", 300, size=(1920, 1080), options=options, sound=sound, draw=panning
            )
            add_clips(project, repeat(video, self.folder / "hour.mp4", 360), link=True)

        return self._project("hour", fill)


def user_at(root):
    from PySide6.QtWidgets import QApplication

    from app.start import open_window

    if not QApplication.instance():
        QApplication([])
    user = User(open_window(root))
    user.focus()
    pause(1)
    return user


def keys_ms(user, keys, every_s):
    """For each key, the time until its frame is painted."""
    taken = []
    for key in keys:
        taken.append(painted_after_ms(user.workspace.player, partial(user.press, key)))
        pause(max(every_s - taken[-1] / 1000, 0))
    return np.array(taken)


def stepping(inputs):
    import cv2

    user = user_at(inputs.small())
    keys_ms(user, ["Home"], 0.5)
    forwards = keys_ms(user, ["Right"] * (FRAMES - 1), KEY_REPEAT_S)
    user.window.close()
    user = user_at(inputs.small())  # a new window has decoded none of these frames
    keys_ms(user, ["End"], 0.5)
    back = keys_ms(user, ["Left"] * (FRAMES - 1), KEY_REPEAT_S)
    user.window.close()
    capture = cv2.VideoCapture(str(inputs.rig_clips() / "00.mp4"))
    opencv = np.median(
        [timed_ms(lambda n: (capture.set(cv2.CAP_PROP_POS_FRAMES, n), capture.read()), n) for n in range(598, 0, -10)]
    )
    for name, taken in (("forwards", forwards), ("back", back)):
        about = f"median {np.median(taken):.1f} ms, worst {taken.max():.0f} ms"
        yield Result(f"Step {name}, 99th percentile", np.percentile(taken, 99), "ms", at_most=16, beside=about)
    about = f"OpenCV's seek and read, unpainted: median {opencv:.0f} ms"
    yield Result("Step back against OpenCV, medians", opencv / np.median(back), "×", at_least=10, beside=about)


def next_attempt(inputs):
    user = user_at(inputs.small())
    taken = keys_ms(user, ["PgDown"] * (2 * CLIPS - 1), 0.5)
    yield Result("Next attempt, worst", taken.max(), "ms", at_most=50, beside=f"median {np.median(taken):.0f} ms")
    rows = user.workspace.list.rows
    jumps = [painted_after_ms(user.workspace.player, partial(rows.choose, key)) for key in rows.keys[:-9:4]]
    yield Result("Jump to a distant attempt, median", np.median(jumps), "ms", beside=f"worst {max(jumps):.0f} ms")
    user.window.close()
    user = user_at(inputs.large())
    labels = []
    for key in "CDXU" * 10:
        labels.append(timed_ms(user.press, key))
        pause(0.1)
    about = f"worst {max(labels):.0f} ms"
    yield Result("Label key until on disk, 25,000 attempts, median", np.median(labels), "ms", beside=about)
    user.window.close()


def _roam(root):
    user = user_at(root)
    user.press(*["["] * 8)
    for frame in np.random.default_rng(0).integers(1000, 107_000, 12).tolist():
        painted_after_ms(user.workspace.player, partial(user.workspace.playhead.seek, frame))
        keys_ms(user, ["Left"] * 20, KEY_REPEAT_S)
        user.press("Space")
        pause(1)
    user.window.close()
    return peak_memory_mb()


def memory(inputs):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        peak_mb = pool.submit(_roam, inputs.hour()).result()
    yield Result("Peak memory, an hour of 1080p", peak_mb, "MB", at_most=1000)


def start_up(inputs):
    programs = [(BARE_WINDOW,), (SIDELINE_WINDOW, inputs.small()), (SIDELINE_WINDOW, inputs.large())]
    bare_s, *ours_s = np.median([[seconds_to_first_line(*program) for program in programs] for _ in range(7)], axis=0)
    for attempts, taken_s in zip((2 * CLIPS, 25_000), ours_s, strict=True):
        about = f"{taken_s:.2f} s; a bare pyqtgraph window takes {bare_s:.2f} s"
        yield Result(f"Start-up with {attempts:,} attempts", taken_s / bare_s, "×", at_most=2, beside=about)


def _pauses(name, user, start, keys):
    started = time.monotonic()
    with window_pauses_ms() as gaps:
        start()
        wait_until(lambda: user.window.jobs.active)
        for key in cycle(keys):
            user.press(key)
            pause(0.25)
            if not user.window.jobs.active:
                break
    assert not user.messages, user.messages
    about = f"{sum(gap > 50 for gap in gaps)} pauses over 50 ms in {time.monotonic() - started:.0f} s"
    return Result(f"Longest pause during {name}", max(gaps), "ms", at_most=50, beside=about)


def pauses(inputs):
    clips = inputs.rig_clips()
    with tempfile.TemporaryDirectory() as folder:
        Project(Path(folder), create=True).close()
        user = user_at(Path(folder))
        user.will_answer("Import", "Import")
        yield _pauses("import", user, partial(user.window.view.import_paths, [clips]), ["Right"])
        train = partial(user.window.view.model_jobs.train, "catch-audio", {"epochs": 5})
        yield _pauses("training", user, train, ["PgDown", "Right", "F", "PgUp"])
        sheet = inputs.sheet("many.csv", [(n, frame) for n in range(CLIPS) for frame in range(FRAMES)])
        user.will_answer("Import")
        import_sheet = partial(user.window.view.import_paths, [sheet])
        yield _pauses(f"import of a {CLIPS * FRAMES:,}-row sheet", user, import_sheet, ["Right"])
        user.window.close()


PARTS = {part.__name__: part for part in (stepping, next_attempt, memory, start_up, pauses)}


def _measured(names, inputs, scratch):
    for name in names:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = str(scratch / name)
        yield from PARTS[name](inputs)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the generated videos here for the next run")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part named {', '.join(unknown)}")
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs((arguments.keep or Path(scratch)).absolute())
        print_table(_measured(arguments.parts or PARTS, inputs, Path(scratch)))


if __name__ == "__main__":
    main()
