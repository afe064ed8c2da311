"""A scene draws one moment of a passage on its pitch, the same in the window and in exported files."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen, QPolygonF

from pipeline.soccer.match import NOBODY
from pipeline.soccer.metrics import METRICS, metric_label
from pipeline.soccer.networks import best_route
from pipeline.soccer.passage import Passage
from widgets.overlay_painting import paint_badge
from widgets.pitch_markings import SURROUND, paint_pitch, pitch_transform
from widgets.playhead import clock_text

if TYPE_CHECKING:  # slow to load, and seldom needed
    import networkx as nx

_FILL = QColor("#f2f7ff"), QColor("#14181f")
_INK = QColor("#12305a"), QColor("#ffb066")
_LINK = QColor(205, 228, 255, 190), QColor(255, 176, 102, 190)
_LINK_STYLE = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine
_MARKED, _ROUTE, _BALL = QColor("#ff5d6c"), QColor("#ffe066"), QColor("#ffffff")
_TOWARDS, _AGAINST = "#6ec8ff", "#ff6e5a"
_TRAIL_S = 1.5
_LEGEND = 28
_SMALLEST, _LARGEST = 0.85, 1.7  # the smallest circle still holds two digits
_PLAYER_RADIUS_M = 1.55
_LEAST_RADIUS_PX = 6
_CLICK_REACH_PX = 4
_FAINTEST_PUSH = 0.05
_LONGEST_STEP_S = 0.25
"""Frames that are further apart have a gap between them, across which nothing is moved."""
_TRAIL_POINTS = 6


@dataclass(frozen=True)
class Look:
    """A look says what is drawn on the pitch besides the players and the ball."""

    graphs: tuple[bool, bool] = (True, True)
    """These say whether the attackers' and the defenders' graphs are drawn."""
    size_by: str | None = None
    trails: bool = True
    route: bool = False
    selected: int = NOBODY
    network: "nx.DiGraph | None" = None
    """The passes played are drawn in place of the moment, if they are given."""
    influence: Callable[[int, float], float] | None = None
    """Given a player and a time, it says how far that pushes a prediction, from −1 to 1."""


@dataclass(frozen=True, eq=False)
class _Sizing:
    radii: np.ndarray
    """Each player has a radius in each frame, by frame, team and slot."""
    low: float = 0
    high: float = 0
    """`low` and `high` are the metric's values for the smallest and the largest circle."""


