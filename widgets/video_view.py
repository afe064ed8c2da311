"""Shows a picture that the user can zoom and pan."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

MAX_ZOOM = 16.0
_FORMATS = {3: QImage.Format.Format_RGB888, 4: QImage.Format.Format_ARGB32_Premultiplied}


def as_image(picture: np.ndarray) -> QImage:
    """A view of (height, width, 3) RGB or (height, width, 4) premultiplied BGRA bytes."""
    height, width, channels = picture.shape
    return QImage(np.ascontiguousarray(picture).data, width, height, width * channels, _FORMATS[channels])


def paint_badge(painter: QPainter, corner: QPointF, text: str, background: QColor | None = None) -> None:
    """White text on a dark pill, which reads over any picture."""
    box = QRectF(corner, QSizeF(painter.fontMetrics().horizontalAdvance(text) + 16, 22))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(background or QColor(0, 0, 0, 170))
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class VideoView(QWidget):
    """This shows one picture with badges over it, or a message in its place."""

    painted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Video")
        self.setMinimumSize(240, 140)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.picture: np.ndarray | None = None
        self.painted_frame: int | None = None
        """The frame that is on screen, which can lag behind the one last given."""
        self.zoom = 1.0
        self._frame = 0
        self._centre = QPointF(0.5, 0.5)
        self._message = ""
        self._badges: list[str] = []
        self._dragged_from = QPointF()

    def show_picture(self, picture: np.ndarray, frame: int = 0) -> None:
        self.picture, self._frame, self._message = picture, frame, ""
        self.update()

    def show_message(self, text: str) -> None:
        self.picture, self.painted_frame, self._message = None, None, text
        self.update()

    def set_badges(self, badges: list[str]) -> None:
        if badges != self._badges:
            self._badges = badges
            self.update()

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        before = self.picture_rect()
        self.zoom = min(max(self.zoom * factor, 1), MAX_ZOOM)
        if around is not None and not before.isEmpty():
            offset = around - QRectF(self.rect()).center()
            kept = 1 - before.width() / self.picture_rect().width()
            self._centre += QPointF(offset.x() / before.width(), offset.y() / before.height()) * kept
        self._pan(QPointF())

    def fit(self) -> None:
        self.zoom_by(1 / MAX_ZOOM)

    def picture_rect(self) -> QRectF:
        if self.picture is None:
            return QRectF()
        size = QSizeF(self.picture.shape[1], self.picture.shape[0])
        size = size.scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio) * self.zoom
        offset = QPointF(self._centre.x() * size.width(), self._centre.y() * size.height())
        return QRectF(QRectF(self.rect()).center() - offset, size)

    def _pan(self, by: QPointF) -> None:
        """Move the picture, but never so far that an edge comes further in than it must."""
        if not (rect := self.picture_rect()).isEmpty():
            x_edge, y_edge = (min(self.width() / rect.width(), 1) / 2, min(self.height() / rect.height(), 1) / 2)
            self._centre.setX(min(max(self._centre.x() - by.x() / rect.width(), x_edge), 1 - x_edge))
            self._centre.setY(min(max(self._centre.y() - by.y() / rect.height(), y_edge), 1 - y_edge))
        self.setCursor(Qt.CursorShape.OpenHandCursor if self.zoom > 1 else Qt.CursorShape.ArrowCursor)
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("#07090c"))
            if self.picture is None:
                painter.setPen(QColor("#c5cfdb"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(20, 0, -20, 0), flags, self._message)
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.picture_rect(), as_image(self.picture))
            badges = [*self._badges, f"Zoom {self.zoom:.1f}×"] if self.zoom > 1 else self._badges
            for line, badge in enumerate(badges):
                paint_badge(painter, QPointF(8, 8 + 26 * line), badge)
        self.painted_frame = self._frame
        self.painted.emit(self._frame)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan(event.position() - self._dragged_from)
        self._dragged_from = event.position()

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self.fit()
