import json
import os
import re
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from importlib.metadata import packages_distributions

import pytest

from pipeline.rig.setup import CameraSetup, MachineSetup, MicrophoneSetup, RigSetup, save_setup
from resources import RESOURCES
from resources.firmware.controller import DISARMED
from tests.support.rigs import BRIEF, Bench, network_camera, until


@contextmanager
def recording(root, rig, *options):
    command = [sys.executable, RESOURCES.parent / "main.py", "record", root, "--rig", rig, *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


def await_line(process, text):
    lines = []
    for line in process.stderr:
        if text in line:
            return
        lines.append(line)
    pytest.fail("".join(lines))


@pytest.fixture
def real_rig(tmp_path):
    with network_camera() as camera, closing(Bench(tmp_path / "port")) as bench:
        machine = MachineSetup("serial", str(bench.port))
        save_setup(tmp_path / "rig.toml", RigSetup(CameraSetup(camera.url), MicrophoneSetup(""), machine, timing=BRIEF))
        yield tmp_path / "rig.toml", bench


def test_the_simulated_rig_records_without_a_display_and_with_the_recorder_install_alone(cli, tmp_path, monkeypatch):
    root = tmp_path / "Entraînement 練習"
    with monkeypatch.context() as patch:
        patch.delenv("DISPLAY", raising=False)
        patch.setenv("PYTHONPROFILEIMPORTTIME", "1")  # which the capture process inherits
        result = cli("record", root, "--rig", "simulated", "--passes", 1, "--athlete", "Récepteur")
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    lock = (RESOURCES.parent / "requirements-recorder.lock").read_text()
    owners = packages_distributions()
    needed = {owners[name][0].lower().replace("_", "-") for name in loaded if name in owners}
    assert "opencv-python-headless" in needed
    assert needed - {"sideline", "setuptools"} <= set(re.findall(r"^([\w-]+)==", lock, re.MULTILINE))
    [take] = json.loads(cli("list", root, "recordings", "--json").stdout)
    [attempt] = json.loads(cli("list", root, "attempts", "--json").stdout)
    assert (take["width"], take["height"], take["simulated"]) == (640, 512, True)
    assert take["frames"] + take["dropped_frames"] == pytest.approx(60 * (0.5 + 0.64 + 2), abs=15)
    assert (attempt["athlete"], attempt["outcome"]) == ("Récepteur", None)


def test_a_real_machine_needs_arm(cli, tmp_path, real_rig):
    rig, bench = real_rig
    assert "add --arm" in cli("record", tmp_path / "project", "--rig", rig, "--passes", 1, status=1).stderr
    assert bench.board.aims == []


@pytest.mark.parametrize("wrong", [("--passes", 0), ("--interval", "nan"), ("--preset", "Bomb")])
def test_a_wrong_option_is_named_in_one_line(cli, empty, wrong):
    [line] = cli("record", empty, "--rig", "simulated", "--passes", 1, *wrong, status=1).stderr.splitlines()
    assert wrong[0].lstrip("-") in line


def test_the_next_athlete_must_be_ready_and_a_signal_calls_off_the_throw(cli, empty, real_rig):
    rig, bench = real_rig
    with recording(empty, rig, "--arm", "--passes=2", "--turn=1", "--athlete=A", "--athlete=B") as process:
        await_line(process, "Ctrl+C stops")
        print("ready", file=process.stdin, flush=True)  # too early to count
        await_line(process, "type ready when B is in place")
        print("", file=process.stdin, flush=True)
        with pytest.raises(AssertionError, match="still waiting"):
            until(lambda: bench.board.sounding, timeout_s=0.5)
        print("ready", file=process.stdin, flush=True)
        until(lambda: bench.board.sounding)
        os.kill(process.pid, signal.SIGTERM)
        assert process.wait() == 130
    assert (len(bench.board.feeds), bench.controller.state) == (1, DISARMED)
    assert [each["athlete"] for each in json.loads(cli("list", empty, "attempts", "--json").stdout)] == ["A"]


def test_a_ball_that_leaves_as_the_whole_program_freezes_has_its_take(cli, empty, real_rig):
    rig, bench = real_rig
    with recording(empty, rig, "--arm", "--passes=2", "--athlete=A") as process:
        bench.board.on_feed = lambda: os.kill(process.pid, signal.SIGSTOP)
        until(lambda: list(empty.glob("media/*.mp4")))
        os.kill(process.pid, signal.SIGCONT)
        await_line(process, "The program froze; stopped after 1 of 2 passes")
        process.wait()
    [attempt] = json.loads(cli("list", empty, "attempts", "--json").stdout)
    assert (attempt["athlete"], attempt["flagged"], len(bench.board.feeds)) == ("A", False, 1)


def test_without_a_machine_enter_marks_each_throw(empty, tmp_path):
    with network_camera() as camera:
        setup = RigSetup(CameraSetup(camera.url), MicrophoneSetup(""), timing=BRIEF)
        save_setup(tmp_path / "rig.toml", setup)
        with recording(empty, tmp_path / "rig.toml", "--passes=1") as process:
            await_line(process, "press Enter")
            print(file=process.stdin, flush=True)
            assert process.wait() == 0
    assert [path.suffix for path in (empty / "media").iterdir()] == [".mp4"]
