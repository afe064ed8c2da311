"""Balls, people and areas are painted here. Their colours are the same in both themes, since they lie on video."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from pipeline.media.overlays import Area, Figure, Flight, Region, Ring

_CONFIRMED, _SUGGESTED, _AREA = QColor("#ffd84d"), QColor("#d9c2ff"), QColor("#ffffff")
_SHADOW = QColor(0, 0, 0, 110)
"""This lies under each line, so that it reads over sky and grass alike."""
_LINE_PX = 2.0
_DASHES = (2.5, 2.5)  # in widths of the line
_COMING_OPACITY = 0.45
_LEAST_RADIUS_PX = 9.0
_RING_SHARE = 0.05  # of the picture's height
_TICK_PX = 6.0
_CORNER_SHARE = 0.25  # of the box's shorter side


def paint_flight(painter: QPainter, flight: Flight, frame: int, picture: QRectF) -> None:
    """The path is strong behind the ball and faint ahead of it, and leaves the ball itself clear."""
    places = [_place(picture, x, y) for x, y in flight.boxes[:, :2].tolist()]
    ball = _box(picture, flight, frame)
    passed = int(np.searchsorted(flight.seen_in, frame, side="right"))
    radius = max(ball.width(), ball.height(), _LEAST_RADIUS_PX)
    hole, clear = QPainterPath(), QPainterPath()
    if frame <= flight.seen_in[-1]:
        hole.addEllipse(ball.center(), radius, radius)
    clear.addRect(picture)
    painter.save()
    painter.setClipPath(clear.subtracted(hole))
    _stroke(painter, _line_through([*places[:passed], ball.center()]), flight.is_suggested)
    painter.setOpacity(_COMING_OPACITY)
    _stroke(painter, _line_through([*reversed(places[passed:]), ball.center()]), flight.is_suggested)
    painter.restore()
    if frame < flight.seen_in[-1]:  # where it ends, a ring marks the touch
        _stroke(painter, hole, flight.is_suggested)


def paint_figure(painter: QPainter, figure: Figure, frame: int, picture: QRectF) -> None:
    """Only the corners are drawn, so that nothing crosses the hands."""
    box = _box(picture, figure, frame)
    arm = _CORNER_SHARE * min(box.width(), box.height())
    corners = QPainterPath()
    for x, inwards in ((box.left(), arm), (box.right(), -arm)):
        for y, along in ((box.top(), arm), (box.bottom(), -arm)):
            corners.addPath(_line_through([QPointF(x + inwards, y), QPointF(x, y), QPointF(x, y + along)]))
    _stroke(painter, corners, figure.is_suggested)


def paint_ring(painter: QPainter, ring: Ring, picture: QRectF) -> None:
    """The ring grows as the picture is zoomed, to stay clear of the ball."""
    centre, path = _place(picture, ring.x, ring.y), QPainterPath()
    radius = max(_RING_SHARE * picture.height(), _LEAST_RADIUS_PX)
    path.addEllipse(centre, radius, radius)
    for angle_deg in range(0, 360, 90):
        inner, outer = (QLineF.fromPolar(length, angle_deg).p2() for length in (radius, radius + _TICK_PX))
        path.addPath(_line_through([centre + inner, centre + outer]))
    _stroke(painter, path, ring.is_suggested)


def paint_area(painter: QPainter, area: Area, picture: QRectF) -> None:
    box, path = _rect(picture, area.region), QPainterPath()
    path.addRoundedRect(box, 4, 4)
    painter.save()
    painter.setOpacity(0.8)
    _stroke_in(painter, path, QPen(_AREA, 1))
    caption = painter.fontMetrics().elidedText("Receiver's area", Qt.TextElideMode.ElideRight, int(box.width()) - 8)
    for offset, ink in ((1, QColor("black")), (0, _AREA)):
        painter.setPen(ink)
        painter.drawText(box.bottomLeft() + QPointF(5 + offset, offset - 6), caption)
    painter.restore()


def _place(picture: QRectF, x: float, y: float) -> QPointF:
    return QPointF(picture.left() + x * picture.width(), picture.top() + y * picture.height())


def _rect(picture: QRectF, region: Region) -> QRectF:
    return QRectF(_place(picture, region.left, region.top), _place(picture, region.right, region.bottom))


def _box(picture: QRectF, followed: Flight | Figure, frame: int) -> QRectF:
    x, y, width, height = (float(np.interp(frame, followed.seen_in, column)) for column in followed.boxes.T)
    return _rect(picture, Region(x - width / 2, y - height / 2, x + width / 2, y + height / 2))


def _line_through(points: list[QPointF]) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF(points))
    return path


def _stroke(painter: QPainter, path: QPainterPath, is_suggested: bool) -> None:
    """What is suggested is dashed, like a suggested label."""
    pen = QPen(_SUGGESTED if is_suggested else _CONFIRMED, _LINE_PX, c=Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if is_suggested:
        pen.setDashPattern(_DASHES)
    _stroke_in(painter, path, pen)


def _stroke_in(painter: QPainter, path: QPainterPath, pen: QPen) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    shadow = QPen(_SHADOW, pen.widthF() + 2, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    painter.strokePath(path, shadow)
    painter.strokePath(path, pen)