class PitchScene:
    """The scene paints a passage at one size, for the window and for exports alike."""

    def __init__(self, passage: Passage, look: Look, size: QSize, font: QFont, pixel_ratio: float = 1) -> None:
        self._passage, self._look, self._size, self._pixel_ratio = passage, look, size, pixel_ratio
        self._to_pixels = pitch_transform(QRectF(0, 0, size.width(), size.height() - _LEGEND), passage.facts.pitch)
        self._radius = max(_PLAYER_RADIUS_M * self._to_pixels.m11(), _LEAST_RADIUS_PX)
        self._font, self._shirt_font = QFont(font), QFont(font)
        self._font.setPixelSize(11)
        self._shirt_font.setPixelSize(round(self._radius * 1.1))
        self._shirt_font.setBold(True)

    def _pixels(self, xy: np.ndarray) -> np.ndarray:
        to = self._to_pixels
        return xy[..., :2].astype(float) * (to.m11(), to.m22()) + (to.dx(), to.dy())

    @cached_property
    def _sizing(self) -> _Sizing:
        present = self._passage.positions.who != NOBODY
        if not (self._look.size_by and present.any()):
            return _Sizing(np.full(present.shape, self._radius))
        values = self._passage.graphs.metrics[..., METRICS.index(self._look.size_by)]
        low, high = float(values[present].min()), float(values[present].max())
        share = (values - low) / max(high - low, 1e-9)
        return _Sizing(self._radius * (_SMALLEST + (_LARGEST - _SMALLEST) * share), low, high)

    @cached_property
    def _backdrop(self) -> QImage:
        image = QImage(self._size * self._pixel_ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self._pixel_ratio)
        image.fill(SURROUND)
        with QPainter(image) as painter:
            painter.setFont(self._font)
            paint_pitch(painter, self._to_pixels, self._passage.facts.pitch, self._passage.possession.direction)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_legend(painter)
            self._paint_credit(painter)
        return image

    def _paint_credit(self, painter: QPainter) -> None:
        """The credit goes on the picture itself, so that exported files carry it."""
        box = QRectF(8, self._size.height() - _LEGEND - 14, self._size.width() - 16, 14)
        text = painter.fontMetrics().elidedText(
            self._passage.facts.credit, Qt.TextElideMode.ElideRight, int(box.width())
        )
        painter.setPen(QColor("#a9c2b5"))
        painter.drawText(box, Qt.AlignmentFlag.AlignRight, text)

    def player_at(self, point: QPointF, frame: int) -> tuple[int, int] | None:
        """Return the team and slot of the player at the point, if there is one."""
        offsets = self._pixels(self._passage.positions.xy[frame]) - (point.x(), point.y())
        outside = np.nan_to_num(np.linalg.norm(offsets, axis=2) - self._sizing.radii[frame], nan=np.inf)
        return divmod(int(outside.argmin()), outside.shape[1]) if outside.min() < _CLICK_REACH_PX else None

    def paint(self, painter: QPainter, frame: int, time_s: float) -> None:
        passage = self._passage
        painter.drawImage(0, 0, self._backdrop)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        badges = ["Simulated"] if passage.facts.simulated else []
        if self._look.network is not None:
            self._paint_network(painter, self._look.network)
            badges.append(f"Completed passes: {self._look.network.size('passes'):.0f}")
        else:
            badges += [f"Period {passage.possession.span.period}  {clock_text(time_s, 1)}"]
            badges += self._paint_moment(painter, frame, time_s)
        painter.setFont(self._font)
        x = 6.0
        for badge in badges:
            paint_badge(painter, QPointF(x, 4), badge)
            x += painter.fontMetrics().horizontalAdvance(badge) + 22

    def _paint_moment(self, painter: QPainter, frame: int, time_s: float) -> list[str]:
        """Paint the moment, and return what is missing from it."""
        passage, look = self._passage, self._look
        if passage.frames_at(np.array([time_s]))[0] == NOBODY:
            return ["Gap in the tracking"]
        who = passage.positions.who[frame]
        xy, ball = self._between_frames(frame, time_s)
        points = [[QPointF(*point) for point in team] for team in xy.tolist()]
        if look.trails:
            self._paint_trails(painter, frame)
        for team, shown in zip(passage.teams, look.graphs, strict=True):
            if shown:
                painter.setPen(QPen(_LINK[team], 1, _LINK_STYLE[team]))
                painter.drawLines(
                    [QLineF(points[team][a], points[team][b]) for a, b in passage.graphs.edges(frame, team)]
                )
        if look.route:
            painter.setPen(QPen(_ROUTE, 4, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline([points[passage.team][slot] for slot in best_route(passage, frame)])
        painter.setFont(self._shirt_font)
        seen = np.argwhere(who != NOBODY).tolist()
        pushes = [
            (points[team][slot], float(self._sizing.radii[frame, team, slot]), push)
            for team, slot in seen
            if look.influence and abs(push := look.influence(int(who[team, slot]), time_s)) > _FAINTEST_PUSH
        ]
        for each in pushes:
            _paint_glow(painter, *each)
        for team, slot in seen:
            player, at, radius = int(who[team, slot]), points[team][slot], float(self._sizing.radii[frame, team, slot])
            if player == look.selected:
                _ring(painter, at, radius + 6, QPen(_ROUTE, 2.5))
            if passage.graphs.marked[frame, team, slot]:
                if look.influence:  # red dots would be lost in a red glow
                    _ring(painter, at, radius + 3, QPen(_FILL[1], 4))
                _ring(painter, at, radius + 3, QPen(_MARKED, 3, Qt.PenStyle.DotLine))
            _paint_player(painter, at, radius, team, passage.facts.players[player].number)
        for each in pushes:
            _paint_sign(painter, *each)
        ball_seen = not np.isnan(ball[0])
        if ball_seen:
            painter.setPen(QPen(QColor("black"), 1.5))
            painter.setBrush(_ROUTE)
            painter.drawEllipse(QPointF(*ball.tolist()), self._radius * 0.5, self._radius * 0.5)
        missing = [] if ball_seen else ["Ball not seen"]
        if not seen:
            missing.append("No players seen")
        return missing

    def _between_frames(self, frame: int, time_s: float) -> tuple[np.ndarray, np.ndarray]:
        """Return players and ball in pixels, moved on towards the next frame so that 10 Hz tracking plays smoothly."""
        passage, positions = self._passage, self._passage.positions
        after = min(frame + 1, len(passage.times_s) - 1)
        step_s = passage.times_s[after] - passage.times_s[frame]
        share = (time_s - passage.times_s[frame]) / step_s if 0 < step_s < _LONGEST_STEP_S else 0
        same = (positions.who[frame] == positions.who[after])[..., None]
        xy = positions.xy[frame] + np.where(same, positions.xy[after] - positions.xy[frame], 0) * share
        ball = passage.ball_for_replay[frame]
        return self._pixels(xy), self._pixels(ball + np.nan_to_num(passage.ball_for_replay[after] - ball) * share)

    def _paint_trails(self, painter: QPainter, frame: int) -> None:
        passage, who = self._passage, self._passage.positions.who
        first = int(passage.times_s.searchsorted(passage.times_s[frame] - _TRAIL_S))
        frames = np.unique(np.linspace(first, frame, _TRAIL_POINTS).round().astype(int))
        past = self._pixels(passage.positions.xy[frames])
        painter.setPen(QPen(QColor(255, 255, 255, 70), 1))
        for player in who[frame][who[frame] != NOBODY]:
            painter.drawPolyline(_polygon(past[who[frames] == player]))
        painter.setPen(QPen(QColor(255, 224, 102, 150), 2))
        painter.drawPolyline(_polygon(self._pixels(passage.ball_for_replay[first : frame + 1])))

    def _paint_network(self, painter: QPainter, network: "nx.DiGraph") -> None:
        direction, team = self._passage.possession.direction, self._passage.team
        at = {n: self._to_pixels.map(QPointF(d["x"], d["y"]) * direction) for n, d in network.nodes(data=True)}
        most = max((count for _, _, count in network.edges(data="passes")), default=1)
        for passer, receiver, count in network.edges(data="passes"):
            line = QLineF(at[passer], at[receiver])
            line.setLength(max(line.length() - self._radius - 2, 1))
            barbs = [QLineF.fromPolar(9, line.angle() + 180 + turn).translated(line.p2()) for turn in (-22, 22)]
            painter.setPen(QPen(_LINK[team], 1 + 4 * (count - 1) / max(most - 1, 1), c=Qt.PenCapStyle.RoundCap))
            painter.drawLines([line, *barbs])
        painter.setFont(self._shirt_font)
        for player, point in at.items():
            _paint_player(painter, point, self._radius, team, self._passage.facts.players[player].number)

    def _paint_legend(self, painter: QPainter) -> None:
        passage, y, x = self._passage, self._size.height() - _LEGEND / 2 - 2, 16.0

        def caption(text: str, gap: float = 11) -> float:
            painter.setPen(QColor("#dfe9e3"))
            painter.drawText(QPointF(x + gap, y + 4), text)
            return x + gap + painter.fontMetrics().horizontalAdvance(text) + 20

        roles = ("attack", "defend") if self._look.network is None else ("· a thicker arrow is more passes",)
        for team, role in zip(passage.teams, roles, strict=False):
            _paint_player(painter, QPointF(x, y), 6, team, "")
            name = painter.fontMetrics().elidedText(passage.facts.teams[team], Qt.TextElideMode.ElideRight, 110)
            x = caption(f"{name} {role}")
        if self._look.network is not None:
            return
        _ring(painter, QPointF(x, y), 6, QPen(_MARKED, 3, Qt.PenStyle.DotLine))
        x = caption("Marked")
        if self._look.influence and not self._look.size_by:  # there is no room for both
            for push, text in ((0.01, "For success"), (-0.01, "Against")):
                _paint_glow(painter, QPointF(x, y), 6, push)
                _paint_sign(painter, QPointF(x - 6, y + 6), 6, push)
                x = caption(text, 15)
        if self._look.size_by:
            low, high = self._sizing.low, self._sizing.high
            x = caption(metric_label(self._look.size_by), -4) - 6
            for value, radius in ((low, min(self._radius * _SMALLEST, 8)), (high, min(self._radius * _LARGEST, 13))):
                _ring(painter, QPointF(x, y), radius, QPen(_BALL, 1))
                x = caption(f"{value:.2f}", radius + 4) + 2


def _polygon(pixels: np.ndarray) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in pixels[~np.isnan(pixels[:, 0])].tolist()])


