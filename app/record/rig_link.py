"""In the window, a session's heartbeat comes from the event loop, and Esc or losing focus stops it."""

import time

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from app.actions import HABITUAL_KEYS
from app.keymap import LAUNCHING
from app.operations.recording import file_take
from app.workspace import Shell
from pipeline.rig.capture import Calibrated
from pipeline.rig.ledger import TakeBegun, TakeEvent, TakeLost, TakeWithdrawn
from pipeline.rig.session import TICK_S, Session
from pipeline.rig.setup import RigSetup
from pipeline.rig.takes import Take

_HANDOVER_S = 0.3  # no window has the focus while it passes from a dialog to its parent


class RigLink(QObject):
    """The link ticks the session, files its takes, and passes on what happens as signals."""

    ticking = Signal()
    """It is emitted just before each tick, and so before each heartbeat."""
    ticked = Signal()
    take_begun = Signal(object)
    """It carries the `PendingTake`."""
    take_lost = Signal(str, str)
    """It carries the attempt's id and the cause."""
    take_withdrawn = Signal(str)
    take_filed = Signal(str)
    """It carries the attempt's id."""
    calibrated = Signal(object)

    def __init__(self, shell: Shell, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._actions = shell.document, shell.actions
        self.session: Session | None = None
        self._watching_keys, self._focused_s = False, 0.0
        self._timer = QTimer(self, interval=round(TICK_S * 1000), timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def connect_rig(self, setup: RigSetup) -> None:
        self.disconnect_rig()
        self.session = Session(self._document.project.root, setup)
        self._timer.start()

    def disconnect_rig(self) -> None:
        self._timer.stop()
        self._watch_keys(False)
        session, self.session = self.session, None
        for take in session.close() if session else ():
            self._file(take)

    def arm(self) -> None:
        if self.session:
            self.session.arm()
            self._watch_keys(True)

    def _watch_keys(self, on: bool) -> None:
        """Keys are watched only while armed, since every event of the program then passes through Python."""
        if on != self._watching_keys and (application := QApplication.instance()):
            if on:
                application.installEventFilter(self)
            else:
                application.removeEventFilter(self)
            self._watching_keys = on

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and self.session and self.session.armed):
            return False
        if event.key() == Qt.Key.Key_Escape or QKeySequence(event.keyCombination()) == self._actions.key("stop"):
            self.session.stop()
        highlighted = target.activeAction() if isinstance(target, QMenu) else None
        return event.key() in HABITUAL_KEYS and any(highlighted is self._actions[name] for name in LAUNCHING)

    def _tick(self) -> None:
        if (session := self.session) is None:
            return
        if QApplication.activeWindow() or not session.armed:
            self._focused_s = time.monotonic()
        elif session.machine and time.monotonic() - self._focused_s > _HANDOVER_S:
            session.stop("The window lost focus, so Esc could not have stopped a throw")
        self.ticking.emit()
        try:
            for event in session.tick():
                self._pass_on(event)
        except Exception:
            session.stop("A take could not be filed")
            raise
        self._watch_keys(session.armed)
        self.ticked.emit()

    def _pass_on(self, event: TakeEvent | Calibrated) -> None:
        match event:
            case TakeBegun():
                self.take_begun.emit(event.pending)
            case Take():
                self._file(event)
            case TakeLost():
                self.take_lost.emit(event.attempt_id, event.cause)
            case TakeWithdrawn():
                self.take_withdrawn.emit(event.attempt_id)
            case Calibrated():
                self.calibrated.emit(event)

    def _file(self, take: Take) -> None:
        file_take(self._document.editor, take)
        self.take_filed.emit(take.attempt.id)
