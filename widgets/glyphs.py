"""Material Design icons are drawn from QtAwesome's font.

Importing QtAwesome itself makes PySide6 build every class that it would have left for later: a fifth of start-up.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

_FONT_SHARE = 0.875  # of the icon's height, as QtAwesome draws it


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Return the family, and each icon's code in hexadecimal."""
    package = find_spec("qtawesome")
    assert package and package.origin
    fonts = Path(package.origin).parent / "fonts"
    number = QFontDatabase.addApplicationFont(str(max(fonts.glob("materialdesignicons6-*.ttf"))))
    codes = json.loads(max(fonts.glob("materialdesignicons6-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes


class _Glyph(QIconEngine):
    def __init__(self, name: str, ink: QColor, disabled_ink: QColor) -> None:
        super().__init__()
        family, codes = _font()
        self._font, self._letter = QFont(family), chr(int(codes[name], 16))
        self._name, self._ink, self._disabled_ink = name, ink, disabled_ink

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        self._font.setPixelSize(max(round(_FONT_SHARE * rect.height()), 1))
        painter.save()
        painter.setFont(self._font)
        painter.setPen(self._disabled_ink if mode == QIcon.Mode.Disabled else self._ink)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._letter)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap

    def clone(self) -> QIconEngine:
        return _Glyph(self._name, self._ink, self._disabled_ink)


def glyph_icon(name: str, ink: QColor, disabled_ink: QColor) -> QIcon:
    return QIcon(_Glyph(name, ink, disabled_ink))
