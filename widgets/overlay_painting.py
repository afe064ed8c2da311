"""Overlays are painted here, in the same way on the screen and into exported video."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from pipeline.media.overlays import Area, Badge, Figure, Flight, Overlay, Pushes, Ring
from widgets.offscreen import start_drawing
from widgets.theme import colour
from widgets.track_painting import paint_area, paint_figure, paint_flight, paint_ring

_FORMATS = {3: QImage.Format.Format_RGB888, 4: QImage.Format.Format_ARGB32_Premultiplied}
_MARGIN = 8
_BADGE_HEIGHT = 22
_BADGE_STEP = 26
_WORTH_SHOWING = 0.015
_FULL_TINT = 0.2  # at the least, or the largest of several trifles would look decisive
_EXPORTED_HEIGHT = 360
"""An exported picture gets its overlays as a view of this height would, so they can be read on a phone."""
_EXPORTED_FONT_PX = 13


def as_image(picture: np.ndarray) -> QImage:
    """Return a view of (height, width, 3) RGB or (height, width, 4) premultiplied BGRA bytes."""
    height, width, channels = picture.shape
    return QImage(np.ascontiguousarray(picture).data, width, height, width * channels, _FORMATS[channels])


def paint_overlays(painter: QPainter, overlays: Sequence[Overlay], frame: int, picture: QRectF) -> None:
    """`picture` is where the whole picture lies, which can reach past the painter's edges when it is zoomed."""
    shown = [overlay for overlay in overlays if overlay.shows_on(frame)]
    for overlay in shown:
        match overlay:
            case Pushes(by_region=by_region):
                _paint_regions(painter, by_region, picture)
            case Flight():
                paint_flight(painter, overlay, frame, picture)
            case Figure():
                paint_figure(painter, overlay, frame, picture)
            case Ring():
                paint_ring(painter, overlay, picture)
            case Area():
                paint_area(painter, overlay, picture)
    for number, badge in enumerate(overlay for overlay in shown if isinstance(overlay, Badge)):
        paint_badge(painter, QPointF(_MARGIN, _MARGIN + _BADGE_STEP * number), badge.text)


def with_overlays(picture: np.ndarray, overlays: Sequence[Overlay], frame: int) -> np.ndarray:
    """Paint into (height, width, 3) RGB bytes, and return them. It needs no window."""
    start_drawing()
    picture = np.ascontiguousarray(picture)
    image, scale = as_image(picture), len(picture) / _EXPORTED_HEIGHT
    font = QFont("Inter")
    font.setPixelSize(_EXPORTED_FONT_PX)
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.scale(scale, scale)
        paint_overlays(painter, overlays, frame, QRectF(0, 0, image.width() / scale, _EXPORTED_HEIGHT))
    return picture


def paint_badge(painter: QPainter, corner: QPointF, text: str, background: QColor | None = None) -> None:
    """White text on a dark pill reads over any picture."""
    box = QRectF(corner, QSizeF(painter.fontMetrics().horizontalAdvance(text) + 2 * _MARGIN, _BADGE_HEIGHT))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(background or QColor(0, 0, 0, 170))
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_push(painter: QPainter, box: QRectF, value: float, most: float) -> None:
    """Tint the box by the value's size and sign, and write the number on it."""
    if abs(value) >= _WORTH_SHOWING:
        tint = colour("positive" if value > 0 else "negative", 0.55 * abs(value) / max(most, _FULL_TINT))
        painter.fillRect(box.adjusted(1, 1, -1, -1), tint)
        text = f"{100 * value:+.0f}".replace("-", "−")
        tag = QRectF(box.left() + 2, box.top() + 2, painter.fontMetrics().horizontalAdvance(text) + _MARGIN, 17)
        painter.fillRect(tag, QColor(0, 0, 0, 190))
        painter.setPen(QColor("white"))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)


def _paint_regions(painter: QPainter, by_region: np.ndarray, picture: QRectF) -> None:
    rows, columns = by_region.shape
    width, height, most = picture.width() / columns, picture.height() / rows, float(np.abs(by_region).max())
    for (row, column), value in np.ndenumerate(by_region):
        box = QRectF(picture.left() + column * width, picture.top() + row * height, width, height)
        paint_push(painter, box, float(value), most)
