"""A list of two-line rows stays instant at any length, since only visible rows are described."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from widgets.parts import plain_tip
from widgets.theme import Tone, colour, icon

_Index = QModelIndex | QPersistentModelIndex
_ROW_HEIGHT = 44
_FLAG_WIDTH = 18
_ASIDE_GAP = 4


@dataclass(frozen=True)
class RowText:
    """A row's text is all that the row shows: two lines, an icon, and perhaps an aside and a flag."""

    title: str
    detail: str
    icon: str
    tone: Tone = "muted"
    aside: str = ""
    aside_tone: Tone = "muted"
    flagged: bool = False


class _Model(QAbstractListModel):
    def __init__(self, describe: Callable[[str], RowText]) -> None:
        super().__init__()
        self.keys: list[str] = []
        self.describe = describe

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.keys)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        text = self.describe(self.keys[index.row()])
        whole = f"{text.title}\n{text.detail}\n{text.aside}".strip()
        return plain_tip(whole) if role == Qt.ItemDataRole.ToolTipRole else whole


class _Delegate(QStyledItemDelegate):
    def __init__(self, model: _Model) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        text, rect = self._model.describe(self._model.keys[index.row()]), option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(colour("accent") if focused else Qt.PenStyle.NoPen)
            painter.setBrush(colour("selection"))
            painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 1.5, -0.5, -1.5), 6, 6)
        icon(text.icon, text.tone).paint(painter, QRect(rect.left() + 7, rect.top() + 12, 20, 20))
        line = QRect(rect.left() + 35, rect.top() + 4, rect.width() - 42, 19)
        if text.flagged:
            icon("flag", "warning").paint(painter, QRect(line.right() - 15, line.top() + 2, 16, 16))
        title_box = line.adjusted(0, 0, -_FLAG_WIDTH, 0) if text.flagged else line
        self._write(painter, title_box, text.title, "text", Qt.TextElideMode.ElideRight)
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        line.translate(0, 17)
        aside_width = painter.fontMetrics().horizontalAdvance(text.aside) + _ASIDE_GAP if text.aside else 0
        self._write(
            painter,
            line.adjusted(0, 0, -aside_width - _ASIDE_GAP, 0),
            text.detail,
            "muted",
            Qt.TextElideMode.ElideMiddle,
        )
        font.setItalic(text.aside_tone == "model")
        painter.setFont(font)
        painter.setPen(colour(text.aside_tone))
        painter.drawText(line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text.aside)
        painter.restore()

    @staticmethod
    def _write(painter: QPainter, rect: QRect, text: str, tone: Tone, cut: Qt.TextElideMode) -> None:
        painter.setPen(colour(tone))
        shortened = painter.fontMetrics().elidedText(text, cut, rect.width())
        painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shortened)


class RowList(QTableView):
    """The list knows its rows by key. `chosen` follows every change of the current row or the selection."""

    chosen = Signal()

    def __init__(self, name: str, describe: Callable[[str], RowText], when_empty: str = "") -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.when_empty = when_empty
        self._model = _Model(describe)
        self._rows: dict[str, int] = {}
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self._model))
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.selectionModel().selectionChanged.connect(lambda *_: self.chosen.emit())

    @property
    def keys(self) -> list[str]:
        return self._model.keys

    @property
    def current(self) -> str | None:
        index = self.currentIndex()
        return self.keys[index.row()] if index.isValid() else None

    @property
    def selected(self) -> list[str]:
        spans = self.selectionModel().selection()
        keys = [key for n in range(spans.count()) for key in self.keys[spans.at(n).top() : spans.at(n).bottom() + 1]]
        return keys or ([self.current] if self.current else [])

    def set_keys(self, keys: list[str]) -> None:
        """Keep the current row and the selection, as far as they are still there, without a signal."""
        if keys != self.keys:
            current, selected, scrolled = self.current, self.selected, self.verticalScrollBar().value()
            self._model.beginResetModel()
            self._model.keys, self._rows = keys, {key: row for row, key in enumerate(keys)}
            self._model.endResetModel()
            self.verticalScrollBar().setValue(scrolled)
            if current in self._rows:
                self.blockSignals(True)
                self.choose(current)
                self._select(sorted(self._rows[key] for key in selected if key in self._rows))
                self.blockSignals(False)
        self.viewport().update()

    def _select(self, rows: list[int]) -> None:
        selection = QItemSelection()
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            neighbours = [row for _, row in run]
            selection.select(self._model.index(neighbours[0]), self._model.index(neighbours[-1]))
        self.selectionModel().select(selection, self.selectionModel().SelectionFlag.ClearAndSelect)

    def row_of(self, key: str | None) -> int | None:
        return self._rows.get(key or "")

    def choose(self, key: str) -> None:
        flag = self.selectionModel().SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(self._model.index(self._rows[key]), flag)
        self.scrollTo(self.currentIndex())

    def neighbour(self, rows: int) -> str | None:
        row = self.currentIndex().row() + rows
        return self.keys[row] if 0 <= row < len(self.keys) else None

    def move_by(self, rows: int) -> bool:
        if key := self.neighbour(rows):
            self.choose(key)
        return key is not None

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self.current and not self.selectionModel().hasSelection():
            self.choose(self.current)

    def keyboardSearch(self, _: str) -> None:
        """Letters are label keys; an unbound one must not jump to another row."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.keys:
            with QPainter(self.viewport()) as painter:
                painter.setPen(colour("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(12, 0, -12, 0), flags, self.when_empty)
