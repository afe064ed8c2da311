"""The video view shows a picture that the user can zoom and pan."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from pipeline.media.overlays import Badge, Overlay
from widgets.overlay_painting import as_image, paint_overlays
from widgets.wheel import zoom_factor

MAX_ZOOM = 16.0


class VideoView(QWidget):
    """The view shows one picture with its overlays, or a message in its place."""

    painted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Video")
        self.setMinimumSize(240, 140)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.picture: np.ndarray | None = None
        self.painted_frame: int | None = None
        """This frame is on screen, and can lag behind the one last given."""
        self.zoom = 1.0
        self._frame = 0
        self._centre = QPointF(0.5, 0.5)
        self._message = ""
        self.overlays: list[Overlay] = []
        self._dragged_from = QPointF()

    def show_picture(self, picture: np.ndarray, frame: int = 0) -> None:
        self.picture, self._frame, self._message = picture, frame, ""
        self.update()

    def show_message(self, text: str) -> None:
        self.picture, self.painted_frame, self._message = None, None, text
        self.update()

    def set_overlays(self, overlays: Sequence[Overlay]) -> None:
        if list(overlays) != self.overlays:
            self.overlays = list(overlays)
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
            zoom = [Badge(f"Zoom {self.zoom:.1f}×")] if self.zoom > 1 else []
            paint_overlays(painter, [*self.overlays, *zoom], self._frame, self.picture_rect())
        self.painted_frame = self._frame
        self.painted.emit(self._frame)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(zoom_factor(event), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan(event.position() - self._dragged_from)
        self._dragged_from = event.position()

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self.fit()
