"""This firmware runs on a Raspberry Pi Pico, wired as docs/wiring.md shows. `main.py` calls `run()`."""

import select
import sys
import time

import micropython
from machine import PWM, WDT, Pin

from .controller import LIMITS, Board, Controller

_SETPOINT_PINS = (2, 4, 6, 8)  # azimuth, elevation, speed and spin
_ENABLE_PIN, _FEED_PIN, _BUZZER_PIN = 10, 11, 12
_READY_PIN, _BALL_PIN, _STOP_LOOP_PIN = 13, 14, 15
_SERVICE_PIN = 16
_PWM_HZ = 1000
_FULL_DUTY = 65535
_DRIVES_NOTICE_MS = 200
_RESET_AFTER_MS = 1000  # the chip resets itself if the loop hangs for this long
_MOST_BYTES_A_STEP = 128


class PicoBoard(Board):
    """The Pico's board drives the machine and reads its sensors through the pins."""

    def __init__(self) -> None:
        self._setpoints = [PWM(Pin(pin), freq=_PWM_HZ, duty_u16=0) for pin in _SETPOINT_PINS]
        self._enable = Pin(_ENABLE_PIN, Pin.OUT, value=0)
        self._feed = Pin(_FEED_PIN, Pin.OUT, value=0)
        self._buzzer = Pin(_BUZZER_PIN, Pin.OUT, value=0)
        self._ready = Pin(_READY_PIN, Pin.IN, Pin.PULL_UP)
        self._ball = Pin(_BALL_PIN, Pin.IN, Pin.PULL_UP)
        self._stop_loop = Pin(_STOP_LOOP_PIN, Pin.IN, Pin.PULL_UP)
        self._aimed = 0
        self._passed = False
        self._ball.irq(self._note_ball, Pin.IRQ_FALLING)

    def _note_ball(self, _: Pin) -> None:
        self._passed = True

    def aim(self, *values: int) -> None:
        for n, (low, high) in enumerate(LIMITS):
            self._setpoints[n].duty_u16((values[n] - low) * _FULL_DUTY // (high - low))
        self._enable.on()
        self._aimed = time.ticks_ms()

    def idle(self) -> None:
        self._enable.off()

    def tone(self, on: bool) -> None:
        self._buzzer.value(on)

    def feed(self, on: bool) -> None:
        if on:  # a ball that is on its way when the feeder stops must still be noticed
            self._passed = False
        self._feed.value(on)

    def ready(self) -> bool:
        """The drives need a moment to notice a new set point and withdraw their signal."""
        return time.ticks_diff(time.ticks_ms(), self._aimed) > _DRIVES_NOTICE_MS and not self._ready.value()

    def ball_left(self) -> bool:
        return self._passed

    def emergency(self) -> bool:
        """The loop is closed when all is well, so a cut wire also stops the machine."""
        return bool(self._stop_loop.value())


def run() -> None:
    board = PicoBoard()
    # With the service jumper in, the prompt stays free for an update.
    if Pin(_SERVICE_PIN, Pin.IN, Pin.PULL_UP).value():
        try:
            _serve(Controller(board))
        finally:
            board.feed(False)
            board.idle()


def _serve(controller: Controller) -> None:
    watchdog, port = WDT(timeout=_RESET_AFTER_MS), select.poll()
    micropython.kbd_intr(-1)  # noise on the line must not act as Ctrl+C
    port.register(sys.stdin, select.POLLIN)
    now_ms, ticks = 0, time.ticks_ms()
    while True:
        watchdog.feed()
        elapsed = time.ticks_diff(time.ticks_ms(), ticks)
        now_ms, ticks = now_ms + elapsed, time.ticks_add(ticks, elapsed)
        received = b""
        while len(received) < _MOST_BYTES_A_STEP and port.poll(0):
            received += sys.stdin.buffer.read(1)
        sys.stdout.buffer.write(controller.step(now_ms, received))
        time.sleep_ms(1)
