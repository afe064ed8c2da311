"""A timeline shows lanes of anything over time, under one playhead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from widgets.overlay_painting import as_image
from widgets.playhead import Playhead, clock_text
from widgets.theme import Tone, colour, icon
from widgets.wheel import notches, zoom_factor

_RULER = 22
_OVERVIEW = 14
_OVERVIEW_TICKS = {"positive": (0, 6), "negative": (4, 6)}
"""Each tick has its own top and height, so that they differ without colour."""
_GAP = 3
_MIN_SPAN_S = 0.25
_NOTCHES_A_SPAN = 8
_LEAST_TICK_GAP_PX = 80
_TICKS_S = (0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300)

ToX = Callable[[float], float]


@dataclass(frozen=True)
class Tile:
    """A tile is a picture that covers a stretch of time in a lane."""

    start_s: float
    end_s: float
    picture: np.ndarray


@dataclass(frozen=True)
class Mark:
    """A mark points out one moment with an icon and a dashed line."""

    time_s: float
    icon: str
    tone: Tone


@dataclass(eq=False)
class Lane:
    """A lane shows pictures laid along time. Subclasses paint other things."""

    name: str
    weight: float = 1
    tiles: list[Tile] = field(default_factory=list)
    note: str = ""

    def paint(self, painter: QPainter, rect: QRectF, to_x: ToX) -> None:
        for tile in self.tiles:
            left, right = to_x(tile.start_s), to_x(tile.end_s)
            painter.drawImage(QRectF(left, rect.top(), right - left, rect.height()), as_image(tile.picture))


class Timeline(QWidget):
    """A click or drag on the timeline moves the playhead. The wheel zooms, and with Shift it scrolls."""

    view_changed = Signal()

    def __init__(self, playhead: Playhead, lanes: Sequence[Lane], max_span_s: float = np.inf, gutter: int = 0) -> None:
        """With a `gutter`, the lanes' names stand to their left."""
        super().__init__()
        self.setAccessibleName("Timeline")
        self.setMinimumHeight(130)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.lanes = list(lanes)
        self.view_s = (0.0, 1.0)
        self.marks: list[Mark] = []
        self.shaded_s: tuple[float, float] | None = None
        self._playhead, self._max_span_s, self._gutter = playhead, max_span_s, gutter
        self._extent_s = (0.0, 1.0)
        self._backdrop: QPixmap | None = None
        self._painted_x = 0
        self._in_overview = False
        playhead.moved.connect(self._follow)
        playhead.ticked.connect(self._move_cursor)

    @property
    def span_s(self) -> float:
        return self.view_s[1] - self.view_s[0]

    def set_extent(self, start_s: float, end_s: float) -> None:
        self._extent_s = (start_s, max(end_s, start_s + 1e-3))

    def show_span(self, start_s: float, span_s: float) -> None:
        first, last = self._extent_s
        span_s = min(max(span_s, _MIN_SPAN_S), self._max_span_s, last - first)
        start_s = max(min(start_s, last - span_s), first)
        self.view_s = (start_s, start_s + span_s)
        self.redraw()
        self.view_changed.emit()

    def zoom_by(self, factor: float, around_s: float | None = None) -> None:
        around_s = self._playhead.time_s if around_s is None else around_s
        span_s = min(max(self.span_s / factor, _MIN_SPAN_S), self._max_span_s)
        self.show_span(around_s - (around_s - self.view_s[0]) * span_s / self.span_s, span_s)

    def redraw(self) -> None:
        """Call this after changing lanes, marks or shading."""
        self._backdrop = None
        self.update()

    def lane_rect(self, lane: Lane) -> QRectF:
        unit = (self.height() - _RULER - _OVERVIEW) / sum(each.weight for each in self.lanes)
        above = sum(each.weight for each in self.lanes[: self.lanes.index(lane)])
        top, height = round(_RULER + above * unit), round(lane.weight * unit) - _GAP
        return QRectF(self._gutter, top, self.width() - self._gutter, height)

    def to_x(self, time_s: float) -> float:
        return self._gutter + (time_s - self.view_s[0]) / self.span_s * (self.width() - self._gutter)

    def _to_time(self, x: float, span_s: tuple[float, float]) -> float:
        fraction = min(max((x - self._gutter) / (self.width() - self._gutter), 0), 1)
        return span_s[0] + fraction * (span_s[1] - span_s[0])

    def _follow(self) -> None:
        time_s, (start_s, end_s) = self._playhead.time_s, self.view_s
        if not start_s - self.span_s / 20 <= time_s <= end_s:
            lead = 0.1 if self._playhead.playing else 0.5
            self.show_span(time_s - lead * self.span_s, self.span_s)
        self._move_cursor()

    def _move_cursor(self) -> None:
        if (x := round(self.to_x(self._playhead.time_s))) != self._painted_x:
            for at in (self._painted_x, x):
                self.update(at - 6, 0, 13, self.height())

    def paintEvent(self, _: QPaintEvent) -> None:
        if self._backdrop is None:
            self._backdrop = QPixmap(self.size() * self.devicePixelRatio())
            self._backdrop.setDevicePixelRatio(self.devicePixelRatio())
            self._backdrop.fill(colour("panel"))
            with QPainter(self._backdrop) as painter:
                self._paint_backdrop(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            self._painted_x = x = round(self.to_x(self._playhead.time_s))
            painter.fillRect(x - 2, _RULER, 4, self.height() - _RULER - _OVERVIEW - _GAP, colour("panel", 0.6))
            painter.fillRect(x - 1, _RULER, 2, self.height() - _RULER - _OVERVIEW - _GAP, colour("text"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("text"))
            painter.drawPolygon([QPointF(x - 5, _RULER - 4), QPointF(x + 5, _RULER - 4), QPointF(x, _RULER + 3)])

    def _paint_backdrop(self, painter: QPainter) -> None:
        font = self.font()
        font.setPixelSize(11)
        painter.setFont(font)
        for lane in self.lanes:
            rect = self.lane_rect(lane)
            painter.fillRect(rect, colour("window"))
            painter.save()
            painter.setClipRect(rect)
            lane.paint(painter, rect, self.to_x)
            painter.restore()
            painter.setPen(colour("muted"))
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, lane.note)
            if self._gutter:
                box = QRectF(0, rect.top() - 2, self._gutter - 8, rect.height() + 4)
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, lane.name)
        painter.setClipRect(self._gutter, 0, self.width(), self.height())
        bottom = self.height() - _OVERVIEW - _GAP
        if self.shaded_s:
            left, right = map(self.to_x, self.shaded_s)
            painter.fillRect(QRectF(left, 0, right - left, bottom), colour("accent", 0.16))
            painter.setPen(colour("accent"))
            painter.drawLines([QLineF(x, 0, x, bottom) for x in (left, right)])
        shown = [mark for mark in self.marks if self.view_s[0] <= mark.time_s <= self.view_s[1]]
        self._paint_ruler(painter, [self.to_x(mark.time_s) for mark in shown])
        for mark in shown:
            x = round(self.to_x(mark.time_s))
            painter.setPen(QPen(colour(mark.tone), 1, Qt.PenStyle.DashLine))
            painter.drawLine(x, _RULER, x, bottom)
            icon(mark.icon, mark.tone).paint(painter, x - 8, 1, 16, 16)
        self._paint_overview(painter)

    def _paint_ruler(self, painter: QPainter, taken_x: list[float]) -> None:
        step = next((s for s in _TICKS_S if s / self.span_s * self.width() > _LEAST_TICK_GAP_PX), _TICKS_S[-1])
        painter.setPen(colour("muted"))
        for tick in np.arange(np.ceil(self.view_s[0] / step) * step, self.view_s[1], step):
            x, text = self.to_x(tick), clock_text(tick, 2 if step < 1 else 0)
            right = x + 4 + painter.fontMetrics().horizontalAdvance(text)
            painter.drawLine(QLineF(x, _RULER - 6, x, _RULER - 1))
            if right < self.width() and not any(x - 6 < taken < right + 9 for taken in taken_x):
                painter.drawText(QPointF(x + 4, 14), text)

    def _paint_overview(self, painter: QPainter) -> None:
        """Paint the whole extent, with the part in view."""
        first, last = self._extent_s
        if self.span_s >= last - first - 1e-6:
            return
        bar = QRectF(self._gutter, self.height() - _OVERVIEW + 2, self.width() - self._gutter, _OVERVIEW - 4)
        scale = bar.width() / (last - first)
        painter.fillRect(bar, colour("window"))
        view = QRectF(
            bar.left() + (self.view_s[0] - first) * scale, bar.top(), max(self.span_s * scale, 4), bar.height()
        )
        painter.fillRect(view, colour("accent", 0.45))
        for mark in self.marks:
            top, height = _OVERVIEW_TICKS.get(mark.tone, (4, 2))
            tick = QRectF(bar.left() + (mark.time_s - first) * scale, bar.top() + top, 2, height)
            painter.fillRect(tick, colour(mark.tone))

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.redraw()
        self.view_changed.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.redraw()
            self.view_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._in_overview = event.position().y() > self.height() - _OVERVIEW
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._playhead.seek_time(
            self._to_time(event.position().x(), self._extent_s if self._in_overview else self.view_s)
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        sideways, upwards = notches(event)
        if sideways or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.show_span(self.view_s[0] - (sideways or upwards) * self.span_s / _NOTCHES_A_SPAN, self.span_s)
        else:
            self.zoom_by(zoom_factor(event), self._to_time(event.position().x(), self.view_s))
