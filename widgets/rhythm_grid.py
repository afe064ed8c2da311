"""The rhythm grid shows the 16 channels of a visual rhythm, under a playhead."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from pipeline.media.strips import heat
from pipeline.soccer.match import NOBODY, SIDE, Player
from pipeline.soccer.metrics import MEANINGS, METRICS, SIDES, metric_label
from pipeline.soccer.rhythm import CHANNELS, COLUMNS, Rhythm
from widgets.overlay_painting import as_image
from widgets.parts import plain_tip
from widgets.playhead import Playhead
from widgets.theme import colour

_HEADER, _CAPTION, _GAP, _FOOTER = 18, 16, 8, 18
_SCALE_HEIGHT, _SCALE_STEPS = 8, 64
_LEAST_HEAT = 0.12
"""The least value is this bright, so that it differs from a player who is not seen."""
_AGAINST, _NEUTRAL, _TOWARDS = (255, 110, 90), (24, 28, 36), (110, 200, 255)


def _value_colours(shares: np.ndarray) -> np.ndarray:
    """Return (..., 3) RGB bytes for shares of a channel's range, with NaN where a player is not seen."""
    return heat(_LEAST_HEAT + (1 - _LEAST_HEAT) * shares)


def _influence_colours(pushes: np.ndarray) -> np.ndarray:
    """Return (..., 3) RGB bytes for influences from −1 to 1. Small ones are brightened, so that they show."""
    stretched = np.sign(pushes) * np.sqrt(np.abs(pushes))
    tones = zip(_AGAINST, _NEUTRAL, _TOWARDS, strict=True)
    return np.stack([np.interp(stretched, (-1, 0, 1), tone) for tone in tones], axis=-1).astype(np.uint8)


class _Spot(NamedTuple):
    """A spot indexes a rhythm's values."""

    row: int
    column: int
    channel: int


