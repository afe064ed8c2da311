"""The theme gives colours by meaning, and icons that follow them."""

import tomllib
from string import Template
from typing import Literal

from PySide6.QtGui import QAction, QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication

from resources import RESOURCES
from widgets.glyphs import glyph_icon

Tone = Literal[
    "window", "panel", "raised", "border", "text", "muted", "accent", "on_accent",
    "selection", "positive", "negative", "warning", "model",
]  # fmt: skip

_Role = QPalette.ColorRole
_PALETTE: dict[Tone, tuple[QPalette.ColorRole, ...]] = {
    "window": (_Role.Window,),
    "panel": (_Role.Base,),
    "raised": (_Role.Button, _Role.AlternateBase),
    "text": (_Role.Text, _Role.WindowText, _Role.ButtonText),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Link, _Role.Accent),
    "on_accent": (_Role.HighlightedText,),
}
_colours: dict[str, str] = {}
_icons: dict[tuple[str, str], QIcon] = {}


def colour(tone: Tone, opacity: float = 1) -> QColor:
    result = QColor(_colours[tone])
    result.setAlphaF(opacity)
    return result


def icon(name: str, tone: Tone = "text") -> QIcon:
    """Return a Material Design icon."""
    key = name, _colours[tone]
    if key not in _icons:
        _icons[key] = glyph_icon(name, colour(tone), colour("muted", 0.5))
    return _icons[key]


def set_icon(target: QAbstractButton | QAction, name: str, tone: Tone = "text") -> None:
    """The icon is redrawn when the theme changes."""
    target.setProperty("themed_icon", f"{name} {tone}")
    target.setIcon(icon(name, tone))


def apply_theme(name: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if not _colours:
        application.setStyle("Fusion")
        font = QFont(["Inter", application.font().family()])
        font.setPixelSize(13)
        font.setFeature(QFont.Tag("tnum"), 1)  # digits of one width keep counters still
        application.setFont(font)
    themes = RESOURCES / "themes"
    _colours.update(tomllib.loads((themes / f"{name}.toml").read_text(encoding="utf-8")))
    palette = QPalette(colour("raised"), colour("window"))
    for tone, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, colour(tone))
    for role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, colour("muted", 0.7))
    application.setPalette(palette)
    sheet = Template((themes / "style.qss").read_text(encoding="utf-8"))
    application.setStyleSheet(sheet.substitute(_colours, icons=(RESOURCES / "icons").as_posix()))
    for widget in application.allWidgets():
        for target in (widget, *widget.actions()):
            if isinstance(target, QAbstractButton | QAction) and (themed := target.property("themed_icon")):
                target.setIcon(icon(*themed.split()))
