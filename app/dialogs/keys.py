"""The user looks keys up and changes them here."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QKeySequenceEdit, QLineEdit, QWidget

from app.actions import Actions, why_refused
from app.keymap import COMMANDS, MENUS
from widgets.parts import button, column, label, row
from widgets.text_table import TextTable


class KeysDialog(QDialog):
    """The dialog lists every action with its key, and takes a new key for the chosen one."""

    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.setMinimumWidth(560)
        self._actions = actions
        self.search = QLineEdit(placeholderText="Search for a menu, an action or a key", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.textChanged.connect(self._filter)
        self.table = TextTable("Keys", most_rows=16)
        self.editor = QKeySequenceEdit(maximumSequenceLength=1, clearButtonEnabled=True)
        self.editor.setAccessibleName("New key")
        self._note = label("Choose an action, then go to the box below and press its new key.", "muted")
        self.editor.keySequenceChanged.connect(self._remap)
        self.editor.installEventFilter(self)
        self.table.itemSelectionChanged.connect(self._show_key)
        reset, close = button("Reset all", self._reset), button("Close", self.accept, role="primary")
        close.setDefault(True)
        controls = row(label("New key"), self.editor, reset, close, grow=self.editor)
        self.setLayout(column(self.search, self.table, self._note, controls, margin=16))
        self._fill()
        self.table.selectRow(0)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """The box would take the keys that leave it for new shortcuts."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() == Qt.Key.Key_Backtab:
                return self.focusPreviousChild()
            if event.key() == Qt.Key.Key_Escape and self._chosen != "stop":
                self.reject()
                return True
        return False

    @property
    def _chosen(self) -> str:
        return list(COMMANDS)[self.table.currentRow()]

    def _fill(self) -> None:
        self._rows = [
            (menu.replace("&", ""), command.text, self._actions.key_text(command.name))
            for menu, commands in MENUS.items()
            for command in commands
            if command
        ]
        self.table.show_rows(("Menu", "Action", "Key"), self._rows)

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        shown = [n for n, cells in enumerate(self._rows) if all(word in " ".join(cells).casefold() for word in words)]
        for n in range(len(self._rows)):
            self.table.setRowHidden(n, n not in shown)
        self.editor.setEnabled(bool(shown))
        if shown and self.table.currentRow() not in shown:
            self.table.selectRow(shown[0])

    def _show_key(self) -> None:
        self.editor.blockSignals(True)
        self.editor.setKeySequence(self._actions.key(self._chosen))
        self.editor.blockSignals(False)

    def _remap(self) -> None:
        if why := why_refused(self._chosen, self.editor.keySequence()):
            self._note.setText(f"{why} Choose another key.")
            return
        loser = self._actions.remap(self._chosen, self.editor.keySequence())
        self._note.setText(f"“{COMMANDS[loser].text}” had that key, and now has none." if loser else "Saved.")
        self._fill()

    def _reset(self) -> None:
        self._actions.reset_keys()
        self._fill()
        self._show_key()
