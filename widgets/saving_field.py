"""A saving field stores its text with no Save button."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QStringListModel, Qt, QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

_PAUSE_MS = 1500


class SavingField(QLineEdit):
    """The field hands its text to `save` after a pause in typing, on leaving, and before it shows anything else."""

    def __init__(self, name: str, suggestions: Callable[[], Iterable[str]] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._save: Callable[[str], None] = lambda _: None
        self._suggestions = suggestions
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(lambda: self._save(self.text().strip()))
        self.textEdited.connect(lambda _: self._pause.start())
        self._words = QStringListModel(self)
        if suggestions:
            completer = QCompleter(self._words, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
            completer.activated.connect(lambda _: self._pause.start())
            self.setCompleter(completer)

    def show_values(self, values: set[str], save: Callable[[str], None]) -> None:
        """`values` are those of everything selected."""
        self._save = save
        self.setPlaceholderText("Several values" if len(values) > 1 else "")
        text = next(iter(values)) if len(values) == 1 else ""
        if text != self.text().strip() and not self._pause.isActive():
            self.setText(text)
            self.setCursorPosition(len(text) if self.hasFocus() else 0)

    def flush(self) -> None:
        if self._pause.isActive():
            self._pause.stop()
            self._save(self.text().strip())

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._suggestions:
            self._words.setStringList(sorted(filter(None, set(self._suggestions()))))
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.flush()
        super().focusOutEvent(event)
