"""How fast soccer is: `python -m benchmarks.soccer [--sportec FOLDER] [PART...]`."""

import multiprocessing
import os
import re
import sys
import tempfile
import time
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.measure import ROOT, Result, peak_memory_mb, print_table, timed_ms

SAMPLE_FRAMES = 750
HALF_FRAMES = 45 * 60 * 25
KLOPPY_SHARE = 10
"""kloppy loads one part in this many, as a whole match takes it minutes and gigabytes."""


@dataclass
class Inputs:
    sample: Path
    scratch: Path

    def tiled(self, name, half_frames):
        """The sample over and over, for two halves, as a folder of Sportec files."""
        (folder := self.scratch / name).mkdir()
        (folder / "info.xml").write_bytes((self.sample / "info.xml").read_bytes())
        text = (self.sample / "positions.xml").read_text(encoding="utf-8")
        kick_off = datetime.fromisoformat(re.search(r' T="([^"]+)"', text)[1])
        with (folder / "positions.xml").open("w", encoding="utf-8") as file:
            file.write(text[: text.index("<FrameSet")])
            for hour, (section, first) in enumerate((("firstHalf", 10_000), ("secondHalf", 100_000))):
                times = (kick_off + timedelta(hours=hour, seconds=n / 25) for n in range(half_frames))
                starts = [f'<Frame N="{n}" T="{t.isoformat("T", "milliseconds")}"' for n, t in enumerate(times, first)]
                for opening, body in re.findall(r"(<FrameSet [^>]*>)(.*?)</FrameSet>", text, re.DOTALL):
                    ends = re.findall(r"( X=.*/>)", body)[:SAMPLE_FRAMES]
                    frames = "\n".join(start + ends[n % len(ends)] for n, start in enumerate(starts))
                    file.write(f"{opening.replace('firstHalf', section)}{frames}\n</FrameSet>")
            file.write("</Positions></PutDataRequest>")
        return folder

    @cached_property
    def whole_match(self):
        return self.tiled("whole", HALF_FRAMES)

    @cached_property
    def imported(self):
        """A project with the whole match, and the seconds and megabytes that took."""
        return self.scratch / "project", *_in_new_process(_drop_on_window, self.scratch / "project", self.whole_match)


def _in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def graphs(inputs):
    from pipeline.soccer.graph import pass_graphs
    from pipeline.store.project import Project
    from tests.support.matches import add_match
    from tests.support.reference_graphs import reference_graph, reference_metrics

    with Project(inputs.scratch / "graphs", create=True) as project:
        xy = project.matches.file(add_match(project, inputs.sample).id).positions(1, slice(0, 4 * 167, 4)).xy

    def with_networkx():
        return [[reference_metrics(reference_graph(frame[t], frame[1 - t])) for t in (0, 1)] for frame in xy]

    np.testing.assert_allclose(pass_graphs(xy, 0.5).metrics, with_networkx(), atol=1e-4)
    ours_ms = np.median([timed_ms(pass_graphs, xy, 0.5) for _ in range(101)])
    theirs_ms = np.median([timed_ms(with_networkx) for _ in range(5)])
    beside = f"{ours_ms:.2f} ms against networkx's {theirs_ms:,.0f} ms"
    yield Result("Graphs and metrics, 167 frames of both teams", theirs_ms / ours_ms, "×", at_least=500, beside=beside)


def _user_at_replay(root):
    from PySide6.QtWidgets import QApplication

    from app.start import open_window
    from pipeline.store.project import Project
    from tests.support.user import User

    Project(root, create=True).close()
    QApplication.instance() or QApplication(["sideline"])
    user = User(open_window(root))
    user.window.showNormal()
    user.window.resize(1366, 768)
    user.window.view.show_workspace("replay")
    return user


def _wait_for_pitch(user):
    from tests.support.user import wait_until

    stage, painted = user.workspace.stage, []
    stage.pitch.painted.connect(lambda: stage.passage and painted.append(time.perf_counter()))
    return wait_until(lambda: painted, 240)[0]


