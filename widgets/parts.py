"""Every view is laid out from these small pieces."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from widgets.theme import set_icon

Part = QWidget | QLayout | None
"""None stands for empty space that stretches."""
PROGRESS_STEPS = 1000


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label is always plain text, so that a name such as `<b>` shows as typed."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def plain_tip(text: str) -> str:
    """Tool tips guess whether they hold HTML, so users' text is always escaped into it."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def no_mnemonic(text: str) -> str:
    """Buttons and menus would swallow a single `&`."""
    return text.replace("&", "&&")


class ElidedLabel(QLabel):
    """An elided label is one line that shortens itself rather than widen the window."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(plain_tip(text))

    def paintEvent(self, _: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
        QPainter(self).drawText(self.rect(), self.alignment(), text)


class FieldLabel(QLabel):
    """A field label is a field's name. A click on it gives the field the keyboard or, for a tick box, ticks it."""

    def __init__(self, text: str, field: QWidget, role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self._field = field

    def mousePressEvent(self, _: QMouseEvent) -> None:
        if isinstance(self._field, QCheckBox):
            self._field.click()
        else:
            self._field.setFocus(Qt.FocusReason.MouseFocusReason)


def button(text: str, on_click: Callable[[], object], icon: str = "", role: str = "") -> QPushButton:
    """A click leaves the keyboard where it was."""
    widget = QPushButton(no_mnemonic(text))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: on_click())
    if icon:
        set_icon(widget, icon, "on_accent" if role == "primary" else "text")
    return widget


def tool_button(action: QAction, size: int = 20) -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setIconSize(QSize(size, size))
    return widget


class ElidedCombo(QComboBox):
    """A choice that is too long loses its middle, since names often differ only at the end, as in a match's date."""

    def paintEvent(self, _: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        kind = QStyle.ComplexControl.CC_ComboBox
        field = self.style().subControlRect(kind, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        option.currentText = self.fontMetrics().elidedText(
            option.currentText, Qt.TextElideMode.ElideMiddle, field.width()
        )
        painter = QStylePainter(self)
        painter.drawComplexControl(kind, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


def combo(
    name: str,
    items: dict[str, object],
    on_change: Callable[[], object] | None = None,
    kind: type[QComboBox] = QComboBox,
) -> QComboBox:
    """A click does not take the keyboard. `items` maps what is shown to its data. `name` is for screen readers."""
    widget = kind(minimumContentsLength=6)
    widget.setAccessibleName(name)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    refill(widget, items)
    if on_change:
        widget.currentIndexChanged.connect(lambda _: on_change())
    return widget


def editable_combo(name: str) -> QComboBox:
    """Unlike a plain choice, it is typed into, so a click gives it the keyboard. What is typed joins no list."""
    widget = combo(name, {})
    widget.setEditable(True)
    widget.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    # Its own completion, which fills in the field, would turn “Al” into “Alex”.
    widget.setCompleter(None)  # type: ignore[arg-type]
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return widget


def refill(widget: QComboBox, items: dict[str, object]) -> None:
    """Replace the items without a signal, keeping the choice if it is still there."""
    chosen = widget.currentData()
    blocked = widget.blockSignals(True)
    widget.clear()
    for text, data in items.items():
        widget.addItem(text, data)
    widget.setCurrentIndex(max(widget.findData(chosen), 0))
    widget.blockSignals(blocked)


def progress_bar() -> QProgressBar:
    return QProgressBar(maximum=PROGRESS_STEPS, textVisible=False, value=0)


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], grow: Part, spacing: int, margin: int) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, 1 if part is grow else 0)
        else:
            layout.addWidget(part, 1 if part is grow else 0)


def row(*parts: Part, grow: Part = None, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    _fill(layout := QHBoxLayout(), parts, grow, spacing, margin)
    return layout


def column(*parts: Part, grow: Part = None, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), parts, grow, spacing, margin)
    return layout


def holder(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def card(heading: str, *parts: Part, grow: Part = None) -> QFrame:
    headings = [label(heading, "heading")] if heading else []
    return holder(column(*headings, *parts, grow=grow, margin=12), "card")


def scrolling(layout: QLayout) -> QScrollArea:
    """Return an area that scrolls up and down when the window is too low for it."""
    content = QWidget()
    content.setObjectName("content")
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def splitter(name: str, panes: dict[QWidget, int], grow: QWidget, vertical: bool = False) -> QSplitter:
    """`panes` gives each its first size. The window remembers sizes under `name`."""
    widget = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    widget.setObjectName(name)
    widget.setHandleWidth(8)
    widget.setChildrenCollapsible(False)
    for position, pane in enumerate(panes):
        widget.addWidget(pane)
        widget.setStretchFactor(position, 1 if pane is grow else 0)
    widget.setSizes(list(panes.values()))
    return widget


def next_tab(tabs: QTabWidget) -> None:
    order = [*range(tabs.currentIndex() + 1, tabs.count()), 0]
    tabs.setCurrentIndex(next(filter(tabs.isTabVisible, order)))


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
