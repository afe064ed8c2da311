"""A trigger is a contact that starts a take: a GPIO input, or a serial port's handshake line."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from pipeline.errors import describe
from pipeline.rig.gpio import open_line
from pipeline.rig.machine import Port, open_serial
from pipeline.rig.setup import TriggerSetup

_POLL_S = 0.002
_REOPEN_S = 0.5


class Debounce:
    """A contact counts once it has stayed closed for a while, after staying open as long."""

    def __init__(self, hold_s: float) -> None:
        self._hold_s, self._since_s = hold_s, 0.0
        self._raw = self._settled = True  # a contact that is closed at the start is not a throw

    def closed_at(self, closed: bool, now_s: float) -> float | None:
        if closed != self._raw:
            self._raw, self._since_s = closed, now_s
        if closed != self._settled and now_s - self._since_s >= self._hold_s:
            self._settled = closed
            return self._since_s if closed else None
        return None


def _handshake(port: Port, line: str) -> bool:
    _ = port.in_waiting  # raises once the adapter is unplugged; on Windows its lines would only read as open
    return getattr(port, line)


@contextmanager
def _contact(setup: TriggerSetup) -> Iterator[Callable[[], bool]]:
    if setup.kind == "gpio":
        bias = "pull_up" if setup.active_low else "pull_down"
        with closing(open_line(setup.gpio_chip, setup.gpio_line, "in", bias=bias, inverted=setup.active_low)) as line:
            yield line.read
    else:
        with closing(open_serial(setup.port)) as port:  # opening raises RTS and DTR, which feed the contact
            yield partial(_handshake, port, setup.line)


class ContactTrigger:
    """The trigger watches a contact on a thread of its own, and opens it again when it fails."""

    def __init__(self, setup: TriggerSetup, on_release: Callable[[float], None]) -> None:
        self._setup, self._on_release = setup, on_release
        self.problem = ""
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="trigger", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with _contact(self._setup) as is_closed:
                    self.problem = ""
                    self._watch(is_closed)
            except Exception as error:  # termios has errors of its own
                self.problem = f"The trigger is not connected ({describe(error)})"
                self._closed.wait(_REOPEN_S)

    def _watch(self, is_closed: Callable[[], bool]) -> None:
        """On Windows, an event's timeout and the monotonic clock can move in steps nearly as long as the debounce."""
        debounce = Debounce(self._setup.debounce_s)
        while not self._closed.is_set():
            time.sleep(_POLL_S)
            if (closed_s := debounce.closed_at(is_closed(), time.perf_counter())) is not None:
                ago_s = time.perf_counter() - closed_s
                self._on_release(time.monotonic() - ago_s + self._setup.release_after_s)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(2)
