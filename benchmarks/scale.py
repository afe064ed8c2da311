"""Time and memory at the papers' size and at ten times it: `python -m benchmarks.scale [WORD...]`.

With words, only the rows whose names hold one of them are measured.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.measure import ROOT, peak_memory_mb
from benchmarks.seasons import make_season, make_seed

SIZES = ((2276, 10), (25_000, 100))
"""Attempts and matches."""
COMMANDS = (
    "list {} attempts --json",
    "list {} possessions --json",
    "export {} labels {out}/labels.csv",
    "import labels {} {out}/labels.csv",
    "export {} label-studio {out}/tasks.json",
    "export {} athletes {out}/rates.csv",
    "export {} athletes {out}/report.pdf",
    "export {} bundle {out}/all.sideline --no-media",
    "merge {} {out}/all.sideline",
    "export {} possessions {out}/possessions.parquet",
    "train {} catch",
    "predict {} --run catch-1",
    "export {} report {out}/catch.html --run catch-1",
    "train {} zone",
    "predict {} --run zone-1",
    "explain {} --run zone-1",
)


def command_cost(arguments):
    """Seconds, and the most that the command and its workers held together."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, ROOT / "main.py", *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
        time.sleep(0.03)
    assert process.returncode == 0, arguments
    return time.perf_counter() - started, peak / 1e6


def window_costs(root):
    """Run in a process of its own. Each step lasts from its keys until the window has painted what they led to."""
    started = time.perf_counter()
    from PySide6.QtWidgets import QApplication

    from app.start import open_window
    from tests.support.user import User, wait_until

    application, costs = QApplication([]), {}

    def step(name, action, done=lambda: True, since=None):
        since = since or time.perf_counter()
        action()
        wait_until(done, 120)
        application.processEvents()
        costs[f"window: {name}"] = time.perf_counter() - since, peak_memory_mb()

    user = User(open_window(root))
    step("start, to the first frame", user.focus, lambda: user.workspace.player.painted_frame is not None, started)
    step("label a drop", lambda: user.press("D"))
    step("search the attempts", lambda: user.workspace.list.search.setText("athlete 7"))
    step("open Replay", lambda: user.press("Ctrl+3"), lambda: user.workspace.stage.passage)
    step("another match", lambda: user.workspace.list.match.setCurrentIndex(5))
    step("open Train", lambda: user.press("Ctrl+4"))
    step("choose `zone` in Train", lambda: user.workspace.model.setCurrentText("zone"))
    step("open Review", lambda: user.press("Ctrl+5"))
    step("athletes' report", lambda: user.workspace.tabs.setCurrentIndex(1))
    user.window.close()
    print(json.dumps(costs))


def _in_window(root, scratch):
    code = f"from pathlib import Path; from benchmarks.scale import window_costs; window_costs(Path({str(root)!r}))"
    environment = os.environ | {"XDG_CONFIG_HOME": tempfile.mkdtemp(dir=scratch)}
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    return json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=environment))


def _row(name, small, large):
    cells = " | ".join(f"{seconds:.2f} s, {megabytes:,.0f} MB" for seconds, megabytes in (small, large))
    print(f"| {name} | {cells} | {large[0] / small[0]:.1f}× |", flush=True)


def main(words):
    sizes = " | ".join(f"{attempts:,} attempts, {matches} matches" for attempts, matches in SIZES)
    print(f"| measure | {sizes} | growth in time |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        seed = make_seed(scratch / "seed")
        roots = [make_season(seed, scratch / str(size[0]), *size) for size in SIZES]
        for command in COMMANDS:
            if not words or any(word in command for word in words):
                parts = [[part.format(root, out=f"{root}-out") for part in command.split()] for root in roots]
                shown = " ".join(part.rpartition("/")[2] for part in command.split() if part != "{}")
                _row(f"`{shown}`", *map(command_cost, parts))
        if not words or "window" in words:
            small, large = (_in_window(root, scratch) for root in roots)
            for step in small:
                _row(step, small[step], large[step])


if __name__ == "__main__":
    main(sys.argv[1:])
