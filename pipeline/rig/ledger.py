"""Every ball that left is counted once, and gets a take or a reason why it has none."""

import math
import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.rig.capture import Standby
from pipeline.rig.drill import Drill
from pipeline.rig.ordered_ball import BallFate
from pipeline.rig.setup import Timing
from pipeline.rig.take_writer import TakeFailed, TakeOrder
from pipeline.rig.takes import PendingTake, Take
from resources.firmware.controller import FEED_WITHIN_MS

_AWAIT_LINK_S = 2.0  # a link that comes back this soon after a doubtful take still decides whether it is kept


@dataclass(frozen=True)
class TakeBegun:
    """A ball has left, or may have, and its take is being recorded."""

    pending: PendingTake


@dataclass(frozen=True)
class TakeLost:
    """Nothing of a throw could be recorded."""

    attempt_id: str
    cause: str


@dataclass(frozen=True)
class TakeWithdrawn:
    """A take was begun in doubt, and the controller has since said that no ball left."""

    attempt_id: str


TakeEvent = TakeBegun | Take | TakeLost | TakeWithdrawn


@dataclass
class _Throw:
    pending: PendingTake
    drill: Drill | None
    fate: BallFate = BallFate.WAITING
    expected_s: float | None = None
    """It says when the ball should leave, once it is due."""
    released_s: float | None = None
    begun: bool = False
    result: Take | TakeFailed | None = None
    result_s: float = 0.0
    """It says when the result came."""


