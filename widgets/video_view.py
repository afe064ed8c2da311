"""The video view shows a picture that the user can zoom, pan, click in and drag a box on."""

import time
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from pipeline.media.overlays import Area, Badge, Framing, Overlay, Region
from widgets.overlay_painting import as_image, paint_overlays
from widgets.wheel import zoom_factor

MAX_ZOOM = 16.0
_MOST_FOLLOWING_ZOOM = 6.0  # closer than this, a far athlete is only a blur
_LEAST_REGION_PX = 12
_ACTIVATING_S = 0.3
"""A press this soon after the window became active is the one that activated it."""
_ASKING = Badge("Drag a box around where the ball arrives. Esc cancels.")


class VideoView(QWidget):
    """The view shows one picture with its overlays, or a message in its place."""

    painted = Signal(int)
    clicked = Signal(int, float, float)
    """It carries the frame, and the place as shares of the picture. Drags and clicks that focus the window are none."""
    double_clicked = Signal()
    """The first of its two clicks has been reported already."""
    region_answered = Signal(object)
    """It carries the `Region` that `ask_region` asked for, or None if the user gave up."""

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
        self._framing: Framing | None = None
        self._is_framed = False
        """It says whether the zoom has been set for the framing. From then on it is the user's."""
        self._is_asking = False
        self._pressed_at: QPointF | None = None
        self._pointer = QPointF()
        self._is_click = self._is_drag = False
        self._activated_s = -_ACTIVATING_S
        self._resting_cursor = Qt.CursorShape.ArrowCursor

    def invite_clicks(self) -> None:
        self._resting_cursor = Qt.CursorShape.CrossCursor
        self._show_cursor()

    def show_picture(self, picture: np.ndarray, frame: int = 0) -> None:
        self.picture, self._frame, self._message = picture, frame, ""
        self._keep_in_frame()
        self.update()

    def show_message(self, text: str) -> None:
        self.picture, self.painted_frame, self._message = None, None, text
        self.update()

    def set_overlays(self, overlays: Sequence[Overlay]) -> None:
        if list(overlays) != self.overlays:
            self.overlays = list(overlays)
            self.update()

    def follow(self, framing: Framing | None) -> None:
        """Zoom in on the framing and move with it or, with None, go back from that to the whole picture."""
        was_following, self._framing, self._is_framed = self._framing is not None, framing, False
        if framing:
            self._keep_in_frame()
        elif was_following:
            self.fit()

    def _keep_in_frame(self) -> None:
        if self._framing is None or (rect := self.picture_rect()).isEmpty():
            return
        if not self._is_framed:
            self._is_framed = True
            spanned = max(
                self._framing.width * rect.width() / self.width(), self._framing.height * rect.height() / self.height()
            )
            self.zoom = max(self.zoom / max(spanned, self.zoom / _MOST_FOLLOWING_ZOOM), 1)
        self._centre = QPointF(*self._framing.centre_at(self._frame))
        self._pan(QPointF())

    def ask_region(self) -> None:
        """The next drag draws a box instead of panning. Esc, or asking again, gives that up."""
        if self._is_asking:
            self.stop_asking()
            return
        self._is_asking = True
        self.setFocus()
        self._show_cursor()
        self.update()

    def stop_asking(self) -> None:
        self._answer(None)

    def _answer(self, region: Region | None) -> None:
        if self._is_asking:
            self._is_asking, self._pressed_at = False, None
            self._show_cursor()
            self.update()
            self.region_answered.emit(region)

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
        self._show_cursor()
        self.update()

    def _show_cursor(self) -> None:
        cursor = self._resting_cursor
        if self._is_asking:
            cursor = Qt.CursorShape.CrossCursor
        elif self.zoom > 1 and self._is_drag:
            cursor = Qt.CursorShape.ClosedHandCursor
        elif self.zoom > 1 and cursor == Qt.CursorShape.ArrowCursor:
            cursor = Qt.CursorShape.OpenHandCursor
        if cursor != self.cursor().shape():
            self.setCursor(cursor)

    def _shares(self, position: QPointF) -> tuple[float, float]:
        rect = self.picture_rect()
        return (position.x() - rect.left()) / rect.width(), (position.y() - rect.top()) / rect.height()

    def _dragged_region(self) -> Region | None:
        """Return the box that is being dragged, cut to the picture, if it is large enough to be meant."""
        if self._pressed_at is None:
            return None
        box = QRectF(self._pressed_at, self._pointer).normalized().intersected(self.picture_rect())
        if min(box.width(), box.height()) < _LEAST_REGION_PX:
            return None
        return Region(*self._shares(box.topLeft()), *self._shares(box.bottomRight()))

    def _all_overlays(self) -> list[Overlay]:
        if self._is_asking:
            region = self._dragged_region()
            return [*self.overlays, _ASKING, *([Area(region)] if region else [])]
        return [*self.overlays, Badge(f"Zoom {self.zoom:.1f}×")] if self.zoom > 1 else self.overlays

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
            paint_overlays(painter, self._all_overlays(), self._frame, self.picture_rect())
        self.painted_frame = self._frame
        self.painted.emit(self._frame)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(zoom_factor(event), event.position())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._activated_s = time.monotonic()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = self._pointer = event.position()
        was_active = self.isActiveWindow() and time.monotonic() - self._activated_s > _ACTIVATING_S
        is_plain = event.button() == Qt.MouseButton.LeftButton and event.modifiers() == Qt.KeyboardModifier.NoModifier
        self._is_click, self._is_drag = was_active and is_plain, False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is None:
            return
        self._is_drag |= (event.position() - self._pressed_at).manhattanLength() >= QApplication.startDragDistance()
        if self._is_drag:
            step, self._pointer = event.position() - self._pointer, event.position()
            self._pan(QPointF() if self._is_asking else step)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (pressed_at := self._pressed_at) is None:
            return
        self._pointer = event.position()
        region = self._dragged_region() if self._is_asking else None
        is_click = self._is_click and not (self._is_drag or self._is_asking)
        self._pressed_at, self._is_drag = None, False
        self._show_cursor()
        if region:
            self._answer(region)
        elif is_click and self.painted_frame is not None and self.picture_rect().contains(pressed_at):
            self.clicked.emit(self.painted_frame, *self._shares(pressed_at))

    def mouseDoubleClickEvent(self, _: QMouseEvent) -> None:
        self.fit()
        self.double_clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_asking and event.key() == Qt.Key.Key_Escape:
            self.stop_asking()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.stop_asking()