def _ring(painter: QPainter, centre: QPointF, radius: float, pen: QPen) -> None:
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, radius, radius)


def _paint_player(painter: QPainter, centre: QPointF, radius: float, team: int, number: str) -> None:
    """One team is light and the other dark, so that they differ without colour."""
    painter.setPen(QPen(_INK[team], 1))
    painter.setBrush(_FILL[team])
    painter.drawEllipse(centre, radius, radius)
    painter.drawText(QRectF(centre.x() - 20, centre.y() - 20, 40, 40), Qt.AlignmentFlag.AlignCenter, number)


def _paint_glow(painter: QPainter, centre: QPointF, radius: float, push: float) -> None:
    glow, reach = QColor(_TOWARDS if push > 0 else _AGAINST), radius * (1.3 + 1.5 * abs(push))
    glow.setAlphaF(0.65)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(glow)
    painter.drawEllipse(centre, reach, reach)


def _paint_sign(painter: QPainter, centre: QPointF, radius: float, push: float) -> None:
    """The sign goes on the player's shoulder, so that the glow's colour is not needed."""
    at = centre + QPointF(radius, -radius)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(_TOWARDS if push > 0 else _AGAINST))
    painter.drawEllipse(at, 5.5, 5.5)
    painter.setPen(QPen(QColor("black"), 1.6))
    across, upright = QPointF(2.8, 0), QPointF(0, 2.8)
    for arm in (across, upright) if push > 0 else (across,):
        painter.drawLine(at - arm, at + arm)