class TakeLedger:
    """The ledger orders takes from the capture process and settles their results. Any thread may call it."""

    def __init__(self, root: Path, timing: Timing, send: Callable[[TakeOrder | Standby], None]) -> None:
        self._root, self._timing, self._send = root, timing, send
        self._lock = threading.RLock()
        self._throws: dict[str, _Throw] = {}
        self._unsettled: dict[str, _Throw] = {}
        self._ordered: _Throw | None = None
        self._events: list[TakeEvent] = []
        self.newest: PendingTake | None = None
        """This is the take that began last."""
        self.released_s = self.recording_until_s = -math.inf

    @property
    def ball_fate(self) -> BallFate:
        """Return what is known of the ball that the machine was last asked for."""
        return self._ordered.fate if self._ordered else BallFate.STAYED

    @property
    def takes_due(self) -> int:
        """Return how many takes are still to be handed over, or may yet begin."""
        with self._lock:
            return len(self._unsettled) + sum(not isinstance(event, TakeBegun) for event in self._events)

    def trigger(self, pending: PendingTake, drill: Drill | None, release_s: float) -> None:
        """Record a throw that the machine was not asked for. Several triggers of one throw make one take."""
        with self._lock:
            if release_s >= self.recording_until_s:
                self._confirm(self._new_throw(pending, drill), release_s)

    def order(self, pending: PendingTake, drill: Drill | None) -> None:
        """The machine is being asked for a ball."""
        with self._lock:
            if self.ball_fate is BallFate.DUE:  # it was called off, and has not been counted since
                self.follow(BallFate.STAYED)
            self._ordered = self._new_throw(pending, drill)

    def expect_ball(self, release_s: float) -> None:
        """From now on the ball may leave while this process is frozen, so capture stands by to record it alone."""
        with self._lock:
            if (throw := self._ordered) and throw.fate is BallFate.WAITING:
                throw.fate, throw.expected_s = BallFate.DUE, release_s
                self._unsettled[throw.pending.attempt_id] = throw
                self._send(Standby(self._doubtful_order(throw.pending, release_s)))

    def ball_left(self, release_s: float) -> None:
        """The ordered ball has left, perhaps after a stop or while the link was lost."""
        with self._lock:
            if self._ordered and self._ordered.fate is not BallFate.LEFT:
                self._confirm(self._ordered, release_s)

    def follow(self, fate: BallFate) -> None:
        """Take note of what the link knows of the ordered ball. Only `ball_left` confirms one, since it has a time."""
        with self._lock:
            throw = self._ordered
            if throw is None or throw.fate in (BallFate.LEFT, fate) or fate in (BallFate.LEFT, BallFate.WAITING):
                return
            throw.fate = fate
            if fate is BallFate.UNKNOWN and throw.expected_s is not None:
                self._begin(throw, self._doubtful_order(throw.pending, throw.expected_s))
            elif fate is BallFate.STAYED and not throw.begun:
                self._send(Standby(None))
                if throw.result is None:
                    self._unsettled.pop(throw.pending.attempt_id, None)

    def receive(self, result: Take | TakeFailed) -> None:
        with self._lock:
            attempt_id = result.attempt.id if isinstance(result, Take) else result.attempt_id
            throw = self._unsettled[attempt_id] = self._throws[attempt_id]
            throw.result, throw.result_s = result, time.monotonic()

    def events(self, closing: bool = False) -> list[TakeEvent]:
        """Return what has happened since the last call.

        A take in doubt waits a moment for the link, unless `closing`.
        """
        with self._lock:
            for attempt_id, throw in list(self._unsettled.items()):
                in_doubt = throw.fate in (BallFate.DUE, BallFate.UNKNOWN)
                waits = in_doubt and not closing and time.monotonic() - throw.result_s < _AWAIT_LINK_S
                if throw.result and not waits:
                    del self._unsettled[attempt_id]
                    self._settle(throw, throw.result)
            events, self._events = self._events, []
        return events

    def _new_throw(self, pending: PendingTake, drill: Drill | None) -> _Throw:
        attempt_id = str(uuid.uuid4())
        self._throws[attempt_id] = throw = _Throw(replace(pending, attempt_id=attempt_id), drill)
        return throw

    def _take_order(self, pending: PendingTake, release_s: float) -> TakeOrder:
        end_s = release_s + pending.thrown.flight_s + self._timing.after_s
        return TakeOrder(pending, release_s - self._timing.before_s, release_s, end_s)

    def _doubtful_order(self, pending: PendingTake, expected_s: float) -> TakeOrder:
        """Return an order that is long enough for the slowest feed."""
        order = self._take_order(replace(pending, in_doubt=True), expected_s)
        return replace(order, end_s=order.end_s + FEED_WITHIN_MS / 1000)

    def _confirm(self, throw: _Throw, release_s: float) -> None:
        throw.fate, throw.released_s = BallFate.LEFT, release_s
        self.released_s = max(self.released_s, release_s)
        self._begin(throw, self._take_order(throw.pending, release_s))
        if throw.drill and not throw.drill.finished:
            throw.drill.count_throw()

    def _begin(self, throw: _Throw, order: TakeOrder) -> None:
        if not throw.begun:
            throw.begun, self.newest = True, throw.pending
            self.recording_until_s = max(self.recording_until_s, order.end_s)
            self._unsettled[throw.pending.attempt_id] = throw
            self._events.append(TakeBegun(throw.pending))
            self._send(order)

    def _settle(self, throw: _Throw, result: Take | TakeFailed) -> None:
        attempt_id = throw.pending.attempt_id
        take = result if isinstance(result, Take) else result.kept
        throw.result = None
        if throw.fate is BallFate.STAYED:
            if take:
                take.discard(self._root)
            if throw.begun:
                self._events.append(TakeWithdrawn(attempt_id))
            return
        if not throw.begun:
            throw.begun = True
            self._events.append(TakeBegun(throw.pending))
        if take:
            self._events.append(_without_doubt(take, throw))
        elif isinstance(result, TakeFailed):
            self._events.append(TakeLost(attempt_id, result.cause))


def _without_doubt(take: Take, throw: _Throw) -> Take:
    """A take that was begun in doubt gets the true time of its release, if that is known by now."""
    if not take.in_doubt or throw.released_s is None or throw.expected_s is None:
        return take
    return take.confirmed(later_by_s=throw.released_s - throw.expected_s)
