"""The annotator's job on a real X server, with keys that come from outside the program."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pipeline.store.project import Project
from tests.support.projects import add_clips, attempts_of


@pytest.fixture
def display():
    if not all(map(shutil.which, ("Xvfb", "xdotool"))):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        server.terminate()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_labelling_by_keyboard_and_then_training(display, empty, practice, cli):
    with Project(empty) as project:
        add_clips(project, practice)

    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], env=display, check=True, capture_output=True, timeout=60)

    def stored(read):
        with Project(empty, writable=False) as project:
            return read(project)

    with subprocess.Popen([sys.executable, Path(__file__).parents[2] / "main.py", empty], env=display) as app:
        try:
            xdotool("search", "--sync", "--onlyvisible", "--name", "empty", "windowfocus", "--sync")
            until(lambda: xdotool("key", "f") and stored(attempts_of))
            xdotool("key", "ctrl+z", "Delete")
            for done in range(6):
                for step, label in enumerate("cdcd"):
                    xdotool("key", "--delay", "25", *["shift+Right"] * (1 + (step > 0)), "n", label)
                until(lambda count=4 * done + 4: sum(a.labelled for a in stored(attempts_of)) == count)
                xdotool("key", "Return")
            for key in ("Prior", "Prior"):  # the second time, the name is on offer in a list
                xdotool("key", "--delay", "25", key, "a", "j", "o", "Return", "f")
            until(lambda: [a.athlete for a in stored(attempts_of) if a.flagged] == ["jo", "jo"])
            xdotool("key", "ctrl+4", "ctrl+t")
            until(lambda: stored(lambda project: project.runs.all()))
            xdotool("key", "ctrl+5", "ctrl+q")
            assert app.wait(30) == 0
        finally:
            app.kill()
    attempts = [each for each in json.loads(cli("list", empty, "attempts", "--json").stdout) if each["outcome"]]
    marks = [(each["key_frame"], each["outcome"]) for each in attempts]
    assert marks == [(10, "catch"), (30, "drop"), (50, "catch"), (70, "drop")] * 6
    assert all(each["predicted"] for each in attempts)
