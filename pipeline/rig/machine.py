"""This module is the computer's end of the link to a passing machine."""

import logging
import re
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import fields
from typing import Protocol

import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from pipeline.catch.passes import Pass
from pipeline.errors import SidelineError, describe
from pipeline.rig.ordered_ball import OLD_VERSION, BallFate, OrderedBall, Status
from resources.firmware import controller
from resources.firmware.wire import VERSION, Parser, frame

LOST_S = controller.WATCHDOG_MS / 1000
_READ_TIMEOUT_S = 0.02
_WRITE_TIMEOUT_S = 0.1
_POLL_S = 0.005
_SESSION_NUMBERS = 2**29
_RESEND_S = 0.15
_REOPEN_S = 0.5
_BEAT_S = 0.1
_BEAT_IN_TONE_S = 0.05  # the ball waits for the first heartbeat after the tone
_FRESH_S = 0.25  # the controller is heard several times in this long
_ASK_FOR_STATUS = frame("BEAT", 0, 0)  # it is answered, but belongs to no session, so it keeps nothing armed
log = logging.getLogger(__name__)
_FAULTS = {
    controller.REFUSED: "The machine refused a command",
    controller.OUT_OF_RANGE: "The pass is outside the machine's own limits",
    controller.WATCHDOG: "The machine missed the heartbeat",
    controller.EMERGENCY: "The emergency stop is pressed",
    controller.JAMMED: "No ball left the machine",
}


class Port(Protocol):
    """A port is the part of a serial port that the link uses."""

    @property
    def in_waiting(self) -> int: ...
    def read(self, size: int) -> bytes: ...
    def write(self, data: bytes, /) -> int | None: ...
    def close(self) -> None: ...


def port_names() -> list[str]:
    """A USB adapter is named by its identity, since its device name changes with each replug."""
    return [_usb_url(port) if port.vid else port.device for port in list_ports.comports()]


def _usb_url(port: ListPortInfo) -> str:
    """Adapters without a serial number differ only by the socket that they are in."""
    identity = port.usb_info().split(" LOCATION")[0] if port.serial_number else port.usb_info()
    pattern = re.escape(identity).replace("\\ ", " ").replace("\\&", "\\x26")  # pyserial splits its URL at &
    return f"hwgrep://{pattern}( |$)"


def open_serial(url: str, baud: int = 9600) -> serial.Serial:
    write_s = None if url.lower().startswith("rfc2217:") else _WRITE_TIMEOUT_S  # that handler refuses a write timeout
    try:
        return serial.serial_for_url(url, baud, timeout=_READ_TIMEOUT_S, write_timeout=write_s, exclusive=True)
    except (ValueError, re.error) as error:
        raise SidelineError(str(error)) from None


