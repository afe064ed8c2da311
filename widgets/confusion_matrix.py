"""The confusion matrix has buttons for cells."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QGridLayout, QSizePolicy, QWidget

from widgets.parts import label
from widgets.theme import colour


class _Cell(QAbstractButton):
    def __init__(self, right: bool) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setMinimumSize(96, 64)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.right, self.share = right, 0.0

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("text" if self.isChecked() else "accent" if self.hasFocus() else "border"))
            painter.setBrush(colour("positive" if self.right else "negative", 0.08 + 0.4 * self.share))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setPen(colour("text"))
            detail = f"{self.share:.0%} {'right' if self.right else 'wrong'}"
            painter.drawText(self.rect().adjusted(0, 32, 0, 0), Qt.AlignmentFlag.AlignCenter, detail)
            font = painter.font()
            font.setPixelSize(24)
            font.setBold(True)
            painter.setFont(font)
            painter.drawText(self.rect().adjusted(0, 0, 0, -16), Qt.AlignmentFlag.AlignCenter, self.text())


class ConfusionMatrix(QWidget):
    """The matrix shows right and wrong calls by class, as four cells that can be chosen."""

    cell_chosen = Signal(int, int)
    """The signal carries the label, then what was predicted."""

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        group = QButtonGroup(self)
        self.cells = {(actual, called): _Cell(actual == called) for actual in (1, 0) for called in (1, 0)}
        for (actual, called), cell in self.cells.items():
            group.addButton(cell)
            grid.addWidget(cell, 2 - actual, 2 - called)
            cell.clicked.connect(partial(self._choose, actual, called))
        self._headings = [(label(role="muted"), label(role="muted")) for _ in range(2)]
        for value, (left, top) in enumerate(self._headings):
            grid.addWidget(left, 2 - value, 0)
            grid.addWidget(top, 0, 2 - value, Qt.AlignmentFlag.AlignHCenter)

    def _choose(self, actual: int, called: int, *_: object) -> None:
        self.cell_chosen.emit(actual, called)

    def show_counts(self, counts: Sequence[Sequence[int]], names: Sequence[str]) -> None:
        """`counts` is [label][predicted]; `names` are by label."""
        for name, (left, top) in zip(names, self._headings, strict=True):
            left.setText(f"Really\n{name} ")
            top.setText(f"Predicted {name}")
        for (actual, called), cell in self.cells.items():
            cell.share = counts[actual][called] / max(sum(counts[actual]), 1)
            cell.setText(str(counts[actual][called]))
            cell.setAccessibleName(f"{cell.text()} really {names[actual]}, predicted {names[called]}")
            cell.update()
