import os
import shutil
import subprocess
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import mpy_cross
import pytest

from pipeline.catch.passes import Pass
from pipeline.rig.machine import Machine, open_serial
from resources import RESOURCES
from resources.firmware.controller import ARMED, DISARMED
from tests.support.rigs import until

needs_micropython = pytest.mark.skipif(not shutil.which("micropython"), reason="needs micropython")
PROGRAM = ["micropython", Path(__file__).with_name("pico_board.py")]


@pytest.mark.parametrize("path", sorted((RESOURCES / "firmware").glob("*.py")), ids=lambda path: path.name)
def test_the_firmware_compiles_for_micropython(path, tmp_path):
    assert mpy_cross.run("-o", str(tmp_path / "out.mpy"), str(path)).wait() == 0


@needs_micropython
def test_under_micropython_the_board_aims_sounds_feeds_and_stops_without_a_heartbeat():
    board_end, our_end = os.openpty()
    command, releases = [*PROGRAM, "13", "15"], []
    with subprocess.Popen(command, cwd=RESOURCES, stdin=board_end, stdout=board_end, stderr=subprocess.PIPE) as board:
        try:
            with closing(Machine(partial(open_serial, os.ttyname(our_end)), releases.append)) as machine:
                until(lambda: not machine.problem)
                machine.arm()
                until(lambda: machine.state == ARMED)
                machine.throw(Pass("", 0, 45, 5, 200))
                until(lambda: releases, lambda: (machine.beat(), time.sleep(0.05)))
                until(lambda: machine.state == DISARMED and not machine.problem)
        finally:
            board.kill()
            for end in (board_end, our_end):
                with suppress(OSError):
                    os.close(end)
        aiming, throwing = ["GP2 50%", "GP4 100%", "GP6 0%", "GP8 25%", "GP10 1"], ["GP12 1", "GP11 1", "GP12 0"]
        assert board.stderr.read().decode().splitlines() == [*aiming, *throwing, "GP11 0", "GP10 0"]


@needs_micropython
def test_with_the_service_jumper_the_board_returns_to_its_prompt():
    result = subprocess.run([*PROGRAM, "16"], cwd=RESOURCES, capture_output=True, timeout=10)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
