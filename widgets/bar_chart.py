"""Labelled horizontal bars."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from widgets.parts import plain_tip
from widgets.theme import colour

_ROW, _VALUE = 21, 58
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class BarChart(QWidget):
    """Negative values go left of an axis, and carry their sign, so nothing rests on colour."""

    def __init__(self, name: str, pattern: str, tip: Callable[[str], str] = lambda _: "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.values: Mapping[str, float] = {}
        self._pattern, self._tip, self._most = pattern, tip, 0.0

    def show_values(self, values: Mapping[str, float], most: float = 0) -> None:
        """`most` puts several charts on one scale."""
        self.values, self._most = values, max(most, *map(abs, values.values()), 1e-9)
        self.setFixedHeight(_ROW * len(values))
        self.setAccessibleDescription(", ".join(f"{n} {self._pattern.format(v)}" for n, v in values.items()))
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        names = min(max(map(metrics.horizontalAdvance, self.values), default=0) + 8, self.width() * 0.6)
        room, signed = self.width() - names - _VALUE, any(value < 0 for value in self.values.values())
        zero, scale = names + room / 2 * signed, room / (1 + signed) / self._most if self.values else 0
        with QPainter(self) as painter:
            for row, (name, value) in enumerate(self.values.items()):
                top = row * _ROW
                painter.fillRect(
                    QRectF(zero, top + 4, value * scale, _ROW - 8).normalized(),
                    colour("accent" if value >= 0 else "negative"),
                )
                painter.setPen(colour("muted"))
                text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(names) - 6)
                painter.drawText(QRectF(0, top, names - 6, _ROW), _RIGHT, text)
                painter.setPen(colour("text"))
                painter.drawText(QRectF(self.width() - _VALUE, top, _VALUE, _ROW), _RIGHT, self._pattern.format(value))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        for name in list(self.values)[int(event.position().y() // _ROW) :][:1]:
            QToolTip.showText(event.globalPosition().toPoint(), plain_tip(self._tip(name)), self)
