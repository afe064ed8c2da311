"""A key button stands for an action and shows its key."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy

from widgets.parts import no_mnemonic
from widgets.theme import Tone, colour, set_icon


def key_name(key: QKeySequence) -> str:
    return key.toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")


class KeyButton(QPushButton):
    """The button looks pressed when `setChecked` says so, never by its own click."""

    def __init__(self, action: QAction, text: str, icon: str = "", tone: Tone = "text") -> None:
        super().__init__(no_mnemonic(text))
        self.setCheckable(True)
        self.setProperty("role", "choice")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._action = action
        self.clicked.connect(lambda: action.trigger())
        action.changed.connect(self.update)
        if icon:
            set_icon(self, icon, tone)

    def nextCheckState(self) -> None:
        pass

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        key = key_name(self._action.shortcut())
        with QPainter(self) as painter:
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            painter.setPen(colour("muted"))
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect().adjusted(0, 0, -8, 0), right, key)
