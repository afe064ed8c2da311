"""The grass and lines of a pitch are painted here, to scale."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from pipeline.soccer.match import Pitch

SURROUND = QColor("#16382a")
_STRIPES = QColor("#27684a"), QColor("#236044")
_LINE = QColor(255, 255, 255, 150)
_QUARTER = QColor(255, 224, 120)
_MARGIN_M = 3.5


def pitch_transform(rect: QRectF, pitch: Pitch) -> QTransform:
    """Return the transform from metres to the pixels of `rect`, with +y upwards."""
    scale = min(rect.width() / (pitch.length_m + 2 * _MARGIN_M), rect.height() / (pitch.width_m + 2 * _MARGIN_M))
    return QTransform(scale, 0, 0, -scale, rect.center().x(), rect.center().y())


def paint_pitch(painter: QPainter, to_pixels: QTransform, pitch: Pitch, direction: int) -> None:
    """The final quarter is marked at the end that `direction` points to."""
    length, width = pitch.length_m, pitch.width_m
    painter.save()
    painter.setTransform(to_pixels, combine=True)
    for stripe in range(16):
        painter.fillRect(QRectF((stripe / 16 - 0.5) * length, -width / 2, length / 16, width), _STRIPES[stripe % 2])
    edge = direction * pitch.final_quarter_m
    painter.fillRect(QRectF(edge, -width / 2, edge, width).normalized(), QColor(255, 224, 120, 30))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(_QUARTER, 0.2, Qt.PenStyle.DashLine))
    painter.drawLine(QLineF(edge, -width / 2, edge, width / 2))
    painter.setPen(QPen(_LINE, 0.2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(-length / 2, -width / 2, length, width))
    painter.drawLine(QLineF(0, -width / 2, 0, width / 2))
    for radius in (9.15, 0.15):
        painter.drawEllipse(QPointF(), radius, radius)
    for _ in range(2):
        for depth, across in ((16.5, 40.32), (5.5, 18.32), (-2, 7.32)):
            painter.drawRect(QRectF(-length / 2, -across / 2, depth, across))
        painter.drawEllipse(QPointF(11 - length / 2, 0), 0.15, 0.15)
        painter.drawArc(QRectF(1.85 - length / 2, -9.15, 18.3, 18.3), -53 * 16, 106 * 16)
        painter.drawArc(QRectF(-length / 2 - 1, -width / 2 - 1, 2, 2), 0, -90 * 16)
        painter.drawArc(QRectF(-length / 2 - 1, width / 2 - 1, 2, 2), 0, 90 * 16)
        painter.rotate(180)
    painter.restore()
    top = to_pixels.map(QPointF(1.5 * edge, width / 2))
    painter.setPen(_QUARTER)
    text = "Final quarter →" if direction > 0 else "← Final quarter"
    painter.drawText(QRectF(top.x() - 70, top.y() + 2, 140, 18), Qt.AlignmentFlag.AlignCenter, text)
