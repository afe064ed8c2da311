"""The controller decides when a machine may throw. The board, the simulator and a contact-only machine all run it.

Angles are in tenths of a degree, speed in cm/s, spin in rpm and time in ms.
"""

from .wire import VERSION, Parser, frame

DISARMED, ARMED, AIMING, WARNING, FEEDING = range(5)
FINE, REFUSED, OUT_OF_RANGE, WATCHDOG, EMERGENCY, JAMMED = range(6)
WATCHDOG_MS = 700
TONE_MS = 1000
GO_AHEAD_WITHIN_MS = 400
"""It says how long after the tone's second the feeder waits for a heartbeat."""
AIM_WITHIN_MS = 8000
FEED_WITHIN_MS = 1500
OLDEST_AGE_MS = 60000  # the time since the last release is reported as no more than this
LIMITS = ((-450, 450), (-50, 450), (500, 3000), (0, 800))
"""The limits are for azimuth, elevation, speed and spin. Set them to what the machine can safely do."""


class Board:
    """A board is what the controller drives. This one gives the answers of a machine with no sensors."""

    def aim(self, *values: int) -> None:
        """Start the drives towards an azimuth, elevation, speed and spin."""

    def idle(self) -> None:
        """Stop the drives."""

    def tone(self, on: bool) -> None:
        raise NotImplementedError

    def feed(self, on: bool) -> None:
        raise NotImplementedError

    def ready(self) -> bool:
        return True

    def ball_left(self) -> bool:
        return True

    def emergency(self) -> bool:
        return False


class Controller:
    """The controller obeys the protocol's commands, and disarms on any fault."""

    def __init__(self, board: Board, limits: tuple = LIMITS) -> None:
        self._board, self._limits, self._parser = board, limits, Parser()
        self._session = self._sequence = self._throws = 0
        self._now = self._heard = self._entered = self._released = 0
        self._fed = 0
        self._ball_due = False  # from the start of a feed until its ball is counted or given up, even if disarmed
        self._epoch = 0  # changes at every disarming, so that a command from before one is void
        self._disarm(FINE)

    def step(self, now_ms: int, received: bytes) -> bytes:
        """Call every few milliseconds with what has arrived. It returns what to send."""
        self._now = now_ms
        before, asked = (self.state, self._throws), False
        self._guard()
        for word, numbers in self._parser.feed(received):
            asked = self._obey(word, numbers) or asked
        self._count_ball()
        self._advance()
        if not asked and (self.state, self._throws) == before:
            return b""
        age = min(now_ms - self._released, OLDEST_AGE_MS)
        return frame(
            "STATE", VERSION, self._session, self._sequence, self.state, self._fault, self._epoch, self._throws, age
        )

    def _guard(self) -> None:
        if self.state != DISARMED and self._board.emergency():
            self._disarm(EMERGENCY)
        elif self.state != DISARMED and self._now - self._heard > WATCHDOG_MS:
            self._disarm(WATCHDOG)

    def _obey(self, word: str, numbers: list) -> bool:
        """Return whether it calls for an answer."""
        if word == "HELLO" and len(numbers) == 1:
            if numbers[0] != self._session:
                self._session, self._sequence = numbers[0], 0
                self._disarm(FINE)
            return True
        if word not in ("BEAT", "STOP", "ARM", "THROW") or len(numbers) < 2:
            return False
        ours = numbers[0] == self._session != 0
        fresh = ours and numbers[1] > self._sequence
        if word == "BEAT":
            self._heard = self._now if ours else self._heard
        elif word == "STOP":  # from anyone, at any time
            self._disarm(FINE)
        elif fresh and word == "ARM":
            self._arm(numbers[2:])
        elif fresh:
            self._throw(numbers[2:])
        if fresh and word != "BEAT":
            self._sequence = numbers[1]
        return True

    def _arm(self, numbers: list) -> None:
        if self._board.emergency():
            self._disarm(EMERGENCY)
        elif self.state == DISARMED and numbers == [self._epoch]:
            self._fault, self._heard = FINE, self._now
            self._enter(ARMED)
        else:
            self._disarm(REFUSED)

    def _throw(self, numbers: list) -> None:
        if self.state != ARMED or len(numbers) != 6 or numbers[:2] != [self._epoch, self._throws + 1]:
            self._disarm(self._fault or REFUSED)
        elif all(low <= numbers[2 + n] <= high for n, (low, high) in enumerate(self._limits)):
            self._board.aim(*numbers[2:])
            self._enter(AIMING)
        else:
            self._disarm(OUT_OF_RANGE)

    def _count_ball(self) -> None:
        if not self._ball_due:
            return
        if self._board.ball_left():
            self._ball_due, self._throws, self._released = False, self._throws + 1, self._now
            if self.state == FEEDING:
                self._enter(ARMED)
        elif self._now - self._fed > FEED_WITHIN_MS:
            self._ball_due = False
            if self.state == FEEDING:
                self._disarm(JAMMED)

    def _advance(self) -> None:
        spent = self._now - self._entered
        if self.state == AIMING:
            if self._board.ready() and not self._ball_due:
                self._enter(WARNING)
            elif spent > AIM_WITHIN_MS:
                self._disarm(JAMMED)
        elif self.state == WARNING:
            # Only a heartbeat that arrives after the whole tone shows that nobody is trying to stop the throw.
            if spent > TONE_MS + GO_AHEAD_WITHIN_MS:
                self._disarm(WATCHDOG)
            elif self._heard - self._entered >= TONE_MS:
                self._ball_due, self._fed = True, self._now
                self._enter(FEEDING)

    def _enter(self, state: int) -> None:
        self.state, self._entered = state, self._now
        self._board.feed(state == FEEDING)
        self._board.tone(state == WARNING)

    def _disarm(self, fault: int) -> None:
        self._fault, self._epoch = fault, self._epoch + 1
        self._enter(DISARMED)
        self._board.idle()
