"""A recording session applies the safety rules. The window and the command line both drive it with `tick`."""

import shutil
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from pipeline.errors import SidelineError
from pipeline.rig.capture import Calibrated, Capture, Loud, Request, SimulatorAt
from pipeline.rig.contact_machine import ContactPort
from pipeline.rig.drill import Drill, DrillPlan
from pipeline.rig.ledger import TakeEvent, TakeLedger
from pipeline.rig.machine import LOST_S, Machine, open_serial
from pipeline.rig.monitor import Health
from pipeline.rig.ordered_ball import BallFate
from pipeline.rig.setup import RigSetup
from pipeline.rig.take_writer import TakeFailed
from pipeline.rig.takes import PendingTake, Take, interrupted_takes
from pipeline.rig.triggers import ContactTrigger
from resources.firmware.controller import ARMED, DISARMED, FEEDING, TONE_MS

TICK_S = 0.033
MIN_FREE_BYTES = 300_000_000
_CHECK_DISK_S = 0.1
_STALL_S = 0.25
_STARTING_S = 8
_SUSPECT_STILL_S = 5  # a live sensor's noise shows at each key frame of a stream, and those come sooner than this
_ANSWER_WITHIN_S = 0.9


def _free_bytes(root: Path) -> int:
    try:
        return shutil.disk_usage(root).free
    except OSError:  # as when a drive is pulled out
        return 0


