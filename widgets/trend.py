"""The trend shows catch rates over sessions, each with its interval."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from pipeline.reports.catch_rates import Tally
from widgets.theme import colour

_LEFT, _BELOW = 42, 22


def paint_trend(painter: QPainter, rect: QRectF, sessions: dict[str, Tally], ink: QColor, line: QColor) -> None:
    """Confirmed rates are dots on a line. A model's are hollow squares."""
    plot = rect.adjusted(_LEFT, 10, -8, -_BELOW)
    step, faint, font = plot.width() / max(len(sessions), 1), QColor(ink), painter.font()
    faint.setAlphaF(0.2)
    font.setPixelSize(11)
    font.setBold(False)
    painter.setFont(font)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def y(share: float) -> float:
        return plot.bottom() - share * plot.height()

    for share in (0, 0.25, 0.5, 0.75, 1):
        painter.setPen(faint)
        painter.drawLine(QLineF(plot.left(), y(share), plot.right(), y(share)))
        painter.setPen(ink)
        painter.drawText(QPointF(rect.left(), y(share) + 4), f"{share:.0%}")
    dots = []
    for n, (name, tally) in enumerate(sessions.items()):
        x = plot.left() + (n + 0.5) * step
        painter.setPen(ink)
        if n % (int(80 / step) + 1) == 0:
            painter.drawText(QRectF(x - 40, plot.bottom() + 4, 80, 16), Qt.AlignmentFlag.AlignCenter, name)
        if tally.by_model:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(x - 4, y(tally.by_model.value) - 4, 8, 8))
        if rate := tally.confirmed:
            painter.setPen(QPen(line, 1))
            painter.setBrush(line)
            painter.drawLine(QLineF(x, y(rate.interval[0]), x, y(rate.interval[1])))
            dots.append(QPointF(x, y(rate.value)))
            painter.drawEllipse(dots[-1], 3.5, 3.5)
    painter.setPen(QPen(line, 2))
    painter.drawPolyline(dots)


class Trend(QWidget):
    """The trend draws how a rate changes from session to session."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Catch rate by session")
        self.setMinimumHeight(130)
        self._sessions: dict[str, Tally] = {}

    def show_sessions(self, sessions: dict[str, Tally]) -> None:
        self._sessions = sessions
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_trend(painter, QRectF(self.rect()), self._sessions, colour("muted"), colour("accent"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = int((event.position().x() - _LEFT) / (self.width() - _LEFT - 8) * len(self._sessions))
        if 0 <= at < len(self._sessions):
            self.chosen.emit(list(self._sessions)[at])
