import random
import socket
import threading
import time
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import serial
import serial.rfc2217
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from pipeline.errors import SidelineError
from pipeline.rig.contact_machine import TONE_HZ, ContactPort
from pipeline.rig.machine import Machine, open_serial, port_names
from pipeline.rig.setup import MachineSetup
from resources.firmware.controller import ARMED, DISARMED, TONE_MS
from resources.firmware.wire import frame
from tests.support.loopback import RATE
from tests.support.rigs import LOB, OldController, until


class Link:
    def __init__(self, open_port):
        self.releases = []
        self.machine = Machine(open_port, self.releases.append)

    def until(self, condition):
        until(condition, lambda: (self.machine.beat(), time.sleep(0.02)))

    def wait_out_a_tone(self):
        end_s = time.monotonic() + TONE_MS / 1000 + 0.2
        self.until(lambda: time.monotonic() > end_s)

    def arm(self):
        self.until(lambda: not self.machine.problem)
        self.machine.arm()
        self.until(lambda: self.machine.state == ARMED)

    def close(self):
        self.machine.close()


@pytest.fixture
def link(bench):
    with closing(Link(partial(open_serial, str(bench.port), 115_200))) as opened:
        yield opened


def test_nothing_can_be_ordered_before_the_handshake(bench):
    bench.inbound = lambda _: b""
    with closing(Link(partial(open_serial, str(bench.port)))) as link:
        link.until(lambda: "handshake" in link.machine.problem)
        for order in (link.machine.arm, partial(link.machine.throw, LOB)):
            with pytest.raises(SidelineError, match="handshake"):
                order()


def test_a_throw_that_is_sent_again_over_a_noisy_line_is_made_once(link, bench):
    link.arm()
    noise, heard = random.Random(1).randbytes, []
    bench.inbound = lambda data: heard.append(data) or noise(30) + data
    copies = lambda: b"".join(heard).count(b"THROW")  # noqa: E731
    bench.outbound = lambda data: noise(30) + (data if copies() > 1 else b"")
    link.machine.throw(LOB)
    link.until(lambda: link.releases)
    link.wait_out_a_tone()
    assert copies() > 1
    assert (bench.board.aims, len(bench.board.feeds), len(link.releases)) == ([(-35, 100, 2000, 300)], 1, 1)


def test_a_lost_stop_is_sent_again(link, bench):
    link.arm()
    lost = []
    bench.inbound = lambda data: (lost.append(data) or b"") if b"STOP" in data and not lost else data
    link.machine.stop()
    link.until(lambda: not link.machine.busy)
    assert lost and (bench.controller.state, link.machine.fault) == (DISARMED, "")


@pytest.mark.parametrize("reboots", [True, False])
def test_after_a_replug_the_machine_is_disarmed_and_the_throw_is_not_sent_again(link, bench, reboots):
    link.arm()
    bench.inbound = lambda _: b""
    link.machine.throw(LOB)
    bench.close()
    link.until(lambda: link.machine.problem)
    heard = []
    bench.inbound = lambda data: heard.append(data) or data
    if reboots:
        bench.reboot()
    bench.plug()
    link.until(lambda: not link.machine.problem and b"BEAT" in b"".join(heard))
    assert b"THROW" not in b"".join(heard)
    assert (link.machine.state, link.machine.busy, bench.board.aims) == (DISARMED, False, [])


def test_a_controller_that_restarts_is_found_disarmed(link, bench):
    link.arm()
    bench.reboot()
    link.until(lambda: link.machine.state == DISARMED and not link.machine.problem)
    assert link.releases == []


def test_another_version_of_the_protocol_is_named(bench):
    bench.outbound = lambda _: frame("STATE", 3, 0, 0, 0, 0, 0, 0, 0)
    with closing(Link(partial(open_serial, str(bench.port)))) as link:
        link.until(lambda: "version" in link.machine.problem)
        assert link.machine.problem == "The machine speaks version 3 of the protocol, not 2"


