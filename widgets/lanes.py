"""These timeline lanes show named stretches and curves."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from widgets.theme import Tone, colour
from widgets.timeline import Lane, ToX

_CAPTION = 15


@dataclass(frozen=True)
class Stretch:
    """A stretch is a named span of time in a parts lane."""

    name: str
    start_s: float
    end_s: float
    tone: Tone


@dataclass(eq=False)
class PartsLane(Lane):
    """A parts lane shows named stretches of time as tinted boxes."""

    parts: list[Stretch] = field(default_factory=list)

    def paint(self, painter: QPainter, rect: QRectF, to_x: ToX) -> None:
        for part in self.parts:
            left, right = to_x(part.start_s), to_x(part.end_s)
            box = QRectF(left, rect.top(), max(right - left - 1, 2), rect.height())
            painter.fillRect(box, colour(part.tone, 0.35))
            painter.setPen(colour("text"))
            text = painter.fontMetrics().elidedText(part.name, Qt.TextElideMode.ElideRight, int(box.width()))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


@dataclass(eq=False)
class CurveLane(Lane):
    """A curve lane plots a value over time, under a caption that gives its range."""

    tone: Tone = "accent"
    caption: str = ""
    times_s: np.ndarray = field(default_factory=lambda: np.zeros(0))
    values: np.ndarray = field(default_factory=lambda: np.zeros(0))
    """NaN breaks the line."""
    limits: tuple[float, float] | None = None

    def paint(self, painter: QPainter, rect: QRectF, to_x: ToX) -> None:
        if np.isnan(self.values).all():
            return
        low, high = self.limits or (float(np.nanmin(self.values)), float(np.nanmax(self.values)))
        plot = rect.adjusted(0, _CAPTION, 0, -2)
        ys = plot.bottom() - (self.values - low) / max(high - low, 1e-9) * plot.height()
        points = np.stack([[to_x(time_s) for time_s in self.times_s.tolist()], ys], axis=1)
        segments = np.hstack([points[:-1], points[1:]])
        painter.setPen(colour("muted"))
        painter.drawText(rect.topLeft() + QPointF(4, 12), f"{self.caption}: {low:.3g} to {high:.3g}")
        if self.limits:
            painter.setPen(QPen(colour("muted", 0.4), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(plot.left(), plot.center().y(), plot.right(), plot.center().y()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour(self.tone), 1.5))
        painter.drawLines([QLineF(*ends) for ends in segments[~np.isnan(segments).any(axis=1)].tolist()])
