"""A recording session and its safety rules. The window and the command line both drive it with `tick`."""

import shutil
import threading
import time
import uuid
from dataclasses import replace
from functools import partial
from pathlib import Path

from pipeline.errors import SidelineError
from pipeline.rig.capture import Calibrated, Capture, Loud, SimulatorAt
from pipeline.rig.contact_machine import ContactPort
from pipeline.rig.drill import Drill, DrillPlan
from pipeline.rig.machine import LOST_S, Machine, open_serial
from pipeline.rig.monitor import Health
from pipeline.rig.setup import RigSetup
from pipeline.rig.take_writer import TakeFailed, TakeOrder
from pipeline.rig.takes import Slip, Take
from pipeline.rig.triggers import ContactTrigger
from resources.firmware.controller import ARMED, DISARMED, TONE_MS

TICK_S = 0.033
MIN_FREE_BYTES = 300_000_000
_BEAT_S = 0.1


class Session:
    def __init__(self, root: Path, setup: RigSetup) -> None:
        self._root, self.setup = root, setup
        self.slip = Slip(simulated=setup.simulated)
        """Who, where and which pass, for a throw outside a drill."""
        self.health, self.free_bytes = Health(), shutil.disk_usage(root).free
        self.armed = False
        self.alarm = ""
        """Why it last stopped by itself."""
        self.drill: Drill | None = None
        self.takes_due = 0
        self._lock = threading.RLock()
        self._ordered: tuple[Slip, Drill | None] | None = None
        self._released_s = self._recording_until_s = -1e9
        self._ticked_s = self._beaten_s = self._healthy_s = time.monotonic()
        self.capture = Capture(root, setup)
        self.machine: Machine | None = None
        if setup.machine.kind == "contact" and not setup.simulated:
            delay_s = setup.trigger.release_after_s
            self.machine = Machine(partial(ContactPort, setup.machine), lambda at_s: self.release(at_s + delay_s))
        elif setup.machine.kind == "serial" and not setup.simulated:
            self.machine = Machine(partial(open_serial, setup.machine.port, setup.machine.baud), self.release)
        self.trigger = ContactTrigger(setup.trigger, self.release) if setup.trigger.kind in ("gpio", "serial") else None

    @property
    def recording(self) -> bool:
        return time.monotonic() < self._recording_until_s

    @property
    def throwing(self) -> bool:
        return self._ordered is not None and self.armed

    @property
    def recording_problem(self) -> str:
        if not self.capture.process.is_alive():
            return "The capture process has died; reconnect the rig"
        if self.free_bytes < MIN_FREE_BYTES:
            return f"The disk is full: under {MIN_FREE_BYTES // 10**6} MB are free"
        return self.health.camera_problem or "Capture does not answer" * (self._ticked_s - self._healthy_s > 2)

    @property
    def problem(self) -> str:
        """Why it cannot be armed, if it cannot."""
        waiting = "The machine is connecting" * self.setup.has_machine
        return self.recording_problem or (self.machine.problem if self.machine else waiting)

    def arm(self) -> None:
        """Without a machine, this only lets sound start a take."""
        if self.problem:
            raise SidelineError(self.problem)
        if self.machine and not self.armed:
            self.machine.arm()
        self.armed, self.alarm, self._ordered = True, "", None

    def stop(self, alarm: str = "") -> None:
        """Disarm and pause. A take under way is finished, since its ball is in the air."""
        if self.machine:
            self.machine.stop()
        self.armed, self.alarm = False, alarm
        if self.drill:
            self.drill.paused = True

    def throw(self) -> None:
        if self.drill and not self.drill.finished:
            raise SidelineError("A drill is under way; end it to throw by hand")
        self._throw(self.slip, None)

    def _throw(self, slip: Slip, drill: Drill | None) -> None:
        self.free_bytes = shutil.disk_usage(self._root).free
        if not (self.machine and self.armed):
            raise SidelineError("Arm the machine first" if self.machine else "This rig has no machine")
        if self.problem or self.throwing or self.recording:
            raise SidelineError(self.problem or "The last throw is not over yet")
        self.setup.limits.check(slip.thrown)
        self.capture.send(slip.thrown)
        with self._lock:
            self.machine.throw(slip.thrown)
            self._ordered = slip, drill

    def start_drill(self, plan: DrillPlan) -> None:
        drill = Drill(plan)
        for _, thrown in drill.throws:
            self.setup.limits.check(thrown)
        self._need_arming()
        self.drill = drill

    def resume(self) -> None:
        """After a pause, or to say that the next athlete is ready. A pause never answers for the athlete."""
        self._need_arming()
        if self.drill:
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

    def _need_arming(self) -> None:
        if self.setup.has_machine and not self.armed:
            raise SidelineError("Arm the machine first")

    def _coming(self) -> tuple[Slip, Drill | None]:
        if self.drill and self.drill.running:
            athlete, thrown = self.drill.coming
            return replace(self.slip, athlete=athlete, thrown=thrown), self.drill
        return self.slip, None

    def release(self, time_s: float) -> None:
        """Any trigger, on any thread. Several triggers of one throw make one take."""
        with self._lock:
            if time_s < self._recording_until_s:
                return
            (slip, drill), self._ordered, timing = self._ordered or self._coming(), None, self.setup.timing
            self._released_s, self._recording_until_s = time_s, time_s + slip.thrown.flight_s + timing.after_s
            slip = replace(slip, attempt_id=str(uuid.uuid4()))
            self.capture.send(TakeOrder(slip, time_s - timing.before_s, time_s, self._recording_until_s))
            self.takes_due += 1
            if drill:
                drill.count_throw()

    def tick(self) -> list[Take | Calibrated]:
        """Call every TICK_S from the loop that the operator's commands come through."""
        now_s = time.monotonic()
        if self.armed and self.machine and now_s - self._ticked_s > LOST_S:
            self.stop("The program froze")
        self._ticked_s = now_s
        results = [result for message in self.capture.messages() if (result := self._handle(message))]
        if now_s - self._beaten_s >= _BEAT_S:
            self._beaten_s, self.free_bytes = now_s, shutil.disk_usage(self._root).free
            if self.machine:
                self.machine.beat()
        self.capture.send("health")
        if self.armed:
            self._watch()
        if self.armed and self.machine and self.machine.state == ARMED and not self.machine.busy:
            self._run_drill(now_s)
        return results

    def _handle(self, message: object) -> Take | Calibrated | None:
        match message:
            case Health():
                self.health, self._healthy_s = message, self._ticked_s
            case SimulatorAt(url):
                self.machine = Machine(partial(open_serial, url, self.setup.machine.baud), self.release)
            case Loud(time_s) if self.armed and not self.throwing:
                self.release(time_s)
            case TakeFailed(cause):
                self.takes_due = 0
                self.stop(cause)
            case Take():
                with self._lock:
                    self.takes_due = max(self.takes_due - 1, 0)
                return message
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
            elif self.drill.running and now_s >= self._released_s + self.drill.interval_s - TONE_MS / 1000:
                try:
                    self._throw(*self._coming())
                except SidelineError as error:
                    self.stop(str(error))

    def close(self) -> list[Take]:
        self.stop()
        if self.machine:
            self.machine.close()
        if self.trigger:
            self.trigger.close()
        return [message for message in self.capture.close() if isinstance(message, Take)]