def test_old_firmware_is_told_apart_and_throws_but_not_after_a_cut_in_the_middle_of_the_tone(bench):
    bench.reboot(OldController)
    with closing(Link(partial(open_serial, str(bench.port)))) as link:
        for _ in range(5):  # on a busy computer, the late heartbeat can miss the watchdog
            link.arm()
            link.machine.throw(LOB)
            link.until(lambda: link.releases or link.machine.state == DISARMED)
            if link.releases:
                break
        assert link.machine.has_old_firmware and link.releases
        link.machine.throw(LOB)
        link.until(lambda: bench.board.sounding)
        cut_s = time.monotonic() + 0.5
        bench.inbound = lambda data: data if time.monotonic() < cut_s else b""
        link.until(lambda: bench.controller.state == DISARMED)
    assert len(bench.board.feeds) == 1


def test_a_stop_during_the_contacts_pulse_still_reports_its_ball(chip, loopback):
    with closing(Link(partial(ContactPort, MachineSetup("contact", gpio_chip=chip.path, pulse_s=0.2)))) as link:
        link.arm()
        link.machine.throw(LOB)
        link.until(lambda: 1 in chip.levels)
    assert (chip.levels, len(link.releases)) == ([0, 1, 0], 1)


def test_an_unforeseen_error_in_a_driver_is_shown_and_survived(bench):
    attempts = iter([lambda: 1 / 0, partial(open_serial, str(bench.port))])
    with closing(Link(lambda: next(attempts)())) as link:
        link.until(lambda: "not connected" in link.machine.problem)
        link.arm()
        assert bench.controller.state == ARMED


@pytest.mark.filterwarnings("ignore::DeprecationWarning:serial")
def test_a_network_bridge_can_be_opened():
    def bridge():
        with server.accept()[0] as line:
            manager = serial.rfc2217.PortManager(serial.serial_for_url("loop://"), SimpleNamespace(write=line.sendall))
            while data := line.recv(1024):
                line.sendall(b"".join(manager.filter(data)))

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=bridge, daemon=True).start()
        with open_serial(f"rfc2217://127.0.0.1:{server.getsockname()[1]}") as port:
            port.write(b"$")
            assert until(lambda: port.read(1)) == b"$"


def _usb_port(device, serial_number, location):
    port = ListPortInfo(device, skip_link_detection=True)
    port.vid, port.pid, port.serial_number, port.location = 0x2E8A, 5, serial_number, location
    port.apply_usb_info()
    return port


@pytest.mark.parametrize("numbers", [("E66", "E661"), ("7&1.A", "7&1xA"), (None, None)])
def test_a_usb_port_is_found_again_under_another_name_and_never_swapped(monkeypatch, numbers):
    ports = [_usb_port("/dev/ttyACM0", numbers[0], "1-1")]
    monkeypatch.setattr(list_ports, "comports", lambda *_: ports)
    [url] = port_names()
    ports[:] = [_usb_port("/dev/ttyACM0", numbers[1], "1-1.2"), _usb_port("/dev/ttyACM1", numbers[0], "1-1")]
    assert serial.serial_for_url(url, do_not_open=True).port == "/dev/ttyACM1"
    ports.pop()
    with pytest.raises(serial.SerialException, match="no ports"):
        serial.serial_for_url(url, do_not_open=True)


@pytest.mark.parametrize("active_low", [False, True])
def test_a_throw_contact_is_idle_but_for_one_pulse_after_a_tone(chip, loopback, active_low):
    setup, idle = MachineSetup("contact", gpio_chip=chip.path, active_low=active_low), int(active_low)
    with loopback.listening() as heard, closing(Link(partial(ContactPort, setup))) as link:
        link.arm()
        link.machine.throw(LOB)
        link.until(lambda: np.abs(heard()).max() > 0.5)
        assert (chip.line, chip.levels) == (setup.gpio_line, [idle])
        link.until(lambda: link.releases)
        sound = heard()
    assert chip.levels == [idle, 1 - idle, idle]
    assert np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound) == pytest.approx(TONE_HZ, abs=5)


def test_without_a_speaker_for_the_tone_the_contact_never_closes(chip, monkeypatch):
    def no_portaudio():
        raise SidelineError("No sound")

    monkeypatch.setattr("pipeline.rig.contact_machine.portaudio", no_portaudio)
    with closing(Link(partial(ContactPort, MachineSetup("contact", gpio_chip=chip.path)))) as link:
        link.arm()
        link.machine.throw(LOB)
        link.until(lambda: "No sound" in link.machine.problem)
        link.wait_out_a_tone()
    assert (chip.levels, link.releases) == ([0], [])
