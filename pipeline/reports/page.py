"""A page is self-contained HTML with tables and charts. Every text is escaped here, and nothing is fetched or run."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

from pipeline.files import check_suffix, replacing

_STYLE = """
body { font: 15px/1.5 Inter, system-ui, sans-serif; color: #18222e; max-width: 980px; margin: 2em auto; padding: 0 1em }
h2 { margin: 1.6em 0 .3em; font-size: 1.15em } p { margin: .4em 0; white-space: pre-line }
table { border-collapse: collapse; font-variant-numeric: tabular-nums } th { color: #566373; text-align: left }
th, td { padding: .25em 1.1em .25em 0; border-bottom: 1px solid #dde3ea } svg { font-size: 12px; max-width: 100% }
.warning { background: #fff3d1; border-left: 4px solid #b97a00; padding: .5em .8em }
"""
_BLUE = "#0b66c3"
_LINES = ((_BLUE, ""), ("#b3401e", "6 4"), ("#566373", "2 3"))
"""Each line has a colour and a pattern of dashes."""

# The charts are laid out in pixels.
_BAR_LEFT, _LONGEST_BAR, _BAR_ROW, _BAR_CHART_WIDTH = 198, 260, 22, 520
_PLOT_LEFT, _PLOT_BOTTOM, _PLOT_WIDTH, _PLOT_HEIGHT = 40, 220, 400, 200
_LEGEND_LEFT, _LEGEND_ENTRY = 20, 150
_LINE_CHART_WIDTH, _LINE_CHART_HEIGHT = 480, 288


class Page:
    """A page is built from top to bottom, and then written."""

    def __init__(self, title: str) -> None:
        self._title, self._parts = title, [f"<h1>{escape(title)}</h1>"]

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{escape(text)}</h2>")

    def text(self, text: str, warning: bool = False) -> None:
        if text:
            opening = "<p class=warning>" if warning else "<p>"
            self._parts.append(f"{opening}{escape(text)}</p>")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        def line(tag: str, cells: Sequence[object]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

        self._parts.append(f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>")

    def bars(self, percent: Mapping[str, float]) -> None:
        scale = _LONGEST_BAR / max(*percent.values(), 1e-9)
        marks = []
        for row, (name, value) in enumerate(percent.items()):
            top, length = _BAR_ROW * row, value * scale
            baseline = top + 15
            marks += [
                f'<text x="{_BAR_LEFT - 8}" y="{baseline}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{_BAR_LEFT}" y="{top + 3}" width="{length:.1f}" height="16" fill="{_BLUE}"/>',
                f'<text x="{_BAR_LEFT + 6 + length:.1f}" y="{baseline}">{value:.1f} %</text>',
            ]
        self._svg(_BAR_CHART_WIDTH, _BAR_ROW * len(percent) + 4, marks)

    def lines(
        self,
        x_label: str,
        x: Sequence[float],
        lines: Mapping[str, Sequence[float]],
        band: Sequence[tuple[float, float]] = (),
    ) -> None:
        """Values run from 0 to 1. `band` gives the last line's low and high at each x."""
        left = min(*x, 0)
        right = max(*x, left + 1)

        def points(xs: Iterable[float], ys: Iterable[float]) -> str:
            across = (_PLOT_LEFT + _PLOT_WIDTH * (each - left) / (right - left) for each in xs)
            down = (_PLOT_BOTTOM - _PLOT_HEIGHT * each for each in ys)
            return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, down, strict=True))

        marks = [f'<text x="240" y="256" text-anchor="middle">{escape(x_label)}</text>']
        for share in (0, 0.25, 0.5, 0.75, 1):
            y, tick = _PLOT_BOTTOM - _PLOT_HEIGHT * share, round(left + (right - left) * share, 2)
            marks.append(f'<path d="M{_PLOT_LEFT} {y}h{_PLOT_WIDTH}" stroke="#dde3ea"/>')
            marks.append(f'<text x="{_PLOT_LEFT - 6}" y="{y + 4}" text-anchor="end">{share}</text>')
            marks.append(f'<text x="{_PLOT_LEFT + _PLOT_WIDTH * share}" y="238" text-anchor="middle">{tick:g}</text>')
        if left < 0:
            marks.append(f'<polyline points="{points((0, 0), (0, 1))}" stroke="#566373"/>')
        if band:
            lows, highs = zip(*band, strict=True)
            outline = points([*x, *reversed(x)], [*lows, *reversed(highs)])
            marks.append(f'<polygon points="{outline}" fill="{_BLUE}" fill-opacity="0.15"/>')
        for n, ((name, values), (colour, dashes)) in enumerate(zip(reversed([*lines.items()]), _LINES, strict=False)):
            pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
            legend_x = _LEGEND_LEFT + _LEGEND_ENTRY * n
            marks.append(f'<polyline points="{points(x, values)}" {pen}/><path d="M{legend_x} 274h22" {pen}/>')
            marks.append(f'<text x="{legend_x + 26}" y="278">{escape(name)}</text>')
        self._svg(_LINE_CHART_WIDTH, _LINE_CHART_HEIGHT, marks)

    def _svg(self, width: int, height: int, marks: list[str]) -> None:
        self._parts.append(f'<svg width="{width}" viewBox="0 0 {width} {height}" role="img">{"".join(marks)}</svg>')

    def write(self, path: Path) -> None:
        check_suffix(path, ".html", ".htm")
        head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(self._title)}</title>'
        with replacing(path) as partial:
            partial.write_text("\n".join([head, f"<style>{_STYLE}</style>", *self._parts]), encoding="utf-8")
