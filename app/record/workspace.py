"""Record wires the rig to its live view, its controls and the last throws."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from app.actions import Handlers
from app.dialogs.messages import confirm, tell
from app.record.controls import Controls
from app.record.last_throws import LastThrows
from app.record.plan_panel import PlanPanel
from app.record.rig_dialog import RigDialog
from app.record.rig_link import RigLink
from app.workspace import Shell, Workspace
from pipeline.errors import SidelineError
from pipeline.media.overlays import Area, Badge, Region, marking
from pipeline.rig.calibration import LISTEN_S
from pipeline.rig.capture import Calibrated, Request
from pipeline.rig.monitor import WAVE_BLOCKS
from pipeline.rig.session import Session
from pipeline.rig.setup import SIMULATED, ReceiverSetup, RigSetup, load_setup, save_setup, saved_rig_path
from widgets.empty_view import EmptyView
from widgets.level_view import LevelView
from widgets.parts import button, column, holder, label, row, splitter, tool_button
from widgets.theme import set_icon
from widgets.video_view import VideoView

_TOOLS = {"calibrate": "Calibrate", "rig_setup": "Set up", "disconnect": "Disconnect"}
_RATE_TOLERANCE = 0.1
"""A camera whose rate is off by more than this share is in another mode than it was asked for."""


class RecordWorkspace(Workspace):
    """Throws are made and recorded in this workspace. Balls fly only while it is on screen."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        actions = shell.actions
        self.link = RigLink(shell, self)
        self.plan, self.controls, self.throws = PlanPanel(self.project), Controls(actions), LastThrows(shell)
        self.live, self.level = VideoView(), LevelView(WAVE_BLOCKS)
        self.health, self.warning = label(role="state_detail", wrap=True), label(role="warning", wrap=True)
        self._previewed, self._was_armed, self._alarm = 0, False, ""
        self._in_drill = False
        tools = [tool_button(actions[name]) for name in _TOOLS]
        for tool, (name, text) in zip(tools, _TOOLS.items(), strict=True):
            actions[name].setIconText(text)
            tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        devices = holder(column(self.level, self.health, self.warning, row(*tools), grow=self.level, margin=8), "card")
        devices.setFixedWidth(360)
        lower = holder(row(self.throws.player, devices, grow=self.throws.player))
        centre = splitter("record views", {self.live: 440, lower: 240}, grow=self.live, vertical=True)
        centre.setStretchFactor(0, 2)
        centre.setStretchFactor(1, 1)
        right = holder(column(self.controls, self.throws, grow=self.throws))
        right.setFixedWidth(310)
        self._content = holder(row(self.plan, centre, right, grow=centre))
        advice = "Set up a camera, with a microphone and a passing machine if you have them, or try the simulated rig."
        self._reconnect = button("Connect the saved rig", self._connect_saved, "power-plug-outline")
        set_up = button("Set up a rig…", self._set_up, "cog-outline", "primary")
        simulate = button("Try the simulated rig", lambda: self.connect_rig(SIMULATED), "flask-outline")
        self._empty = EmptyView(
            "record-circle-outline", "No rig is connected", advice, set_up, self._reconnect, simulate
        )
        self.addWidget(self._empty)
        self.addWidget(self._content)
        self.link.ticking.connect(self._pause_if_out_of_sight)
        self.link.ticked.connect(self._show_session)
        self.link.take_begun.connect(self.throws.begin)
        self.link.take_filed.connect(self.throws.file)
        self.link.take_lost.connect(self.throws.lose)
        self.link.take_withdrawn.connect(self.throws.withdraw)
        self.link.calibrated.connect(self._calibrated)
        self.live.region_answered.connect(self._area_answered)
        self._reconnect.setVisible(saved_rig_path().exists())

    def handlers(self) -> Handlers:
        always: Handlers = {"rig_setup": self._set_up, "simulated_rig": lambda: self.connect_rig(SIMULATED)}
        if (session := self.link.session) is None:
            return always
        if session.setup.microphone.source and not session.setup.simulated:  # its result replaces the saved rig
            always = {**always, "calibrate": lambda: self._calibrate(session)}
        planning: Handlers = {
            "athlete": lambda: self.plan.athlete.setFocus(Qt.FocusReason.ShortcutFocusReason),
            "roster": self.plan.edit_roster,
            "save_pass": self.plan.save_preset,
            "mark_area": self.live.ask_region,
            "clear_area": lambda: self._set_area(None),
        }
        return {
            **always,
            **({} if self._in_drill else planning),
            **self.throws.handlers(),
            "arm": lambda: self._arm(session),
            "throw": lambda: self._try(session, session.throw),
            "drill": lambda: self._try(session, lambda: self._step_drill(session)),
            "end_drill": session.end_drill,
            "record_now": lambda: self._try(session, session.record_now),
            "stop": lambda: self._stop(session),
            "disconnect": lambda: self.connect_rig(None),
        }

    def home(self) -> QWidget:
        return self.throws.rows

    def leave(self) -> None:
        self._pause("Record was left")

    def _pause_if_out_of_sight(self) -> None:
        session = self.link.session
        if session and session.in_play and not self.controls.stop_is_in_reach():
            self._pause("Stop was out of reach")

    def _pause(self, cause: str) -> None:
        if (session := self.link.session) and session.in_play:
            what = "The drill is paused" if session.drill_under_way else "The throw is called off"
            session.pause()
            self.shell.say(f"{what}, because {cause}.")

    def shut_down(self) -> None:
        self.link.disconnect_rig()
        self._show_armed(False)
        self.plan.remember()
        self.throws.player.shut_down()

    def connect_rig(self, setup: RigSetup | None) -> None:
        self.link.disconnect_rig()
        self.throws.give_up_unfiled()
        if setup:
            self.link.connect_rig(setup)
            self.plan.use_rig(setup)
            self.throws.use_rig(setup.simulated)
        self._previewed, self._in_drill = 0, False
        self._show_armed(False)
        self._reconnect.setVisible(saved_rig_path().exists())
        self.setCurrentWidget(self._content if setup else self._empty)
        self.take_keyboard()
        self.handlers_changed.emit()

    def _connect_saved(self) -> None:
        self.connect_rig(load_setup(saved_rig_path()))

    def _set_up(self) -> None:
        if self.link.session:
            self.link.session.stop()
        try:
            setup = load_setup(saved_rig_path())
        except (SidelineError, FileNotFoundError):
            setup = RigSetup()
        if (dialog := RigDialog(self, setup)).exec():
            save_setup(saved_rig_path(), dialog.setup())
            self._connect_saved()

    def _arm(self, session: Session) -> None:
        question = "Arm the machine?\n\nEveryone but the receiver must be out of its line of fire.\nEsc stops it."
        if not session.armed and (session.problem or not session.machine or confirm(self, question, "Arm")):
            self._try(session, self.link.arm)

    def _try(self, session: Session, action: Callable[[], None]) -> None:
        """A refusal goes to the banner: a dialog would be in the operator's way."""
        self.take_keyboard()  # a text field would keep the rig's keys for itself
        session.next_take = self.plan.next_take(session.setup)
        try:
            action()
            self.controls.show_refusal("")
        except SidelineError as error:
            self.controls.show_refusal(f"{error}.")
        self._show_drill(session)

    def _step_drill(self, session: Session) -> None:
        if drill := session.drill_under_way:
            if drill.running:
                session.pause()
            else:
                session.resume()
        else:
            session.start_drill(self.plan.drill())

    def _calibrate(self, session: Session) -> None:
        session.stop()
        advice = f"Stand within 2 m of the camera. In the next {LISTEN_S:.0f} s, clap four times, a second apart, "
        if confirm(self, advice + "and hold your hands together after each clap.", "Start"):
            session.capture.send(Request.CALIBRATE)
            self.shell.say("Clap now.")

    def _calibrated(self, result: Calibrated) -> None:
        if result.late_s is None or self.link.session is None:
            tell(self, result.problem)
            return
        setup = self.link.session.setup
        save_setup(saved_rig_path(), replace(setup, microphone=replace(setup.microphone, late_s=result.late_s)))
        self._connect_saved()
        self.shell.say(f"The sound is {result.late_s * 1000:.0f} ms late. New takes are corrected for that.")

    def _area_answered(self, region: Region | None) -> None:
        if self.live.hasFocus():
            self.take_keyboard()
        if region:
            self._set_area(region)

    def _set_area(self, region: Region | None) -> None:
        """No device depends on the area, so the rig stays connected."""
        if session := self.link.session:
            session.setup = replace(session.setup, receiver=ReceiverSetup.of(region))
            if not session.setup.simulated:
                save_setup(saved_rig_path(), session.setup)
            self.shell.say("New takes get this receiver's area." if region else "New takes get no receiver's area.")

    def _stop(self, session: Session) -> None:
        """Esc always stops, so the live view never gets that key itself."""
        session.stop()
        self.live.stop_asking()

    def _show_armed(self, armed: bool) -> None:
        """Mark the rail, where it shows from every workspace."""
        if armed != self._was_armed:
            self._was_armed, action = armed, self.shell.actions["show_record"]
            set_icon(action, "alert" if armed else "record-circle-outline", "negative" if armed else "text")
            action.setIconText("ARMED" if armed else "Record")

    def _show_session(self) -> None:
        if (session := self.link.session) is None:
            return
        session.next_take = self.plan.next_take(session.setup)
        self._show_armed(session.armed and session.machine is not None)
        self._sound_alarm(session)
        self._show_drill(session)
        if self.isVisible():
            self.controls.show_session(session)
            self._show_devices(session)

    def _show_drill(self, session: Session) -> None:
        """What a drill fixes is disabled in the panel and in the menus alike."""
        self.plan.show_drill(drill := session.drill_under_way)
        if self._in_drill != (drill is not None):
            self._in_drill = drill is not None
            self.handlers_changed.emit()

    def _sound_alarm(self, session: Session) -> None:
        """An alarm sounds whether or not the rig is armed, and in any workspace."""
        failing = "" if session.starting else session.problem or session.warning
        alarm = f"Stopped: {session.alarm}" if session.alarm else failing
        if alarm not in ("", self._alarm):
            QApplication.beep()
            self.shell.say(f"{alarm}.")
        self._alarm = alarm

    def _show_devices(self, session: Session) -> None:
        health, preview, setup = session.health, session.capture.preview, session.setup
        if health.camera_problem:
            self.live.show_message(f"{health.camera_problem}.")
        elif preview.number != self._previewed:
            self._previewed = preview.number
            self.live.show_picture(preview.picture())
        state = "● Recording" if session.recording else "Live"
        area = [Area(region)] if (region := setup.receiver.region) else []
        self.live.set_overlays([Badge(state), *marking(setup.simulated), *area])
        self.level.show_peaks(health.peaks, _why_silent(session))
        width, height = health.size
        mode = f"{width}×{height} · {health.rate:.1f} fps · {health.dropped} dropped"
        self.health.setText(f"{mode}\n{session.free_bytes / 1e9:.1f} GB free · {_machine_text(session)}")
        asked = setup.camera
        differs = health.rate and (
            health.size != (asked.width, asked.height) or abs(health.rate / asked.rate - 1) > _RATE_TOLERANCE
        )
        other_mode = f"The camera was asked for {asked.width}×{asked.height} at {asked.rate:g} fps" if differs else ""
        self.warning.setText(session.warning or session.advice or other_mode)
        self.warning.setVisible(bool(self.warning.text()))


def _why_silent(session: Session) -> str:
    if session.health.microphone_problem:
        return "No sound"
    return "" if session.setup.microphone.source else "No microphone"


def _machine_text(session: Session) -> str:
    if not session.machine:
        return "no machine"
    return "machine lost" if session.machine.problem else "machine OK"