class Session:
    """A session is a connected rig, with the rules for when it may throw and when it must stop."""

    def __init__(self, root: Path, setup: RigSetup) -> None:
        self._root, self.setup = root, setup
        self.next_take = PendingTake(simulated=setup.simulated, receiver_area=setup.receiver.region)
        """It says who, where and which pass, for a throw outside a drill."""
        self.health, self.free_bytes = Health(), _free_bytes(root)
        self.armed = False
        self.alarm = ""
        """It says why it last stopped by itself."""
        self.drill: Drill | None = None
        self._lock = threading.RLock()
        self._ball_ordered = False
        self._ticked_s = self._disk_checked_s = time.monotonic()
        self._starting_until_s = self._ticked_s + _STARTING_S
        self._asked_s: float | None = None
        self.capture = Capture(root, setup)
        self._ledger = TakeLedger(root, setup.timing, lambda order: self.capture.send(order))
        self.machine: Machine | None = None
        self._release_after_feed_s = self._release_after_report_s = 0.0
        if setup.machine.kind == "contact" and not setup.simulated:
            self._release_after_feed_s = setup.trigger.release_after_s
            self._release_after_report_s = setup.trigger.release_after_s - setup.machine.pulse_s  # the pulse's end
            self.machine = Machine(partial(ContactPort, setup.machine), self._ball_reported)
        elif setup.machine.kind == "serial" and not setup.simulated:
            self.machine = Machine(partial(open_serial, setup.machine.port, setup.machine.baud), self._ball_reported)
        self.trigger = ContactTrigger(setup.trigger, self.release) if setup.trigger.kind in ("gpio", "serial") else None

    @property
    def starting(self) -> bool:
        """Return whether a device that is not ready may only be slow to open."""
        return self._ticked_s < self._starting_until_s

    @property
    def drill_under_way(self) -> Drill | None:
        return self.drill if self.drill and not self.drill.finished else None

    @property
    def newest(self) -> PendingTake | None:
        """Return the take that began last."""
        return self._ledger.newest

    @property
    def takes_due(self) -> int:
        return self._ledger.takes_due

    @property
    def recording(self) -> bool:
        return time.monotonic() < self._ledger.recording_until_s

    @property
    def throwing(self) -> bool:
        return self.armed and self._ball_ordered and self._ledger.ball_fate is not BallFate.LEFT

    @property
    def in_play(self) -> bool:
        """Return whether a throw is announced, or a drill is neither paused nor over."""
        return self.throwing or (self.drill_under_way is not None and not self.drill_under_way.paused)

    @property
    def ball_in_doubt(self) -> bool:
        """Return whether the last ball may have left although the machine has not said so."""
        return self._ledger.ball_fate is BallFate.UNKNOWN

    @property
    def recording_problem(self) -> str:
        if not self.capture.process.is_alive():
            return "The capture process has died; reconnect the rig"
        if self.free_bytes < MIN_FREE_BYTES:
            return f"The disk is full or missing: under {MIN_FREE_BYTES // 10**6} MB are free"
        silent = self._asked_s is not None and self._ticked_s - self._asked_s > _ANSWER_WITHIN_S
        return self.health.camera_problem or ("Capture does not answer" if silent else "")

    @property
    def problem(self) -> str:
        """Return why it cannot be armed, if it cannot."""
        waiting = "The machine is connecting" if self.setup.has_machine else ""
        return self.recording_problem or (self.machine.problem if self.machine else waiting)

    @property
    def warning(self) -> str:
        """Name a failed device that recording can go on without."""
        return self.health.microphone_problem or (self.trigger.problem if self.trigger else "")

    @property
    def advice(self) -> str:
        """Name something to see to, although every device works."""
        if self.health.unchanged_s > _SUSPECT_STILL_S:
            return f"The picture has not changed for {_SUSPECT_STILL_S} s. Wave at the camera to check it"
        if self.machine and self.machine.has_old_firmware:
            return "The controller has old firmware, which can feed just after a cut link. Update it"
        return ""

    def arm(self) -> None:
        """Without a machine, this only lets sound start a take."""
        if self.problem:
            raise SidelineError(self.problem)
        if not self.armed:
            if self.machine:
                self.machine.arm()
            self.armed, self.alarm, self._ball_ordered = True, "", False

    def stop(self, alarm: str = "") -> None:
        """Disarm and pause. A take under way is finished, since its ball is in the air."""
        if self.machine:
            self.machine.stop()
        self.armed, self.alarm = False, alarm
        if self.drill:
            self.drill.paused = True

    def throw(self) -> None:
        if self.drill_under_way:
            raise SidelineError("A drill is under way; end it to throw by hand")
        self._throw(self.next_take, None)

    def _throw(self, pending: PendingTake, drill: Drill | None) -> None:
        self.free_bytes = _free_bytes(self._root)
        if not (self.machine and self.armed):
            raise SidelineError("Arm the machine first" if self.machine else "This rig has no machine")
        if self.problem or self.throwing or self.recording:
            raise SidelineError(self.problem or "The last throw is not over yet")
        self.setup.limits.check(pending.thrown)
        self.capture.send(pending.thrown)
        with self._lock:
            self.machine.throw(pending.thrown)
            self._ledger.order(pending, drill)
            self._ball_ordered = True

    def start_drill(self, plan: DrillPlan) -> None:
        if plan.quadrants and self.setup.machine.kind == "contact":
            raise SidelineError("This machine is aimed by hand, so it cannot throw to quadrants")
        drill = Drill(plan)
        for planned in drill.throws:
            self.setup.limits.check(planned.thrown)
        self._get_going()
        self.drill = drill

    def resume(self) -> None:
        """Go on after a pause, or say that the next athlete is ready. A pause never answers for the athlete."""
        self._get_going()
        if self.drill:
            # One key pauses and says ready: a pause that comes just too late must not call the next throw.
            if self.drill.awaits_ready and not self.drill.paused and self.recording:
                raise SidelineError("The last throw is not over yet")
            self.drill.awaits_ready &= self.drill.paused
            self.drill.paused = False

    def pause(self) -> None:
        """A throw that is already announced is called off, which disarms."""
        if self.throwing:
            self.stop()
        if self.drill:
            self.drill.paused = True

    def end_drill(self) -> None:
        self.pause()
        self.drill = None

    def _get_going(self) -> None:
        if self.setup.has_machine and not self.armed:
            raise SidelineError("Arm the machine first")
        self.alarm = ""

    def _coming(self) -> tuple[PendingTake, Drill | None]:
        if self.drill and self.drill.running:
            coming = self.drill.coming
            return replace(self.next_take, athlete=coming.athlete, thrown=coming.thrown), self.drill
        return self.next_take, None

    def record_now(self) -> None:
        """Start a take at the operator's word, or say why not."""
        if self.recording_problem:
            raise SidelineError(self.recording_problem)
        if self.recording:
            raise SidelineError("A take is already being recorded")
        if self.throwing:
            raise SidelineError("The machine is about to throw, and that starts its own take")
        self.release(time.monotonic())

    def release(self, time_s: float) -> None:
        """Take a trigger, on any thread. It cannot stand for a throw that the machine has yet to make."""
        with self._lock:
            if self.machine is None:
                pending, drill = self._coming()
                self._ledger.trigger(pending, drill, time_s)
            elif self.throwing:
                if self.machine.state == FEEDING:
                    self._ledger.ball_left(time_s)
            elif self._ledger.ball_fate is BallFate.DUE:  # the stop came too late for it
                self._ledger.ball_left(time_s)
            else:
                self._ledger.trigger(self.next_take, None, time_s)

    def _ball_due(self, feed_s: float) -> None:
        self._ledger.expect_ball(feed_s + self._release_after_feed_s)

    def _follow_ball(self, fate: BallFate) -> None:
        if fate in (BallFate.DUE, BallFate.UNKNOWN):  # in case the feed came sooner than the link foresaw
            self._ball_due(time.monotonic())
        self._ledger.follow(fate)

    def _ball_reported(self, report_s: float) -> None:
        with self._lock:
            self._ledger.ball_left(report_s + self._release_after_report_s)

    def tick(self) -> list[TakeEvent | Calibrated]:
        """Call every TICK_S from the loop that the operator's commands come through."""
        now_s = time.monotonic()
        gap_s, self._ticked_s = now_s - self._ticked_s, now_s
        if self.armed and self.machine and gap_s > LOST_S:
            self.stop("The program froze")
        calibrations = [result for message in self.capture.messages() if (result := self._handle(message))]
        if now_s - self._disk_checked_s >= _CHECK_DISK_S:
            self._disk_checked_s, self.free_bytes = now_s, _free_bytes(self._root)
        if self._asked_s is None:  # questions to a hung process would fill the pipe, and then hang this one
            self._asked_s = now_s
            self.capture.send(Request.HEALTH)
        if not (self.problem or self.warning):
            self._starting_until_s = 0
        if self.armed or (self.drill and self.drill.running):
            self._watch()
        if self.machine:
            if not (self.throwing and gap_s > _STALL_S):  # an Esc pressed during the stall is handled first
                self.machine.beat(self._ball_due)
            self._follow_ball(self.machine.ball_fate)
            if self.armed and self.machine.state == ARMED and not self.machine.busy:
                self._run_drill(now_s)
        return [*self._ledger.events(), *calibrations]

    def _handle(self, message: object) -> Calibrated | None:
        match message:
            case Health():
                self.health, self._asked_s = message, None
            case SimulatorAt(url):
                self.machine = Machine(partial(open_serial, url, self.setup.machine.baud), self._ball_reported)
            case Loud(time_s) if self.armed and not self.throwing:  # the warning tone is loud too
                self.release(time_s)
            case Take():
                self._ledger.receive(message)
            case TakeFailed():
                self._ledger.receive(message)
                self.stop(message.cause)
            case Calibrated():
                return message
        return None

    def _watch(self) -> None:
        if self.problem:
            self.stop(self.problem)
        elif self.machine and not self.machine.busy and self.machine.state == DISARMED:
            self.stop(self.machine.fault or "The machine has disarmed")

    def _run_drill(self, now_s: float) -> None:
        with self._lock:
            if self.drill is None or self.throwing or self.recording:
                return
            if self.drill.finished:
                self.stop()
                self.drill = None
            elif self.drill.running and now_s >= self._ledger.released_s + self.drill.interval_s - TONE_MS / 1000:
                try:
                    self._throw(*self._coming())
                except SidelineError as error:
                    self.stop(str(error))

    def close(self) -> list[Take]:
        """Return the takes that are not filed yet, those of a capture process that died included."""
        self.stop()
        if self.machine:
            self.machine.close()
            fate = self.machine.ball_fate
            self._follow_ball(BallFate.UNKNOWN if fate is BallFate.DUE else fate)  # nobody can ask any more
        if self.trigger:
            self.trigger.close()
        for message in self.capture.close():
            if isinstance(message, Take | TakeFailed):
                self._ledger.receive(message)
        takes = [event for event in self._ledger.events(closing=True) if isinstance(event, Take)]
        known = {take.attempt.id for take in takes}
        return takes + [take for take in interrupted_takes(self._root) if take.attempt.id not in known]
