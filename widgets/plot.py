"""Line charts are drawn in the theme's colours."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt

from widgets.theme import Tone, colour

_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
_MOST_DOTS = 29
"""A line with more points is drawn without a dot on each."""


class LinePlot(pg.PlotWidget):
    """The chart has a few lines, given by name and tone. The last is solid, and each of the others has its own dash."""

    def __init__(
        self, x_label: str, y_label: str, lines: dict[str, Tone], y_range: tuple[float, float] | None = None
    ) -> None:
        super().__init__(background=None, enableMenu=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet("background: transparent")
        self.setMinimumSize(200, 150)
        self._plot = plot = self.getPlotItem()
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.showGrid(y=True, alpha=0.15)
        self._legend = pg.LegendItem(colCount=len(lines))
        plot.layout.addItem(self._legend, 4, 1)
        for side in ("bottom", "left"):
            plot.getAxis(side).enableAutoSIPrefix(False)  # once: on a labelled axis it multiplies the numbers
        self._labels = {"bottom": x_label, "left": y_label}
        self._tones = lines
        self.bands: dict[str, pg.FillBetweenItem] = {}
        self._marks: list[pg.InfiniteLine] = []
        self.lines = {name: plot.plot(antialias=True) for name in lines}
        if y_range:
            plot.setYRange(*y_range, padding=0.03)
        self._restyle()

    def show_line(self, name: str, x: Sequence[float], y: Sequence[float]) -> None:
        self.lines[name].setData(list(x), list(y), symbol="o" if len(x) <= _MOST_DOTS else None)

    def show_band(self, name: str, x: Sequence[float], lows: Sequence[float], highs: Sequence[float]) -> None:
        """Shade the interval around a line, in its tone."""
        edges = (pg.PlotCurveItem(list(x), list(values)) for values in (lows, highs))
        self.bands[name] = pg.FillBetweenItem(*edges)
        self._plot.addItem(self.bands[name])
        self._restyle()

    def mark_x(self, x: float, text: str) -> None:
        """Draw an upright line with a few words beside it."""
        mark = pg.InfiniteLine(x, label=text, labelOpts={"position": 0.06, "anchors": [(0, 0.5), (0, 0.5)]})
        self._marks.append(mark)
        self._plot.addItem(mark)
        self._restyle()

    def name_x(self, text: str) -> None:
        self._labels["bottom"] = text
        self._plot.getAxis("bottom").setLabel(text, color=colour("muted").name())

    def count_along_x(self, most: int) -> None:
        """Label the x axis with whole numbers only."""
        step = max(most // 8, 1)
        self._plot.getAxis("bottom").setTickSpacing(step, step)
        self._plot.setXRange(1, max(most, 5))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and "lines" in vars(self):
            self._restyle()

    def _restyle(self) -> None:
        for side, text in self._labels.items():
            axis = self._plot.getAxis(side)
            axis.setPen(colour("muted", 0.6))
            axis.setTextPen(colour("muted"))
            axis.setLabel(text, color=colour("muted").name())
        for name, band in self.bands.items():
            band.setBrush(colour(self._tones[name], 0.18))
        for mark in self._marks:
            mark.setPen(colour("muted"))
            mark.label.setColor(colour("muted"))
        self._legend.clear()
        self._legend.setLabelTextColor(colour("muted"))
        for position, (name, tone) in enumerate(self._tones.items(), start=1):
            style = _STYLES[len(self._tones) - position]
            line = self.lines[name]
            line.setPen(pg.mkPen(colour(tone), width=2, style=style))
            line.setSymbolBrush(colour(tone))
            line.setSymbolPen(None)
            line.setSymbolSize(5)
            self._legend.addItem(line, name)