class Machine:
    """The link reconnects by itself, always disarmed. A command is sent again only with its own sequence number."""

    def __init__(self, open_port: Callable[[], Port], on_release: Callable[[float], None]) -> None:
        """`on_release` is called on the link's thread, with the time of the release."""
        self._open_port, self._on_release = open_port, on_release
        self._lock = threading.RLock()
        self._port: Port | None = None
        self._status: Status | None = None
        self._ball: OrderedBall | None = None
        self._unanswered = b""
        self._session = self._sequence = 0
        self._heard_s = self._sent_s = self._ordered_s = self._beaten_s = 0.0
        self.problem = "The machine is connecting"
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="machine", daemon=True)
        self._thread.start()

    @property
    def state(self) -> int:
        return status.state if (status := self._status) else controller.DISARMED

    @property
    def busy(self) -> bool:
        """Return whether a command still awaits its acknowledgement."""
        return bool(self._unanswered)

    @property
    def fault(self) -> str:
        """Return why the controller last disarmed itself."""
        return _FAULTS.get(status.fault, "") if (status := self._status) else ""

    @property
    def has_old_firmware(self) -> bool:
        return (status := self._status) is not None and status.version == OLD_VERSION

    @property
    def ball_fate(self) -> BallFate:
        """Return what is known of the ball that was ordered last."""
        with self._lock:
            return self._ball.fate(connected=self._status is not None) if self._ball else BallFate.STAYED

    def beat(self, on_due: Callable[[float], None] = lambda _: None) -> None:
        """Call it often from the operator's event loop, never from a thread that would outlive its freezing.

        `on_due` gets the expected time of a feed, just before the first heartbeat that could let that ball go.
        """
        with self._lock:
            now_s, session = time.monotonic(), self._session
            if self._status is None or now_s - self._heard_s > _FRESH_S:
                return  # a ball must not leave unheard, as it would if only the line back were cut
            announced = self._ball if self._status.state == controller.WARNING else None
            if now_s - self._beaten_s < (_BEAT_IN_TONE_S if announced else _BEAT_S):
                return
            if announced and announced.holds_back_heartbeat(now_s):
                return
            feed_s = announced.note_heartbeat(now_s) if announced else None
            self._beaten_s = now_s
        if feed_s is not None:
            on_due(feed_s)
        self._write(frame("BEAT", session, 0))

    def arm(self) -> None:
        with self._lock:
            self._order("ARM", [self._idle_status().epoch])

    def throw(self, thrown: Pass) -> None:
        # The protocol counts in tenths of a degree, in cm/s and in rpm.
        values = thrown.azimuth_deg * 10, thrown.elevation_deg * 10, thrown.speed_m_s * 100, thrown.spin_rpm
        with self._lock:
            status = self._idle_status()
            self._ball = OrderedBall(status, time.monotonic())
            self._order("THROW", [status.epoch, status.throws + 1, *map(round, values)])

    def stop(self) -> None:
        with self._lock:
            self._order("STOP", [])

    def close(self) -> None:
        """It waits a moment for the stop's answer, which tells of a ball that left just before."""
        self.stop()
        deadline_s = time.monotonic() + LOST_S + controller.FEED_WITHIN_MS / 1000
        while (self.busy or self.ball_fate is BallFate.DUE) and time.monotonic() < deadline_s:
            time.sleep(_POLL_S)
        self._closed.set()
        self._thread.join(2)

    def _idle_status(self) -> Status:
        if self._status is None or self.busy:
            raise SidelineError(self.problem or "The machine has not answered yet")
        return self._status

    def _order(self, word: str, numbers: list[int]) -> None:
        self._sequence += 1
        message = frame(word, self._session, self._sequence, *numbers)
        self._unanswered, self._sent_s = message if self._status else b"", time.monotonic()
        self._ordered_s = self._sent_s
        self._write(message)

    def _write(self, message: bytes) -> None:
        with self._lock, suppress(OSError):  # the reader notices a dead port
            if self._port:
                self._port.write(message)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with closing(self._open_port()) as port:
                    self._talk(port)
            except Exception as error:  # if this thread died, the last status would stand for ever
                if not isinstance(error, SidelineError | OSError):
                    log.exception("The link to the machine failed")
                self._lose(f"The machine is not connected ({describe(error)})")
            self._closed.wait(_REOPEN_S)

    def _talk(self, port: Port) -> None:
        parser = Parser()
        self._port = port
        self._lose("The machine has not answered the handshake")
        read_s, is_backlog = time.monotonic(), False
        try:
            while not self._closed.is_set():
                received = port.read(max(port.in_waiting, 1))
                # What piled up while this program was frozen would date a release wrongly. A new status is asked for.
                is_backlog = bool(received) and (is_backlog or time.monotonic() - read_s > _FRESH_S)
                read_s = time.monotonic()
                for word, numbers in parser.feed(received):
                    if word == "STATE" and len(numbers) == len(fields(Status)) and not is_backlog:
                        self._hear(Status(*numbers))
                self._keep_up()
        finally:
            with self._lock:
                self._port = None

    def _lose(self, problem: str) -> None:
        """A new session: the controller disarms when it hears of it, and nothing of the old one is sent again."""
        with self._lock:
            self._status, self._unanswered, self.problem = None, b"", problem
            self._session, self._sequence = 1 + secrets.randbelow(_SESSION_NUMBERS), 0

    def _hear(self, status: Status) -> None:
        released = False
        with self._lock:
            if status.version not in (OLD_VERSION, VERSION):
                self._lose(f"The machine speaks version {status.version} of the protocol, not {VERSION}")
            elif status.session == self._session:
                self._status, self._heard_s, self.problem = status, time.monotonic(), ""
                if status.sequence >= self._sequence:
                    self._unanswered = b""
                released = self._ball is not None and self._ball.hear(status, self._heard_s)
            elif self._status:
                self._lose("The machine has restarted")
        if released:
            self._on_release(self._heard_s - status.age_ms / 1000)

    def _keep_up(self) -> None:
        with self._lock:
            now_s = time.monotonic()
            if self._status and (now_s - self._heard_s > LOST_S or (self.busy and now_s - self._ordered_s > LOST_S)):
                self._lose("The link to the machine is lost")
            if self.busy or not self._status:
                if now_s - self._sent_s > _RESEND_S:
                    self._sent_s = now_s
                    self._write(self._unanswered or frame("HELLO", self._session))
            elif now_s - max(self._heard_s, self._sent_s) > _RESEND_S:
                self._sent_s = now_s
                self._write(_ASK_FOR_STATUS)
