"""A clip with an explanation laid over its picture, filmstrip and waveform."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from widgets.theme import colour
from widgets.timeline import Lane, ToX
from widgets.video_player import VideoPlayer

_WORTH_SHOWING = 0.015
_FULL_TINT = 0.2  # at the least, or the largest of several trifles would look decisive


def paint_push(painter: QPainter, box: QRectF, value: float, most: float) -> None:
    """A tint by size and sign, with the number on it."""
    if abs(value) >= _WORTH_SHOWING:
        tint = colour("positive" if value > 0 else "negative", 0.55 * abs(value) / max(most, _FULL_TINT))
        painter.fillRect(box.adjusted(1, 1, -1, -1), tint)
        text = f"{100 * value:+.0f}".replace("-", "−")
        tag = QRectF(box.left() + 2, box.top() + 2, painter.fontMetrics().horizontalAdvance(text) + 8, 17)
        painter.fillRect(tag, QColor(0, 0, 0, 190))
        painter.setPen(QColor("white"))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


@dataclass(eq=False)
class PushLane(Lane):
    """A timeline's lane that is tinted by how each moment pushes a prediction."""

    edges_s: np.ndarray = field(default_factory=lambda: np.zeros(0))
    values: np.ndarray = field(default_factory=lambda: np.zeros(0))
    most: float = 1

    def paint(self, painter: QPainter, rect: QRectF, to_x: ToX) -> None:
        super().paint(painter, rect, to_x)
        for start_s, end_s, value in zip(self.edges_s, self.edges_s[1:], self.values.tolist(), strict=False):
            paint_push(
                painter, QRectF(to_x(start_s), rect.top(), to_x(end_s) - to_x(start_s), rect.height()), value, self.most
            )


class RegionPlayer(VideoPlayer):
    """A player whose picture is tinted by how each region pushes a prediction."""

    regions = np.zeros((1, 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        picture, (rows, columns) = self.picture_rect(), self.regions.shape
        width, height = picture.width() / columns, picture.height() / rows
        with QPainter(self) as painter:
            for (row, column), value in np.ndenumerate(self.regions) if width else ():
                box = QRectF(picture.left() + column * width, picture.top() + row * height, width, height)
                paint_push(painter, box, float(value), float(np.abs(self.regions).max()))
