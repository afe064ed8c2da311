import io
import time
from contextlib import closing

import pytest
import serial

from pipeline.rig.machine import open_serial
from pipeline.rig.setup import TriggerSetup
from pipeline.rig.triggers import ContactTrigger, Debounce
from tests.support.rigs import until


@pytest.mark.parametrize(
    ("each_5_ms", "closings_ms"),
    [
        ("......#.#.#######.#.#.......", [50]),
        ("......##......#.....", []),
        ("##########......", []),
        ("......######......######", [30, 90]),
        ("......######..######", [30]),
    ],
    ids=["bouncing", "spikes", "closed from the start", "twice", "a break in contact"],
)
def test_a_contact_counts_once_for_each_real_closing(each_5_ms, closings_ms):
    debounce = Debounce(hold_s=20)
    found = [debounce.closed_at(mark == "#", 5 * n) for n, mark in enumerate(each_5_ms)]
    assert [at for at in found if at is not None] == closings_ms


@pytest.mark.parametrize("active_low", [True, False])
def test_a_gpio_contact_gives_the_time_of_release(chip, active_low):
    chip.levels, releases = [int(active_low)], []
    setup = TriggerSetup("gpio", chip.path, active_low=active_low, release_after_s=3)
    with closing(ContactTrigger(setup, releases.append)):
        until(lambda: chip.line == setup.gpio_line)
        time.sleep(0.2)
        closed_s = time.monotonic()
        chip.levels.append(int(not active_low))
        until(lambda: releases)
    assert len(releases) == 1 and closed_s - 0.01 <= releases[0] - 3 <= time.monotonic()
    assert chip.flags & 1 << (8 if active_low else 9)  # the kernel's pull-up and pull-down


def test_a_serial_handshake_line_gives_a_release(monkeypatch):
    port, releases = open_serial("loop://"), []
    port.rts = False  # this port's RTS is wired to its CTS
    monkeypatch.setattr("pipeline.rig.triggers.open_serial", lambda _: port)
    with closing(ContactTrigger(TriggerSetup("serial", port="loop://"), releases.append)):
        time.sleep(0.2)
        assert releases == []
        port.rts = True
        assert len(until(lambda: releases)) == 1


def test_an_unplugged_adapter_is_reported_though_its_lines_still_read_as_open(monkeypatch):
    class UnpluggedOnWindows(io.RawIOBase):
        cts = False

        @property
        def in_waiting(self):
            raise serial.SerialException("ClearCommError failed")

    monkeypatch.setattr("pipeline.rig.triggers.open_serial", lambda _: UnpluggedOnWindows())
    with closing(ContactTrigger(TriggerSetup("serial", port="COM3"), print)) as trigger:
        assert "ClearCommError" in until(lambda: trigger.problem, timeout_s=5)


@pytest.mark.parametrize("kind", ["gpio", "serial"])
def test_a_missing_trigger_is_reported(kind, tmp_path):
    setup = TriggerSetup(kind, str(tmp_path / "chip"), port=str(tmp_path / "port"))
    with closing(ContactTrigger(setup, print)) as trigger:
        assert until(lambda: trigger.problem).startswith("The trigger is not connected")
