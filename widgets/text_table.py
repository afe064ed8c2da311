"""A text table is small, and cannot be edited."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

_ROW_HEIGHT = 27


class TextTable(QTableWidget):
    """The table shows rows of plain text under a header, with each column as wide as its content."""

    def __init__(self, name: str, most_rows: int = 12) -> None:
        """It is as high as its rows, up to `most_rows`."""
        super().__init__()
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._most_rows = most_rows
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def show_rows(self, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        self.setColumnCount(len(header))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels(list(header))
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                self.setItem(row, column, QTableWidgetItem(f"{cell}   "))
        self.resizeColumnsToContents()  # once, where Qt's own mode would do it for every cell
        self.setFixedHeight(_ROW_HEIGHT * (min(len(rows), self._most_rows) + 1) + 6)
