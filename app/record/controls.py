"""Record shows the state of the rig in one word, above its large buttons."""

import time
from dataclasses import dataclass
from itertools import chain

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QApplication, QDialog, QPushButton, QWidget

from app.actions import Actions
from pipeline.rig.drill import Drill
from pipeline.rig.session import Session
from widgets.parts import button, column, holder, label, row

_REFUSAL_S = 4
_BUTTONS = (("arm", "throw", "record_now"), ("drill", "end_drill"), ("stop",))


@dataclass(frozen=True)
class _Banner:
    word: str
    look: str
    detail: str
    """The detail says what to do or know."""


def _progress(drill: Drill | None) -> str:
    if drill is None:
        return ""
    count = f"Throw {drill.done + 1} of {len(drill.throws)}"
    parts = "Paused" if drill.paused else "", count, drill.coming.athlete, drill.coming.thrown.quadrant
    return " · ".join(filter(None, parts))


def _banner(session: Session, actions: Actions) -> _Banner:
    drill = session.drill_under_way
    progress = _progress(drill)
    doubt = "The last ball may have left. " if session.ball_in_doubt else ""
    if session.problem and session.starting:
        return _Banner("WAIT", "idle", f"{session.problem}.")
    if session.problem:
        return _Banner("FAULT", "danger", f"{doubt}{session.problem}.")
    if session.throwing:
        return _Banner("THROWING", "danger", progress)
    if session.recording:
        thrown_so_far = f"{session.drill.done} of {len(session.drill.throws)} thrown." if session.drill else ""
        armed = "The machine is armed." if session.armed and session.setup.has_machine else ""
        return _Banner("RECORDING", "live", f"{doubt}{thrown_so_far} {armed}".strip())
    if session.alarm:
        return _Banner("STOPPED", "danger", f"{doubt}{session.alarm}.")
    if drill and drill.awaits_ready and not drill.paused:
        return _Banner("READY?", "live", f"Press Ready when {drill.coming.athlete} is in place.")
    if session.armed and session.machine:
        return _Banner("ARMED", "live", progress or "Throw one pass, or start a drill.")
    if session.armed:
        return _Banner("LISTENING", "live", progress or "A loud sound starts a take.")
    if session.machine:
        return _Banner("DISARMED", "idle", progress or "Arm when the field is clear.")
    return _Banner("READY", "idle", progress or f"Press {actions.key_text('record_now')} as the ball is thrown.")


def _drill_step(drill: Drill | None) -> str:
    if drill is None:
        return "Start drill"
    if drill.paused:
        return "Resume"
    return "Ready" if drill.awaits_ready else "Pause"


class Controls(QWidget):
    """The controls are a banner and buttons. No button takes the keyboard, so Space and Enter never press one."""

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
        for name in chain.from_iterable(_BUTTONS):
            self.buttons[name] = each = button("", actions[name].trigger, role="stop" if name == "stop" else "large")
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        lines = [row(*(self.buttons[name] for name in names)) for names in _BUTTONS]
        self.setLayout(column(self._banner, *lines, spacing=6))

    def stop_is_in_reach(self) -> bool:
        """Tell whether the operator can see the Stop button and click it."""
        stop, window = self.buttons["stop"], self.window()
        if not stop.isVisible() or window.isMinimized() or QApplication.activeModalWidget():
            return False
        place = QRect(stop.mapToGlobal(QPoint()), stop.size())
        return not any(
            dialog.isVisible() and dialog.frameGeometry().contains(place.center())
            for dialog in QApplication.topLevelWidgets()
            if isinstance(dialog, QDialog)
        )

    def show_refusal(self, text: str) -> None:
        self._refusal, self._refused_s = text, time.monotonic()

    def show_session(self, session: Session) -> None:
        banner = _banner(session, self._actions)
        refusal = self._refusal if time.monotonic() - self._refused_s < _REFUSAL_S else ""
        self.word.setText(banner.word)
        self.detail.setText(refusal or banner.detail)
        if self._banner.property("role") != banner.look:
            self._banner.setProperty("role", banner.look)
            for part in (self._banner, self.word, self.detail):
                part.style().polish(part)
        drill, machine = session.drill_under_way, session.setup.has_machine
        idle = not (session.throwing or session.recording)
        too_soon_for_ready = drill is not None and drill.awaits_ready and not drill.paused and session.recording
        states = {
            "arm": ("Arm" if machine else "Listen", not (session.armed or session.problem)),
            "throw": ("Throw", session.armed and idle and drill is None),
            "record_now": ("Record", idle and not session.recording_problem),
            "drill": (_drill_step(drill), (session.armed or not machine) and not too_soon_for_ready),
            "end_drill": ("End drill", drill is not None),
            "stop": ("STOP", True),
        }
        for name, (text, enabled) in states.items():
            self.buttons[name].setText(f"{text}\n{self._actions.key_text(name)}".strip())
            self.buttons[name].setEnabled(enabled)
        self.buttons["arm"].setVisible(machine or session.setup.trigger.kind == "sound")
        self.buttons["throw"].setVisible(machine)
        self.buttons["record_now"].setVisible(not machine)
