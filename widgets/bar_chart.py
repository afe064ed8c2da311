"""A bar chart draws labelled horizontal bars."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from widgets.parts import plain_tip
from widgets.theme import colour

_ROW_HEIGHT, _VALUE_WIDTH = 20, 54
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class BarChart(QWidget):
    """The chart draws negative values left of an axis, with their sign, so nothing rests on colour.

    Names of the form `Heading: name` are gathered under their heading.
    """

    def __init__(self, name: str, pattern: str, tip: Callable[[str], str] = lambda _: "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.values: Mapping[str, float] = {}
        self._rows: list[tuple[str, float | None]] = []
        self._pattern, self._tip, self._range, self._shared = pattern, tip, (0.0, 1.0), False

    def show_values(self, values: Mapping[str, float], most: float = 0) -> None:
        """`most` puts several charts on one scale."""
        self.values, self._range = values, (min([0, *values.values()]), max(most, 1e-9, *values.values()))
        self._rows, self._shared = [], bool(most)
        by_heading: dict[str, list[tuple[str, float]]] = {}
        for full_name, value in values.items():
            heading, _, name = full_name.rpartition(": ")
            by_heading.setdefault(heading, []).append((name, value))
        for heading in sorted(by_heading):
            if heading:
                self._rows.append((heading, None))
            self._rows += by_heading[heading]
        self.setFixedHeight(_ROW_HEIGHT * len(self._rows))
        self.setAccessibleDescription(", ".join(f"{n} {self._pattern.format(v)}" for n, v in values.items()))
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        metrics, (low, high) = self.fontMetrics(), self._range
        names = min(max((metrics.horizontalAdvance(name) for name, _ in self._rows), default=0) + 8, self.width() * 0.6)
        names = self.width() * 0.4 if self._shared else names
        scale = (self.width() - names - _VALUE_WIDTH) / (high - low)
        with QPainter(self) as painter:
            for row, (name, value) in enumerate(self._rows):
                top = row * _ROW_HEIGHT
                painter.setPen(colour("text" if value is None else "muted"))
                text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(names) - 6)
                painter.drawText(QRectF(0, top, names - 6, _ROW_HEIGHT), Qt.AlignmentFlag.AlignVCenter, text)
                if value is None:
                    painter.fillRect(QRectF(0, top, self.width(), 1), colour("border"))
                    continue
                bar = QRectF(names - low * scale, top + 4, value * scale, _ROW_HEIGHT - 8).normalized()
                bar.setWidth(max(bar.width(), 1))
                painter.fillRect(bar, colour("accent" if value >= 0 else "negative"))
                painter.setPen(colour("text"))
                painter.drawText(
                    QRectF(self.width() - _VALUE_WIDTH, top, _VALUE_WIDTH, _ROW_HEIGHT),
                    _RIGHT,
                    self._pattern.format(value),
                )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = int(event.position().y() // _ROW_HEIGHT)
        if 0 <= row < len(self._rows):
            name, _ = self._rows[row]
            QToolTip.showText(event.globalPosition().toPoint(), plain_tip(self._tip(name)), self)
