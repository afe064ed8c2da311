"""Stopwatches and the table of results, for any benchmark."""

import os
import platform
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    beside: str = ""
    """What the alternative did in the same run, or how the figure was reached."""

    def row(self):
        target = verdict = ""
        if self.at_most is not None:
            target, verdict = f"≤ {self._text(self.at_most)}", "met" if self.value <= self.at_most else "**missed**"
        if self.at_least is not None:
            target, verdict = f"≥ {self._text(self.at_least)}", "met" if self.value >= self.at_least else "**missed**"
        return f"| {self.name} | {self._text(self.value)} | {target} | {verdict} | {self.beside} |"

    def _text(self, value):
        number = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return number + self.unit if self.unit == "×" else f"{number} {self.unit}"


def print_table(results):
    """Markdown, a row as each is measured."""
    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}\n")
    print("| measure | Sideline | target | verdict | beside it |\n|---|---|---|---|---|", flush=True)
    for result in results:
        print(result.row(), flush=True)


def timed_ms(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return (time.perf_counter() - started) * 1000


def seconds_to_first_line(code, *arguments):
    """From starting a new Python until `code` prints."""
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code, *arguments], cwd=ROOT, stdout=subprocess.PIPE) as process:
        line = process.stdout.readline()
        taken_s = time.perf_counter() - started
        process.kill()
    assert line, "the program ended without a word"
    return taken_s


def peak_memory_mb():
    """Of this process, since it started."""
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    if sys.platform == "linux":  # getrusage would carry over the peak of the process that spawned this one
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def processor_s():
    """Return the processor time of this process and its workers. Only Linux counts those that have ended."""
    total_s, own = 0, psutil.Process()
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.Error):
            times = process.cpu_times()
            total_s += times.user + times.system + times.children_user + times.children_system
    return total_s


@contextmanager
def window_pauses_ms(clock=time.perf_counter):
    """Yields a list that fills with the gaps between ticks of a 2 ms timer on the window's thread."""
    from PySide6.QtCore import Qt, QTimer

    gaps, last = [], clock()

    def tick():
        nonlocal last
        before, last = last, clock()
        gaps.append((last - before) * 1000)

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    yield gaps
    timer.stop()
    tick()


def painted_after_ms(view, action):
    """From calling `action` until `view.painted` next fires for the frame that its playhead is at."""
    from PySide6.QtCore import QEventLoop, QTimer

    loop, painted_at = QEventLoop(), []

    def painted(frame):
        if frame == view.playhead.frame:
            painted_at.append(time.perf_counter())
            loop.quit()

    view.painted.connect(painted)
    QTimer.singleShot(10_000, loop, loop.quit)
    started = time.perf_counter()
    action()
    if not painted_at:
        loop.exec()
    view.painted.disconnect(painted)
    assert painted_at, "nothing was painted"
    return (painted_at[0] - started) * 1000
