"""This lane lays an explanation over a clip's filmstrip or waveform."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from widgets.overlay_painting import paint_push
from widgets.timeline import Lane, ToX


@dataclass(eq=False)
class PushLane(Lane):
    """A push lane is tinted by how each moment pushes a prediction."""

    edges_s: np.ndarray = field(default_factory=lambda: np.zeros(0))
    values: np.ndarray = field(default_factory=lambda: np.zeros(0))
    most: float = 1

    def paint(self, painter: QPainter, rect: QRectF, to_x: ToX) -> None:
        super().paint(painter, rect, to_x)
        for start_s, end_s, value in zip(self.edges_s, self.edges_s[1:], self.values.tolist(), strict=False):
            paint_push(
                painter, QRectF(to_x(start_s), rect.top(), to_x(end_s) - to_x(start_s), rect.height()), value, self.most
            )
