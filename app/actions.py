"""The keymap becomes live actions here, which go to whichever part of the window handles them now."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMainWindow,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from app.keymap import COMMANDS, LAUNCHING, MENUS
from app.preferences import Preferences
from widgets.key_button import key_name
from widgets.theme import set_icon

Handlers = Mapping[str, Callable[[], object]]
HABITUAL_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
"""Hands press these in every other workspace, so they never launch a ball."""
_NEVER_TYPED = (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, *range(Qt.Key.Key_F1, Qt.Key.Key_F12 + 1))
_ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)
_HELD = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


def why_refused(name: str, key: QKeySequence) -> str:
    """Say why a command cannot have a key, if it cannot."""
    pressed = None if key.isEmpty() else key[0].key()  # type: ignore[index]
    if name in LAUNCHING and pressed in HABITUAL_KEYS:
        return "Space and Enter cannot arm, throw or run a drill."
    if pressed == Qt.Key.Key_Escape and name != "stop":
        return "Esc always stops the machine."
    return "Tab moves between controls." if key.toString() in ("Tab", "Backtab", "Shift+Tab", "Shift+Backtab") else ""


def _belongs_to(control: QObject, key: int) -> bool:
    if isinstance(control, QAbstractButton):
        return key in HABITUAL_KEYS or (key in _ARROWS and control.group() is not None)
    if isinstance(control, QTabBar):
        return key in (*HABITUAL_KEYS, *_ARROWS)
    return key not in _NEVER_TYPED


class Actions(QObject):
    """The actions are the window's menus and shortcuts."""

    keys_changed = Signal()
    field_left = Signal()
    """Enter or Esc was pressed in a text field, or Esc on a button."""

    def __init__(self, window: QMainWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self._handlers: Handlers = {}
        self._actions: dict[str, QAction] = {}
        self.menus: dict[str, QMenu] = {}
        for title, commands in MENUS.items():
            self.menus[title] = menu = window.menuBar().addMenu(title)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                    continue
                action = QAction(command.text, self, checkable=command.checkable, autoRepeat=command.repeats)
                action.setIconVisibleInMenu(False)
                action.triggered.connect(partial(self._run, command.name))
                if command.icon:
                    set_icon(action, command.icon)
                menu.addAction(action)
                self._actions[command.name] = action
        self._bind()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._guard_field)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def handle(self, handlers: Handlers) -> None:
        """Actions without a handler are greyed out."""
        self._handlers = handlers
        for name, action in self._actions.items():
            action.setEnabled(name in handlers)

    def _run(self, name: str, *_: object) -> None:
        # A list of names on offer would outlast its field's focus, and take the next label key as typing.
        if isinstance(names := QApplication.activePopupWidget(), QAbstractItemView):
            names.hide()
        self._handlers[name]()

    def key(self, name: str) -> QKeySequence:
        key = QKeySequence(self._preferences.text(f"keys/{name}", COMMANDS[name].key))
        return QKeySequence() if why_refused(name, key) else key

    def key_text(self, name: str) -> str:
        return key_name(self.key(name))

    def remap(self, name: str, key: QKeySequence) -> str | None:
        """Returns the command that lost the key to this one, if any."""
        if why_refused(name, key):
            return None
        loser = next((n for n in COMMANDS if n != name and not key.isEmpty() and self.key(n) == key), None)
        if loser:
            self._preferences.setValue(f"keys/{loser}", "")
        self._preferences.setValue(f"keys/{name}", key.toString())
        self._bind()
        return loser

    def reset_keys(self) -> None:
        self._preferences.remove("keys")
        self._bind()

    def _bind(self) -> None:
        for name, action in self._actions.items():
            key = self.key(name)
            action.setShortcuts([key, QKeySequence("Enter")] if key == QKeySequence("Return") else [key])
            action.setToolTip(f"{COMMANDS[name].text}  ({self.key_text(name)})".removesuffix("  ()"))
        self.keys_changed.emit()

    def _guard_field(self, _: QWidget | None, focused: QWidget | None) -> None:
        if (
            isinstance(focused, QLineEdit | QPlainTextEdit | QAbstractSpinBox | QComboBox | QAbstractButton | QTabBar)
            and focused.window() is self._window
        ):
            focused.installEventFilter(self)
            completer = focused.completer() if isinstance(focused, QLineEdit | QComboBox) else None
            if completer and (names := completer.popup()):  # while it is open, it gets the keys and the field does not
                names.installEventFilter(self)

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        """Plain keys belong to the control that has the keyboard, never to a label."""
        if not isinstance(event, QKeyEvent) or event.modifiers() & _HELD:
            return False
        if event.type() == QEvent.Type.ShortcutOverride and _belongs_to(control, event.key()):
            event.accept()
            return True
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.type() != QEvent.Type.KeyPress or not (is_enter or event.key() == Qt.Key.Key_Escape):
            return False
        if isinstance(control, QAbstractItemView):
            control.hide()
        if not (is_enter and isinstance(control, QAbstractButton)):
            self.field_left.emit()
        elif not event.isAutoRepeat():
            control.click()
        return True
