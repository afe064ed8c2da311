"""The grass and lines of a pitch are painted here, to scale."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from pipeline.soccer.match import Pitch

SURROUND = QColor("#16382a")
_STRIPES = QColor("#27684a"), QColor("#236044")
_LINE = QColor(255, 255, 255, 150)
_QUARTER = QColor(255, 224, 120)
_MARGIN_M = 3.5
_STRIPE_COUNT = 16
_LINE_M = 0.2
_SPOT_M = 0.15
_CIRCLE_M = 9.15
_PENALTY_SPOT_M = 11
_PENALTY_ARC_DEGREES = 53
"""The arc reaches so far to either side before it meets the penalty area."""
# Each has a depth and a width. The goal lies behind the line.
_PENALTY_AREA_M, _GOAL_AREA_M, _GOAL_M = (16.5, 40.32), (5.5, 18.32), (-2, 7.32)
_DEGREE = 16  # in Qt's units of angle


def pitch_transform(rect: QRectF, pitch: Pitch) -> QTransform:
    """Return the transform from metres to the pixels of `rect`, with +y upwards."""
    scale = min(rect.width() / (pitch.length_m + 2 * _MARGIN_M), rect.height() / (pitch.width_m + 2 * _MARGIN_M))
    return QTransform(scale, 0, 0, -scale, rect.center().x(), rect.center().y())


def paint_pitch(painter: QPainter, to_pixels: QTransform, pitch: Pitch, direction: int) -> None:
    """The final quarter is marked at the end that `direction` points to."""
    length, width = pitch.length_m, pitch.width_m
    painter.save()
    painter.setTransform(to_pixels, combine=True)
    for stripe in range(_STRIPE_COUNT):
        left = (stripe / _STRIPE_COUNT - 0.5) * length
        painter.fillRect(QRectF(left, -width / 2, length / _STRIPE_COUNT, width), _STRIPES[stripe % 2])
    edge = direction * pitch.final_quarter_m
    painter.fillRect(QRectF(edge, -width / 2, edge, width).normalized(), QColor(255, 224, 120, 30))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(_QUARTER, _LINE_M, Qt.PenStyle.DashLine))
    painter.drawLine(QLineF(edge, -width / 2, edge, width / 2))
    painter.setPen(QPen(_LINE, _LINE_M))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(-length / 2, -width / 2, length, width))
    painter.drawLine(QLineF(0, -width / 2, 0, width / 2))
    for radius in (_CIRCLE_M, _SPOT_M):
        painter.drawEllipse(QPointF(), radius, radius)
    for _ in range(2):
        for depth, across in (_PENALTY_AREA_M, _GOAL_AREA_M, _GOAL_M):
            painter.drawRect(QRectF(-length / 2, -across / 2, depth, across))
        spot_x = _PENALTY_SPOT_M - length / 2
        painter.drawEllipse(QPointF(spot_x, 0), _SPOT_M, _SPOT_M)
        around_spot = QRectF(spot_x - _CIRCLE_M, -_CIRCLE_M, 2 * _CIRCLE_M, 2 * _CIRCLE_M)
        painter.drawArc(around_spot, -_PENALTY_ARC_DEGREES * _DEGREE, 2 * _PENALTY_ARC_DEGREES * _DEGREE)
        painter.drawArc(QRectF(-length / 2 - 1, -width / 2 - 1, 2, 2), 0, -90 * _DEGREE)
        painter.drawArc(QRectF(-length / 2 - 1, width / 2 - 1, 2, 2), 0, 90 * _DEGREE)
        painter.rotate(180)
    painter.restore()
    top = to_pixels.map(QPointF(1.5 * edge, width / 2))
    painter.setPen(_QUARTER)
    text = "Final quarter →" if direction > 0 else "← Final quarter"
    painter.drawText(QRectF(top.x() - 70, top.y() + 2, 140, 18), Qt.AlignmentFlag.AlignCenter, text)
