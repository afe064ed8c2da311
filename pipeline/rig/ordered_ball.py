"""An ordered ball is followed through the controller's statuses, across lost links and restarts."""

from dataclasses import dataclass
from enum import Enum, auto

from resources.firmware.controller import DISARMED, FEED_WITHIN_MS, FEEDING, JAMMED, TONE_MS, WARNING

OLD_VERSION = 1
"""Its controller feeds when the tone ends unless its watchdog has run out, and counts no ball once disarmed."""

_TONE_S = TONE_MS / 1000
_COULD_FEED_FROM_S = 0.85
"""From this far into the tone a heartbeat may let the ball go, since the tone's start is not known exactly."""
_OLD_QUIET_FROM_S, _OLD_QUIET_UNTIL_S = 0.22, 0.7
"""An old controller gets no heartbeat in this part of the tone. Its watchdog of 0.7 s then runs out before the tone
does, unless a heartbeat arrives near the tone's end."""


@dataclass(frozen=True)
class Status:
    """A status holds the numbers of a STATE frame, in their order."""

    version: int
    session: int
    sequence: int
    state: int
    fault: int
    epoch: int
    throws: int
    age_ms: int
    """This much time has passed since the last release."""


class BallFate(Enum):
    """A ball's fate is what the computer knows of it once it is ordered."""

    WAITING = auto()
    """It cannot have been fed yet."""
    DUE = auto()
    """It may be fed at any moment, and the controller will say."""
    LEFT = auto()
    STAYED = auto()
    UNKNOWN = auto()
    """It may have left, and the controller cannot be asked or has forgotten."""


class OrderedBall:
    """This follows one throw, from its order until the controller has counted it or cannot count it any more."""

    def __init__(self, before: Status, ordered_s: float) -> None:
        self._before, self._heard_s = before, ordered_s
        self._is_old = before.version == OLD_VERSION
        self._tone_s: float | None = None
        self._disarmed_s: float | None = None
        self._due = self._seen_feeding = False
        self._final: BallFate | None = None

    def holds_back_heartbeat(self, now_s: float) -> bool:
        if not self._is_old or self._tone_s is None:
            return False
        return _OLD_QUIET_FROM_S < now_s - self._tone_s < _OLD_QUIET_UNTIL_S

    def note_heartbeat(self, now_s: float) -> float | None:
        """Return when the feed is expected, if this is the first heartbeat that could bring it about."""
        could_feed_from_s = _OLD_QUIET_UNTIL_S if self._is_old else _COULD_FEED_FROM_S
        if self._due or self._tone_s is None or now_s - self._tone_s < could_feed_from_s:
            return None
        self._due = True
        return max(self._tone_s + _TONE_S, now_s)

    def hear(self, status: Status, now_s: float) -> bool:
        """Return whether this status is the first to say that the ball has left."""
        if self._final:
            return False
        # Both counts only rise while the controller runs, and a new session always raises the epoch.
        least_epoch = self._before.epoch + 1 if status.session != self._before.session else self._before.epoch
        if status.epoch < least_epoch or status.throws < self._before.throws:
            self._final = BallFate.UNKNOWN if self._due else BallFate.STAYED
        elif status.throws > self._before.throws:
            self._final = BallFate.LEFT
        elif status.state == WARNING and self._tone_s is None:
            self._tone_s = self._heard_s  # the earliest that it can have begun
        elif status.state == FEEDING:
            self._due = self._seen_feeding = True
        elif status.state == DISARMED:
            self._hear_disarmed(status, now_s)
        self._heard_s = now_s
        return self._final is BallFate.LEFT

    def _hear_disarmed(self, status: Status, now_s: float) -> None:
        """A ball that was being fed can still come out, and the controller watches for it a while longer."""
        if self._disarmed_s is None:
            self._disarmed_s = now_s
        if status.fault == JAMMED or now_s - self._disarmed_s > FEED_WITHIN_MS / 1000:
            self._final = BallFate.STAYED
        elif self._is_old:
            self._final = BallFate.UNKNOWN if self._seen_feeding else BallFate.STAYED

    def fate(self, connected: bool) -> BallFate:
        if self._final:
            return self._final
        if self._due:
            return BallFate.DUE if connected else BallFate.UNKNOWN
        return BallFate.WAITING if connected and self._disarmed_s is None else BallFate.STAYED