def _drop_on_window(root, folder):
    """Seconds until the pitch shows a possession, and the peak memory of the window and its job together."""
    import psutil
    from PySide6.QtCore import QTimer

    user, used_mb = _user_at_replay(root), [0]

    def measure_jobs():
        for child in psutil.Process().children():
            with suppress(psutil.Error, OSError, IndexError):
                used_mb.append(_peak_of_mb(child))

    watch = QTimer(interval=20)
    watch.timeout.connect(measure_jobs)
    watch.start()
    started = time.perf_counter()
    user.window.view.import_paths([folder])
    taken_s = _wait_for_pitch(user) - started
    user.window.close()
    return taken_s, peak_memory_mb() + max(used_mb)


def _peak_of_mb(process):
    """Only Linux keeps another process's peak; elsewhere it is sampled."""
    if sys.platform == "linux":
        return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return process.memory_info().rss / 1e6


def _load_with_kloppy(folder):
    from kloppy import sportec

    started = time.perf_counter()
    dataset = sportec.load_tracking(folder / "info.xml", folder / "positions.xml", only_alive=False)
    return time.perf_counter() - started, peak_memory_mb(), len(dataset.frames)


def importing(inputs):
    _, ours_s, ours_mb = inputs.imported
    part_s, part_mb, frames = _in_new_process(_load_with_kloppy, inputs.tiled("part", HALF_FRAMES // KLOPPY_SHARE))
    theirs_s = part_s * 2 * HALF_FRAMES / frames
    size_mb = (inputs.whole_match / "positions.xml").stat().st_size / 1e6
    beside = f"{ours_s:.1f} s against kloppy's {theirs_s:.0f} s, scaled from {part_s:.1f} s for 1/{KLOPPY_SHARE} of it"
    yield Result(f"90 minutes ({size_mb:.0f} MB), files to replay", theirs_s / ours_s, "×", at_least=5, beside=beside)
    beside = f"kloppy: {part_mb:,.0f} MB for 1/{KLOPPY_SHARE} of it"
    yield Result("Peak memory of that, window and job", ours_mb, "MB", at_most=1500, beside=beside)


def _open_and_time(root, elsewhere):
    """In a window that is running on another project: the first opening, and the median of five more."""
    from tests.support.user import pause

    user, taken_s = _user_at_replay(elsewhere), []
    for _ in range(6):
        user.window.open_project(elsewhere)
        pause(0.2 if taken_s else 2)
        started = time.perf_counter()
        user.window.open_project(root)
        taken_s.append(_wait_for_pitch(user) - started)
    user.window.close()
    return taken_s[0], np.median(taken_s[1:])


def reopening(inputs):
    first_s, later_s = _in_new_process(_open_and_time, inputs.imported[0], inputs.scratch / "empty")
    beside = f"the first time in a running window; then {later_s:.2f} s"
    yield Result("Reopening its project, to the painted pitch", first_s, "s", at_most=0.3, beside=beside)


def _play(root):
    from tests.support.user import pause

    user, painted = _user_at_replay(root), []
    _wait_for_pitch(user)
    stage, choices = user.workspace.stage, user.workspace.list
    choices.order.setCurrentText("Longest")
    choices.rows.choose(choices.rows.keys[0])
    stage.rhythm_span.setCurrentText("Whole possession")
    stage.size_by.setCurrentText("Betweenness")
    stage.pitch.painted.connect(lambda: painted.append(time.perf_counter()))
    user.press("J", "L", "Space")
    pause(10)
    user.window.close()
    return np.diff(painted) * 1000


def playing(inputs):
    gaps_ms = _in_new_process(_play, inputs.imported[0])
    beside = f"99 % of frames follow within {np.percentile(gaps_ms, 99):.1f} ms"
    yield Result("Replay with both graphs and the rhythms", 1000 / gaps_ms.mean(), "fps", at_least=60, beside=beside)


PARTS = {part.__name__: part for part in (graphs, importing, reopening, playing)}


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    sample = ROOT.parent / "shared" / "data" / "soccer" / "sportec-30s"
    parser.add_argument("--sportec", type=Path, default=sample, metavar="FOLDER", help="info.xml and positions.xml")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part named {', '.join(unknown)}")
    if not (arguments.sportec / "positions.xml").is_file():
        parser.error(f"{arguments.sportec} has no positions.xml; name a folder with --sportec")
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = scratch
        inputs = Inputs(arguments.sportec, Path(scratch))
        print_table(result for name in arguments.parts or PARTS for result in PARTS[name](inputs))


if __name__ == "__main__":
    main()
