"""An athlete's report is written as a PDF. A job can make it without a display."""

from html import escape
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import QColor, QFont, QImage, QPageSize, QPainter, QPdfWriter, QTextDocument

from pipeline.files import replacing
from pipeline.progress import Progress
from pipeline.reports.catch_rates import FACETS, FEW, HEADER, NOT_GIVEN, Performance, cells, quadrant_index, reportable
from pipeline.store.project import Project
from widgets.offscreen import start_drawing
from widgets.quadrant_figure import paint_quadrants
from widgets.trend import paint_trend

_INK, _LINE = QColor("#18222e"), QColor("#0b66c3")
_WIDTH, _HEIGHT = 640, 230
_SHARPNESS = 4
_PRINTED_SHARE = 0.95
_COLUMN_PERCENTS = (19, 22, 9, 10, 22, 9, 9)


def headline(performance: Performance) -> str:
    total, index = performance.total, quadrant_index(performance.quadrants)
    parts = ["SIMULATED"] if performance.simulated else []
    if total.confirmed:
        parts.append(f"Caught {total.confirmed} of {len(total.confirmed):,}")
    if index is not None:
        parts.append(f"quadrant index {index:.0f}")
    if total.by_model:
        parts.append(f"model: {total.by_model} of {len(total.by_model):,} more")
    return " · ".join(parts)


def _charts(performance: Performance) -> QImage:
    image = QImage(_WIDTH * _SHARPNESS, _HEIGHT * _SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(_SHARPNESS, _SHARPNESS)
        painter.setFont(QFont("Inter"))
        paint_quadrants(painter, QRectF(0, 0, 280, _HEIGHT), performance.quadrants, _INK)
        paint_trend(painter, QRectF(296, 0, 344, _HEIGHT), performance.by("session"), _INK, _LINE)
    return image


def export_pdf(root: Path, athlete: str, simulated: bool | None, path: Path, _: Progress) -> str:
    start_drawing()
    with Project(root, writable=False) as project:
        performance = reportable(project, athlete, simulated)
    parts = [
        f"<h1>{escape(athlete or 'All athletes')}</h1><p>{escape(headline(performance))}</p>",
        f"<p><img src='charts' width={_WIDTH * _PRINTED_SHARE:.0f} height={_HEIGHT * _PRINTED_SHARE:.0f}></p>",
        "<p>Left: confirmed rates around the chest, seen from the machine; the index is their mean. Right: each "
        "session with its 95 % interval; squares are a model's verdicts on attempts that nobody has labelled. "
        f"“Few” is under {FEW} attempts: too few to trust.</p>",
    ]
    facets = [facet for facet in FACETS if facet != "athlete"] if athlete else FACETS
    for facet in facets:
        if set(tallies := performance.by(facet)) - {NOT_GIVEN}:
            rows = [[name, *(text for text, _ in cells(tally))] for name, tally in tallies.items()]
            titles = zip((facet.capitalize(), *HEADER), _COLUMN_PERCENTS, strict=True)
            head = "".join(f"<th align=left width={percent}%>{escape(text)}</th>" for text, percent in titles)
            body = "".join("<tr>" + "".join(f"<td>{escape(text)}</td>" for text in row) + "</tr>" for row in rows)
            parts.append(
                f"<br><table width=100% cellpadding=3><thead><tr bgcolor=#e9eef4>{head}</tr></thead>{body}</table>"
            )
    document = QTextDocument()
    document.setDefaultFont(QFont("Inter", 8))
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("charts"), _charts(performance))
    document.setHtml("".join(parts))
    with replacing(path) as partial:
        partial.touch()  # Qt would fail without a word
        writer = QPdfWriter(str(partial))
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        document.print_(writer)
        del writer
    return "A report"
