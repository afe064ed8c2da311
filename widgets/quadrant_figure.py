"""Catch rates are drawn around a figure, seen from the machine."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from pipeline.reports.catch_rates import FEW, Tally
from widgets.theme import colour

_POOR, _GOOD = QColor("#e5584a"), QColor("#2fb383")
_LIMBS = (
    (0, -0.12, 0, 0.22),
    (0, -0.09, -0.11, 0.1),
    (0, -0.09, 0.11, 0.1),
    (0, 0.22, -0.07, 0.5),
    (0, 0.22, 0.07, 0.5),
)
_HALF = 0.5
_FAINTEST, _DEEPENING = 0.1, 0.8
_OPACITY_WITHOUT_THROWS = 0.06


def quadrant_box(rect: QRectF, name: str) -> QRectF:
    """The athlete faces us, so their left is on our right."""
    left, top = (
        rect.center().x() if "left" in name else rect.left(),
        rect.top() if "high" in name else rect.center().y(),
    )
    return QRectF(left, top, rect.width() / 2, rect.height() / 2).adjusted(2, 2, -2, -2)


def _fill(tally: Tally, ink: QColor) -> QColor:
    """Return a colour that is the stronger, the further the confirmed rate is from a half."""
    if rate := tally.confirmed:
        fill = QColor(_GOOD if rate.value >= _HALF else _POOR)
        fill.setAlphaF(_FAINTEST + _DEEPENING * abs(rate.value - _HALF))
    else:
        fill = QColor(ink)
        fill.setAlphaF(_OPACITY_WITHOUT_THROWS)
    return fill


def paint_quadrants(painter: QPainter, rect: QRectF, quadrants: dict[str, Tally], ink: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    font, unit = painter.font(), rect.height()
    for name, tally in quadrants.items():
        box, rate = quadrant_box(rect, name), tally.confirmed
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_fill(tally, ink))
        painter.drawRoundedRect(box, unit / 40, unit / 40)
        painter.setPen(ink)
        box.translate(unit * (0.045 if "left" in name else -0.045), 0)
        counts = f"{len(rate.caught)} of {len(rate)}"
        if len(rate) < FEW:
            counts += ", few"
        detail = f"{counts}\n{rate.interval[0]:.0%}–{rate.interval[1]:.0%}" if rate else "no throws"
        lines = (
            (name.capitalize(), -0.16, 0.05),
            (f"{rate.value:.0%}" if rate else "–", -0.04, 0.11),
            (detail, 0.12, 0.045),
        )
        for text, shift, size in lines:
            font.setPixelSize(max(round(unit * size), 9))
            font.setBold(size > 0.1)
            painter.setFont(font)
            painter.drawText(box.translated(0, shift * unit), Qt.AlignmentFlag.AlignCenter, text)
    painter.save()
    painter.translate(rect.center())
    painter.scale(0.8 * unit, 0.8 * unit)
    painter.setPen(QPen(ink, 0.045, c=Qt.PenCapStyle.RoundCap))
    painter.setBrush(ink)
    painter.drawLines([QLineF(*limb) for limb in _LIMBS])
    painter.drawEllipse(QPointF(0, -0.22), 0.035, 0.035)
    painter.restore()


class QuadrantFigure(QWidget):
    """The figure shows each quadrant's catch rate, and a click chooses a quadrant."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Catch rates by quadrant")
        self.setMinimumSize(300, 220)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._quadrants: dict[str, Tally] = {}

    def show_quadrants(self, quadrants: dict[str, Tally]) -> None:
        self._quadrants = quadrants
        self.update()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_quadrants(painter, QRectF(self.rect()), self._quadrants, colour("text"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for name in self._quadrants:
            if quadrant_box(QRectF(self.rect()), name).contains(event.position()):
                self.chosen.emit(name)
