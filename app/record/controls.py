"""The state of the rig in one word, and the large buttons."""

import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from app.actions import Actions
from pipeline.rig.session import Session
from widgets.parts import button, column, holder, label, row

_REFUSAL_S = 4
_BUTTONS = ("arm", "throw", "drill", "end_drill", "record_now", "stop")


def _state(session: Session, actions: Actions) -> tuple[str, str, str]:
    """The word, its look, and what to do or know."""
    drill, progress = session.drill_under_way, ""
    if drill:
        athlete, thrown = drill.coming
        parts = "Paused" * drill.paused, f"Throw {drill.done + 1} of {len(drill.throws)}", athlete, thrown.quadrant
        progress = " · ".join(filter(None, parts))
    thrown_so_far = f"{session.drill.done} of {len(session.drill.throws)} thrown." if session.drill else ""
    if session.problem:
        word, look = ("WAIT", "idle") if session.starting else ("FAULT", "danger")
        return word, look, f"{session.problem}."
    if session.throwing:
        return "THROWING", "danger", progress
    if session.recording:
        return (
            "RECORDING",
            "live",
            " ".join(
                filter(None, (thrown_so_far, "The machine is armed." * (session.armed and session.setup.has_machine)))
            ),
        )
    if session.alarm:
        return "STOPPED", "danger", f"{session.alarm}."
    if drill and drill.awaits_ready and not drill.paused:
        return "READY?", "live", f"Press Ready when {drill.coming[0]} is in place."
    if session.armed and session.machine:
        return "ARMED", "live", progress or "Throw one pass, or start a drill."
    if session.armed:
        return "LISTENING", "live", progress or "A loud sound starts a take."
    if session.machine:
        return "DISARMED", "idle", progress or "Arm when the field is clear."
    return "READY", "idle", progress or f"Press {actions.key_text('record_now')} as the ball is thrown."


class Controls(QWidget):
    """No button takes the keyboard, so Space and Enter can never press one."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._refusal, self._refused_s = "", 0.0
        self.word, self.detail = label(role="state"), label(role="state_detail", wrap=True)
        self.detail.setFixedHeight(54)
        for text in (self.word, self.detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._banner = holder(column(self.word, self.detail, spacing=0, margin=6), "idle")
        self.buttons: dict[str, QPushButton] = {}
        for name in _BUTTONS:
            self.buttons[name] = each = button("", actions[name].trigger, role="stop" if name == "stop" else "large")
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        arm, throw, drill, end, now, stop = self.buttons.values()
        self.setLayout(column(self._banner, row(arm, throw, now), row(drill, end), stop, spacing=6))

    def show_refusal(self, text: str) -> None:
        self._refusal, self._refused_s = text, time.monotonic()

    def show_session(self, session: Session) -> None:
        word, look, detail = _state(session, self._actions)
        self.word.setText(word)
        self.detail.setText(self._refusal * (time.monotonic() - self._refused_s < _REFUSAL_S) or detail)
        if self._banner.property("role") != look:
            self._banner.setProperty("role", look)
            for part in (self._banner, self.word, self.detail):
                part.style().polish(part)
        drill, machine = session.drill_under_way, session.setup.has_machine
        step = (
            "Start drill" if drill is None else "Resume" if drill.paused else "Ready" if drill.awaits_ready else "Pause"
        )
        idle = not (session.throwing or session.recording)
        states = {
            "arm": ("Arm" if machine else "Listen", not (session.armed or session.problem)),
            "throw": ("Throw", session.armed and idle and drill is None),
            "record_now": ("Record", idle and not session.recording_problem),
            "drill": (step, (session.armed or not machine) and not (step == "Ready" and session.recording)),
            "end_drill": ("End drill", drill is not None),
            "stop": ("STOP", True),
        }
        for name, (text, enabled) in states.items():
            self.buttons[name].setText(f"{text}\n{self._actions.key_text(name)}".strip())
            self.buttons[name].setEnabled(enabled)
        self.buttons["arm"].setVisible(machine or session.setup.trigger.kind == "sound")
        self.buttons["throw"].setVisible(machine)
        self.buttons["record_now"].setVisible(not machine)
