"""Following one ordered ball through the controller's statuses, across lost links and restarts."""

from dataclasses import dataclass
from enum import Enum, auto

from resources.firmware.controller import DISARMED, FEED_WITHIN_MS, FEEDING, JAMMED, TONE_MS, WARNING

OLD_VERSION = 1
"""Its controller feeds when the tone ends unless its watchdog has run out, and counts no ball once disarmed."""

_TONE_S = TONE_MS / 1000
_COULD_FEED_FROM_S = 0.85
"""From this far into the tone a heartbeat may let the ball go, since the tone's start is heard a little late."""
_OLD_QUIET_FROM_S, _OLD_QUIET_UNTIL_S = 0.22, 0.7
"""An old controller gets no heartbeat in this part of the tone. Its watchdog of 0.7 s then runs out before the tone
does, unless a heartbeat arrives near the tone's end."""


@dataclass(frozen=True)
class Status:
    """The numbers of a STATE frame, in their order."""

    version: int
    session: int
    sequence: int
    state: int
    fault: int
    epoch: int
    throws: int
    age_ms: int
    """Since the last release."""


class BallFate(Enum):
    """What the computer knows of an ordered ball."""

    WAITING = auto()
    """It cannot have been fed yet."""
    DUE = auto()
    """It may be fed at any moment, and the controller will say."""
    LEFT = auto()
    STAYED = auto()
    UNKNOWN = auto()
    """It may have left, and the controller cannot be asked or has forgotten."""


class OrderedBall:
    """One throw, from its order until the controller has counted it or cannot count it any more."""

    def __init__(self, before: Status) -> None:
        self._before = before
        self._is_old = before.version == OLD_VERSION
        self._tone_s: float | None = None
        self._disarmed_s: float | None = None
        self._due = self._seen_feeding = self._left = self._forgotten = False

    def holds_back_heartbeat(self, now_s: float) -> bool:
        if not self._is_old or self._tone_s is None:
            return False
        return _OLD_QUIET_FROM_S < now_s - self._tone_s < _OLD_QUIET_UNTIL_S

    def note_heartbeat(self, now_s: float) -> float | None:
        """Returns when the feed is expected, if this is the first heartbeat that could bring it about."""
        could_feed_from_s = _OLD_QUIET_UNTIL_S if self._is_old else _COULD_FEED_FROM_S
        if self._due or self._tone_s is None or now_s - self._tone_s < could_feed_from_s:
            return None
        self._due = True
        return max(self._tone_s + _TONE_S, now_s)

    def hear(self, status: Status, now_s: float) -> bool:
        """Returns whether this status is the first to say that the ball has left."""
        if self._left or self._forgotten:
            return False
        # Both counts only rise while the controller runs, and a new session always raises the epoch.
        least_epoch = self._before.epoch + 1 if status.session != self._before.session else self._before.epoch
        if status.epoch < least_epoch or status.throws < self._before.throws:
            self._forgotten = True
        elif status.throws > self._before.throws:
            self._left = True
        elif status.state == WARNING and self._tone_s is None:
            self._tone_s = now_s
        elif status.state == FEEDING:
            self._due = self._seen_feeding = True
        elif status.state == DISARMED and self._disarmed_s is None:
            self._disarmed_s = now_s
            self._forgotten = self._is_old and self._seen_feeding and status.fault != JAMMED
        return self._left

    def fate(self, status: Status | None, now_s: float) -> BallFate:
        """`status` is None while the link is lost."""
        if self._left:
            return BallFate.LEFT
        if not self._due:
            called_off = status is None or self._forgotten or self._disarmed_s is not None
            return BallFate.STAYED if called_off else BallFate.WAITING
        if self._forgotten:
            return BallFate.UNKNOWN
        if self._disarmed_s is not None and now_s - self._disarmed_s > FEED_WITHIN_MS / 1000:
            return BallFate.STAYED
        return BallFate.UNKNOWN if status is None else BallFate.DUE
