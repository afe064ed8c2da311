"""The pitch view shows a passage of play on its pitch, at whatever a playhead shows."""

import time

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from pipeline.soccer.match import NOBODY
from pipeline.soccer.metrics import METRICS, metric_label
from pipeline.soccer.passage import Passage
from widgets.parts import plain_tip
from widgets.pitch_markings import SURROUND
from widgets.pitch_scene import Look, PitchScene
from widgets.playhead import Playhead

_SHORTEST_FRAME_S = 0.012


class PitchView(QWidget):
    """The view shows a passage at the playhead, and lets the user pick a player."""

    player_clicked = Signal(int)
    painted = Signal()

    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self.setAccessibleName("Pitch")
        self.setMinimumSize(320, 220)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._playhead = playhead
        self._passage: Passage | None = None
        self._scene: PitchScene | None = None
        self._painted_at = 0.0
        self.look = Look()
        playhead.moved.connect(self._follow)
        playhead.ticked.connect(self._follow)
        playhead.restarted.connect(self.update)

    def show_passage(self, passage: Passage | None, look: Look) -> None:
        self._passage, self.look = passage, look
        self._scene = PitchScene(passage, look, self.size(), self.font(), self.devicePixelRatio()) if passage else None
        self.update()

    def _follow(self) -> None:
        if not self._playhead.playing or time.perf_counter() - self._painted_at > _SHORTEST_FRAME_S:
            self.update()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.show_passage(self._passage, self.look)

    def paintEvent(self, _: QPaintEvent) -> None:
        self._painted_at = time.perf_counter()
        with QPainter(self) as painter:
            if self._scene:
                self._scene.paint(painter, self._playhead.frame, self._playhead.time_s)
            else:
                painter.fillRect(self.rect(), SURROUND)
        self.painted.emit()

    def _under(self, event: QMouseEvent) -> tuple[int, int, int] | None:
        """Return the frame, team and slot of the player under the mouse."""
        frame = self._playhead.frame
        found = self._scene.player_at(event.position(), frame) if self._scene and self.look.network is None else None
        return found and (frame, *found)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = self._under(event)
        self.player_clicked.emit(int(self._passage.positions.who[at]) if self._passage and at else NOBODY)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        lines = []
        if (passage := self._passage) and (at := self._under(event)):
            player = passage.facts.players[passage.positions.who[at]]
            lines = [f"{player} ({passage.facts.teams[player.team]})"]
            if passage.graphs.marked[at]:
                lines.append("Marked")
            lines += [f"{metric_label(m)}  {v:.3g}" for m, v in zip(METRICS, passage.graphs.metrics[at], strict=True)]
        QToolTip.showText(event.globalPosition().toPoint(), plain_tip("\n".join(lines)), self)