class RhythmGrid(QWidget):
    """The grid has a row for each player, with the own goal at the bottom. Each channel is scaled to its own range."""

    picked = Signal(int, str)
    """The signal carries a player and a metric."""

    def __init__(self, playhead: Playhead) -> None:
        super().__init__()
        self.setAccessibleName("Visual rhythms")
        self.setMinimumSize(220, 300)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._playhead = playhead
        self.rhythm: Rhythm | None = None
        self._players: tuple[Player, ...] = ()
        self._influence: np.ndarray | None = None
        self._selected = NOBODY
        self._backdrop: QPixmap | None = None
        self._cursor: float | None = None
        playhead.moved.connect(self._follow)

    def show_rhythm(
        self, rhythm: Rhythm | None, players: tuple[Player, ...], selected: int, influence: np.ndarray | None = None
    ) -> None:
        """`influence`, shaped like the rhythm's values, is shown in their place: blue for, red against."""
        self.rhythm, self._players, self._selected, self._influence = rhythm, players, selected, influence
        self._backdrop = None
        self._follow()
        self.update()

    def _cell(self, channel: int) -> QRectF:
        side, metric = divmod(channel, len(METRICS))
        width, height = (self.width() - _GAP) / 2, (self.height() - _HEADER - _FOOTER) / len(METRICS)
        box = QRectF(side * (width + _GAP), _HEADER + metric * height + _CAPTION, width, height - _CAPTION)
        return QRectF(box.toRect())

    def _follow(self) -> None:
        share = None
        if self.rhythm is not None:
            start_s, end_s = self.rhythm.times_s[[0, -1]]
            share = (self._playhead.time_s - start_s) / max(end_s - start_s, 1e-9)
        if (cursor := share if share is not None and 0 <= share <= 1 else None) != self._cursor:
            self._cursor = cursor
            self.update()

    def _picture(self, rhythm: Rhythm, channel: int) -> np.ndarray:
        values, present = rhythm.values[..., channel], rhythm.present[channel // len(METRICS)]
        if self._influence is not None:
            return _influence_colours(self._influence[..., channel] / max(np.abs(self._influence).max(), 1e-12))[::-1]
        low, high = (values[present].min(), values[present].max()) if present.any() else (0, 0)
        return _value_colours(np.where(present, (values - low) / max(high - low, 1e-9), np.nan))[::-1]

    def _paint_scale(self, painter: QPainter) -> None:
        if self._influence is None:
            left, right, colours = "Least", "Most", _value_colours(np.linspace(0, 1, _SCALE_STEPS))
        else:
            left, right, colours = "Against success", "For", _influence_colours(np.linspace(-1, 1, _SCALE_STEPS))
        footer = QRectF(0, self.height() - _FOOTER, self.width(), _FOOTER)
        painter.setPen(colour("muted"))
        painter.drawText(footer, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft, left)
        painter.drawText(footer, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, right)
        before, after = (painter.fontMetrics().horizontalAdvance(text) + _GAP for text in (left, right))
        margin = (_FOOTER - _SCALE_HEIGHT) / 2
        painter.drawImage(footer.adjusted(before, margin, -after, -margin), as_image(colours[None]))

    def _paint_backdrop(self, painter: QPainter, rhythm: Rhythm) -> None:
        font = self.font()
        font.setPixelSize(11)
        painter.setFont(font)
        self._paint_scale(painter)
        for channel in range(len(CHANNELS)):
            cell, (side, metric) = self._cell(channel), divmod(channel, len(METRICS))
            picture = np.ascontiguousarray(self._picture(rhythm, channel))
            painter.drawImage(cell, as_image(picture))
            painter.setPen(colour("muted"))
            painter.drawText(round(cell.left()), round(cell.top()) - 4, metric_label(METRICS[metric]))
            if not metric:
                painter.setPen(colour("text"))
                painter.drawText(round(cell.left()), 12, SIDES[side].capitalize())
            for row in np.flatnonzero(rhythm.players[side] == self._selected) if self._selected != NOBODY else ():
                height = cell.height() / SIDE
                painter.setPen(QPen(Qt.GlobalColor.white, 1))
                painter.drawRect(QRectF(cell.left(), cell.bottom() - (row + 1) * height, cell.width() - 1, height))

    def paintEvent(self, _: QPaintEvent) -> None:
        if self._backdrop is None:
            self._backdrop = QPixmap(self.size() * self.devicePixelRatio())
            self._backdrop.setDevicePixelRatio(self.devicePixelRatio())
            self._backdrop.fill(colour("panel"))
            if self.rhythm is not None:
                with QPainter(self._backdrop) as painter:
                    self._paint_backdrop(painter, self.rhythm)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            for cell in map(self._cell, range(len(CHANNELS))) if self._cursor is not None else ():
                x = cell.left() + (self._cursor or 0) * (cell.width() - 2)
                painter.fillRect(QRectF(x - 1, cell.top(), 4, cell.height()), Qt.GlobalColor.black)
                painter.fillRect(QRectF(x, cell.top(), 2, cell.height()), Qt.GlobalColor.white)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._backdrop = None

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._backdrop = None

    def _under(self, event: QMouseEvent) -> _Spot | None:
        at = event.position()
        for channel in range(len(CHANNELS)):
            if (cell := self._cell(channel)).contains(at):
                row, column = (cell.bottom() - at.y()) / cell.height(), (at.x() - cell.left()) / cell.width()
                return _Spot(min(int(row * SIDE), SIDE - 1), min(int(column * COLUMNS), COLUMNS - 1), channel)
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.rhythm is not None and (at := self._under(event)):
            side, metric = divmod(at.channel, len(METRICS))
            self._playhead.seek_time(float(self.rhythm.times_s[at.column]))
            self.picked.emit(int(self.rhythm.players[side, at.row]), METRICS[metric])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        text = ""
        if self.rhythm is not None and (at := self._under(event)):
            side, metric = divmod(at.channel, len(METRICS))
            text = MEANINGS[METRICS[metric]]
            if self.rhythm.present[side, at.row, at.column]:
                text = f"{self._players[self.rhythm.players[side, at.row]]}: {self.rhythm.values[at]:.3g}\n{text}"
        QToolTip.showText(event.globalPosition().toPoint(), plain_tip(text), self)
