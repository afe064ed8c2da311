"""Time and memory at the papers' size and at ten times it: `python -m benchmarks.scale [PART...]`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.measure import ROOT, processor_s
from benchmarks.seasons import make_clips, make_season, make_seed, make_tables, share_network_inputs

SIZES = ((2276, 10), (25_000, 100))
"""Attempts and matches."""
_PICTURES = {"epochs": 1, "augment": "none", "frames": 5, "size": 100}
_NETWORKS = {
    "catch-audio": {"epochs": 1, "augment": "none"},
    "catch-video": _PICTURES,
    "catch-fused": _PICTURES | {"parts": "plain"},
    "zone-rhythm": {"epochs": 1, "rounds": 1, "backbone": "frozen", "rate": "1e-3"},
}


@dataclass(frozen=True)
class Season:
    attempts: int
    matches: int
    seed: Path
    folder: Path
    cpu: bool = False
    """Processor time is measured in place of elapsed time."""

    @property
    def root(self):
        if not (root := self.folder / "project").exists():
            make_season(self.seed, root, self.attempts, self.matches)
        return root

    def cost(self, command, *more):
        """In `command`, {} is the project and {out} a folder for files."""
        parts = (part.format(self.root if part == "{}" else "", out=self.folder) for part in command.split())
        shown = (part.rpartition("/")[2] for part in command.split() if part not in ("{}", "{out}/new"))
        return f"`{' '.join(shown)}`", _command_cost([*parts, *more], self.cpu)

    def train_once(self):
        for model in ("catch", "zone"):
            if not (self.root / "runs" / f"{model}-1").exists():
                self.cost(f"train {{}} {model}")


def _workers_s():
    return processor_s() - time.process_time()


def _command_cost(arguments, cpu):
    """Seconds, and the most that the command and its workers held together."""
    started, used_s, peak = time.perf_counter(), _workers_s(), 0
    with tempfile.TemporaryFile() as errors:
        process = psutil.Popen([sys.executable, ROOT / "main.py", *arguments], stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
            time.sleep(min(0.03 + (time.perf_counter() - started) / 200, 0.2))
        errors.seek(0)
        assert process.returncode == 0, errors.read()[-500:]
    return _workers_s() - used_s if cpu else time.perf_counter() - started, peak / 1e6


def importing(season):
    make_clips(season.folder / "clips", season.attempts)
    yield season.cost("import clips {out}/new {out}/clips")
    yield season.cost("suggest {out}/new")
    yield season.cost("import labels {out}/new {out}/clips/labels.csv")
    yield season.cost("export {out}/new bundle {out}/clips.sideline")
    yield season.cost("import matches {out}/new", *make_tables(season.folder / "tables", season.matches))


def sharing(season):
    for command in (
        "list {} attempts --json",
        "list {} possessions --json",
        "export {} labels {out}/labels.csv",
        "export {} sportscode {out}/xml",
        "export {} boris {out}/project.boris",
        "export {} label-studio {out}/tasks.json",
        "export {} athletes {out}/report.pdf",
        "export {} bundle {out}/all.sideline --no-media",
        "merge {} {out}/all.sideline",
        "export {} possessions {out}/possessions.parquet",
        "export {} rhythms {out}/rhythms.h5",
    ):
        yield season.cost(command)
    yield season.cost("export {} metrics {out}/metrics.csv", "--match", "Simulated match 5")


def learning(season):
    for model in ("catch", "zone"):
        yield season.cost(f"train {{}} {model}")
        yield season.cost(f"predict {{}} --run {model}-1")
        yield season.cost(f"explain {{}} --run {model}-1")
        yield season.cost(f"export {{}} report {{out}}/{model}.html --run {model}-1")


def window(season):
    season.train_once()
    environment = os.environ | {"XDG_CONFIG_HOME": tempfile.mkdtemp(dir=season.folder)}
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    command = [sys.executable, "-m", "benchmarks.scale_window", season.root, *(["--cpu"] if season.cpu else [])]
    yield from json.loads(subprocess.check_output(command, cwd=ROOT, env=environment)).items()


def networks(season):
    for model, given in _NETWORKS.items():
        if model.startswith("catch"):
            share_network_inputs(season.seed, season.root, model, given)
        yield season.cost(f"train {{}} {model}", *(f"--set={name}={value}" for name, value in given.items()))


PARTS = {part.__name__: part for part in (importing, sharing, learning, window, networks)}


def _cell(seconds, megabytes, pause_ms=None):
    return f"{seconds:.{2 if seconds < 10 else 0}f} s, {megabytes:,.0f} MB" + (
        f", {pause_ms:.0f} ms" if pause_ms else ""
    )


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--cpu", action="store_true", help="measure processor time, as when the cores are shared")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part named {', '.join(unknown)}")
    sizes = " | ".join(f"{attempts:,} attempts, {matches} matches" for attempts, matches in SIZES)
    with tempfile.TemporaryDirectory() as scratch:
        seed = make_seed(Path(scratch, "seed"))
        seasons = [Season(*size, seed, Path(scratch, str(size[0])), arguments.cpu) for size in SIZES]
        for part in arguments.parts or PARTS:
            print(f"\n| `{part}` | {sizes} | growth in time |\n|---|---|---|---|", flush=True)
            for (name, small), (_, large) in zip(*map(PARTS[part], seasons), strict=True):
                print(f"| {name} | {_cell(*small)} | {_cell(*large)} | {large[0] / small[0]:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
