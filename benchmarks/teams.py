"""How fast reports, exports and merges are with 25,000 attempts: `python -m benchmarks.teams [PART...]`."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from benchmarks.labelling import user_at
from benchmarks.measure import ROOT, Result, print_table
from pipeline.catch.attempts import DEFAULT_SUBCLASSES, Attempt, Change, Outcome
from pipeline.catch.passes import QUADRANTS, Pass
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run, Sport
from pipeline.team.bundles import export_bundle
from tests.support.projects import add_clips
from tests.support.user import click_button, pause, pick, wait_until
from tests.support.videos import make_video

ATTEMPTS, ATHLETES, SESSIONS, RATE = 25_000, 60, 100, 10
SHOWN_MS, WRITTEN_S = 200, 5


class Season:
    """A labelled project with a model's verdicts, and a second annotator's bundle that disputes a tenth of it."""

    def __init__(self, folder, recordings):
        self.folder, self._copies = folder, 0
        each, rng = ATTEMPTS // recordings, random.Random(0)
        with Project(folder / "blank", create=True) as project:
            add_clips(project, make_video(folder / "video.mp4", RATE * each + RATE, rate=RATE), link=True)
            [first] = project.recordings.by_id.values()
            with project.database.transaction():
                for n in range(1, recordings):
                    day = str(date(2025, 1, 1) + timedelta(n % SESSIONS))
                    namesake = replace(first, id=f"{n:064x}", name=f"{n}.mp4", session=day)
                    project.recordings.add(namesake, project.recordings.index(first.id))
            ours = [_attempt(id_, second, rng) for id_ in project.recordings.by_id for second in range(each)]
        with Project(shutil.copytree(project.root, folder / "ours")) as project:
            project.attempts.apply([Change(None, attempt) for attempt in ours], "Label", "first")
            verdicts = [Prediction(a.id, a.key_frame, p := rng.random(), Basis.NEW, p > 0.5) for a in ours]
            project.runs.add(Run("catch-1", "catch", Sport.CATCH, "2025-01-01T00:00:00+00:00", False, None), verdicts)
        with Project(shutil.copytree(folder / "blank", folder / "theirs")) as project:
            outcomes = [a.outcome if a.outcome and rng.random() > 0.1 else Outcome.UNCLEAR for a in ours]
            theirs = [replace(a, author="second", outcome=outcome) for a, outcome in zip(ours, outcomes, strict=True)]
            project.attempts.apply([Change(None, attempt) for attempt in theirs], "Label", "second")
        self.bundle = folder / "second.sideline"
        export_bundle(project.root, None, True, False, self.bundle, Progress())

    def copy(self, name):
        self._copies += 1
        target = self.folder / f"copy {self._copies}"
        return shutil.copytree(self.folder / name, target, ignore=shutil.ignore_patterns("backups"))


def _attempt(recording, second, rng):
    return Attempt(
        recording,
        key_frame=second * RATE,
        key_time_s=float(second),
        outcome=rng.choices([Outcome.CATCH, Outcome.DROP, None], [6, 3, 1])[0],
        subclasses=(rng.choice(DEFAULT_SUBCLASSES),),
        athlete=f"{rng.randrange(ATHLETES):02}",
        location=f"Field {rng.randrange(3)}",
        author="first",
        thrown=Pass("", 0, 15, rng.randrange(14, 24), 500, rng.randrange(8, 40), rng.choice(QUADRANTS), rng.random()),
    )


def _timed(action):
    """Seconds on the clock, and seconds of processor time here and in finished child processes."""
    started, used = time.perf_counter(), time.process_time() + sum(os.times()[2:4])
    action()
    return time.perf_counter() - started, time.process_time() + sum(os.times()[2:4]) - used


def _shown(name, user, *actions):
    """The slowest of the actions, each until the window has been painted again."""
    from PySide6.QtWidgets import QApplication

    def show(action):
        action()
        QApplication.processEvents()
        user.window.repaint()

    taken = []
    for action in actions:
        pause(0.15)
        taken.append(_timed(partial(show, action)))
    wall_s, cpu_s = map(max, zip(*taken, strict=True))
    return Result(name, wall_s * 1000, "ms", at_most=SHOWN_MS, beside=f"processor {cpu_s * 1000:.0f} ms")


def _written(name, action):
    wall_s, cpu_s = _timed(action)
    return Result(name, wall_s, "s", at_most=WRITTEN_S, beside=f"processor {cpu_s:.1f} s")


def _each(box):
    return [partial(box.setCurrentIndex, n) for n in [*range(1, min(box.count(), 12)), 0]]


def reports(season):
    from app.train.overview import OverviewDialog

    user = user_at(season.copy("ours"))
    listed = user.workspace.list
    yield _shown("Label: a filter, slowest", user, *_each(listed.filter))
    yield _shown("Label: a search, slowest", user, *(partial(listed.search.setText, t) for t in ("0", "07 run", "")))
    user.press("Ctrl+5")
    tabs, page = user.workspace.tabs, user.workspace.athletes
    yield _shown("Athletes: first opening", user, partial(tabs.setCurrentWidget, page))
    yield _shown("Athletes: another athlete or all, slowest", user, *_each(page.athlete))
    yield _shown("Athletes: another split, slowest", user, *_each(page.facet))
    page.facet.setCurrentText("By session")
    yield _shown(f"Athletes: the same {SESSIONS} sessions again", user, partial(page.data.currentIndexChanged.emit, 0))
    cell = page.table.model().index(0, 1)
    yield _shown("Athletes: a cell's clips", user, partial(page.table.activated.emit, cell))
    yield _shown("Data set overview", user, lambda: OverviewDialog(user.window, user.project).show())
    user.window.close()


def window(season):
    user = user_at(season.copy("ours"))

    def run(command, *answers):
        user.will_answer(*answers)
        user.window.commands[command].trigger()
        wait_until(lambda: user.window.jobs.active)
        jobs = user.window.jobs.active
        user.wait_for_jobs()
        for job in jobs:
            job.wait()
        assert not user.messages, user.messages

    def sportscode(dialog):
        dialog.format.setCurrentIndex(dialog.format.findData("sportscode"))
        click_button(dialog, "Export…")

    out = season.folder / "from the window"
    yield _written("Window: export labels, CSV", partial(run, "export_labels", pick(out.with_suffix(".csv"))))
    yield _written("Window: export Sportscode", partial(run, "export_other", sportscode, pick(out)))
    yield _written("Window: merge second opinions", partial(run, "merge_bundle", pick(season.bundle), "Merge"))
    user.press("Ctrl+5")
    tabs, page = user.workspace.tabs, user.workspace.annotators
    yield _shown("Annotators: first opening", user, partial(tabs.setCurrentWidget, page))
    assert len(page.rows.keys) > ATTEMPTS / 20
    yield _shown("Annotators: settling a conflict, slowest", user, *(partial(user.press, key) for key in ",.,."))
    user.window.close()


def commands(season):
    def sideline(*arguments):
        return partial(subprocess.run, [sys.executable, ROOT / "main.py", *arguments], check=True, capture_output=True)

    root = season.copy("ours")
    exports = {"labels": "a.csv", "sportscode": "xml", "boris": "a.boris", "label-studio": "a.json"}
    for what, name in [("labels", "a.xlsx"), *exports.items()]:
        yield _written(f"`export {what} {name}`", sideline("export", root, what, season.folder / name))
    yield _written("`export bundle --no-media`", sideline("export", root, "bundle", season.folder / "a", "--no-media"))
    yield _written("`merge`, all new", sideline("merge", season.copy("blank"), season.bundle))
    yield _written("`merge`, second opinions", sideline("merge", root, season.bundle))
    yield _written("`merge`, the same again", sideline("merge", root, season.bundle))


PARTS = {part.__name__: part for part in (reports, window, commands)}


def _measured(names, season):
    for name in names:
        os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_STATE_HOME"] = str(season.folder / name)
        yield from PARTS[name](season)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--recordings", type=int, default=250, help="to spread the attempts over: %(default)s")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"there is no part named {', '.join(unknown)}")
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication

    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    with tempfile.TemporaryDirectory() as scratch:
        print_table(_measured(arguments.parts or PARTS, Season(Path(scratch), arguments.recordings)))


if __name__ == "__main__":
    main()
