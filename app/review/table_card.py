"""A table card shows findings, and its rows open the examples behind them."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from models.findings import Table
from widgets.parts import card, column, label
from widgets.text_table import TextTable


class TableCard(QWidget):
    """The card shows a table's title, rows and note."""

    def __init__(self, on_open: Callable[[list[str], str], None] | None = None, most_rows: int = 14) -> None:
        super().__init__()
        self._on_open, self._shown = on_open, Table("", (), [])
        self._title, self._note = label(role="heading"), label(role="muted", wrap=True)
        self.table = TextTable("Findings", most_rows)
        self.table.activated.connect(lambda index: self._open(index.row()))
        self.setLayout(column(card("", self._title, self.table, self._note)))

    def show_table(self, table: Table) -> None:
        self._shown = table
        self._title.setText(table.title)
        self.table.setAccessibleName(table.title)
        self.table.show_rows(table.header, table.rows)
        hint = "Enter or a double-click on a row plays it." if table.items else ""
        self._note.setText(f"{table.note} {hint}".strip())
        self._note.setVisible(bool(self._note.text()))

    def _open(self, row: int) -> None:
        if self._on_open and self._shown.items:
            self._on_open(self._shown.items[row], str(self._shown.rows[row][0]))
