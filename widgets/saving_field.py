"""A saving field stores its text with no Save button."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, QStringListModel, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QTextCursor
from PySide6.QtWidgets import QCompleter, QLineEdit, QPlainTextEdit

_PAUSE_MS = 1500
_SEVERAL = "Several values"
_NOTE_LINES = range(1, 6)
"""A note's field grows with its text through these heights, and then scrolls."""


class _Saver(QTimer):
    """The saver hands a field's text to `save` after a pause in typing, or sooner if it is flushed."""

    def __init__(self, field: QObject, text: Callable[[], str]) -> None:
        super().__init__(field, singleShot=True, interval=_PAUSE_MS)
        self.save: Callable[[str], None] = lambda _: None
        self._text = text
        self.timeout.connect(self._save)

    def flush(self) -> None:
        if self.isActive():
            self.stop()
            self._save()

    def left_by(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.flush()

    def text_to_show(self, values: set[str]) -> str | None:
        """Return None if the field shows it already, or holds typing that is not saved yet."""
        text = next(iter(values)) if len(values) == 1 else ""
        return None if text == self._text().strip() or self.isActive() else text

    def _save(self) -> None:
        self.save(self._text().strip())


class SavingField(QLineEdit):
    """The field hands its text to `save` after a pause in typing, on leaving, and before it shows anything else."""

    def __init__(self, name: str, suggestions: Callable[[], Iterable[str]] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._saver = _Saver(self, self.text)
        self._suggestions = suggestions
        self.textEdited.connect(lambda _: self._saver.start())
        self._words = QStringListModel(self)
        if suggestions:
            completer = QCompleter(self._words, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
            completer.activated.connect(lambda _: self._saver.start())
            self.setCompleter(completer)

    def show_values(self, values: set[str], save: Callable[[str], None]) -> None:
        """`values` are those of everything selected."""
        self._saver.save = save
        self.setPlaceholderText(_SEVERAL if len(values) > 1 else "")
        if (text := self._saver.text_to_show(values)) is not None:
            self.setText(text)
            self.setCursorPosition(len(text) if self.hasFocus() else 0)

    def flush(self) -> None:
        self._saver.flush()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._suggestions:
            self._words.setStringList(sorted(filter(None, set(self._suggestions()))))
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._saver.left_by(event)
        super().focusOutEvent(event)


class SavingNote(QPlainTextEdit):
    """This saves as a `SavingField` does, but wraps its text and grows to show it."""

    def __init__(self, name: str) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName(name)
        self._saver = _Saver(self, self.toPlainText)
        self.document().setDocumentMargin(1)
        self.textChanged.connect(self._saver.start)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        self._fit_height()

    def show_values(self, values: set[str], save: Callable[[str], None]) -> None:
        """`values` are those of everything selected."""
        self._saver.save = save
        self.setPlaceholderText(_SEVERAL if len(values) > 1 else "")
        if (text := self._saver.text_to_show(values)) is not None:
            self.setPlainText(text)
            self._saver.stop()  # nobody typed this
            if self.hasFocus():
                self.moveCursor(QTextCursor.MoveOperation.End)

    def flush(self) -> None:
        self._saver.flush()

    def _fit_height(self) -> None:
        self.ensurePolished()
        lines = min(max(round(self.document().size().height()), _NOTE_LINES[0]), _NOTE_LINES[-1])
        margins = self.contentsMargins()
        around = margins.top() + margins.bottom() + 2 * self.document().documentMargin()
        self.setFixedHeight(round(lines * self.fontMetrics().lineSpacing() + around + 1))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._saver.left_by(event)
        super().focusOutEvent(event)
