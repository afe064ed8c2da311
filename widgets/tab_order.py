"""Tab moves through a window as it is laid out. Qt's own order is that in which the widgets were made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLayout, QScrollArea, QSplitter, QTabWidget, QWidget


def tab_stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        positions = list(range(part.count()))
        if isinstance(part, QFormLayout):
            positions.sort(key=lambda at: part.getItemPosition(at)[0])  # type: ignore[index]
        for item in filter(None, map(part.itemAt, positions)):
            yield from tab_stops(item.widget() or item.layout())
    elif part is not None and part.isVisible() and part.isEnabled():
        inner: list[QWidget | QLayout | None]
        if isinstance(part, QTabWidget):
            inner = [part.tabBar(), part.currentWidget()]
        elif isinstance(part, QSplitter):
            inner = [part.widget(at) for at in range(part.count())]
        elif isinstance(part, QScrollArea):
            inner = [part.widget()]
        elif part.focusPolicy().value & Qt.FocusPolicy.TabFocus.value:
            inner = []
            yield part
        else:
            inner = [part.layout()]
        for each in inner:
            yield from tab_stops(each)


def step_focus(content: QWidget, forwards: bool) -> bool:
    """This serves `focusNextPrevChild`. From a container that holds the keyboard, it goes to the first stop inside."""
    if not (stops := list(tab_stops(content))):
        return False
    focused = content.window().focusWidget() or content
    at = next((n for n, stop in enumerate(stops) if stop is focused or stop.isAncestorOf(focused)), None)
    step = 1 if forwards else -1
    stop = next(tab_stops(focused), stops[0]) if at is None else stops[(at + step) % len(stops)]
    stop.setFocus(Qt.FocusReason.TabFocusReason)
    for area in content.findChildren(QScrollArea):
        if area.isAncestorOf(stop):
            area.ensureWidgetVisible(stop)
    return True
