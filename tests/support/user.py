"""A person at the window: real keys, real clicks, and answers to dialogs."""

import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QMessageBox


def pause(seconds):
    """Unlike `QTest.qWait`, this lets the app's Python threads run."""
    loop = QEventLoop()
    timer = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(seconds * 1000))
    loop.exec()


def wait_until(condition, timeout_s=30):
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {timeout_s} s"
        pause(0.005)
    return result


def click_button(parent, text):
    [button] = [b for b in parent.findChildren(QAbstractButton) if b.text().replace("&", "") == text and b.isVisible()]
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def pick(path):
    """An answer to a file dialog."""

    def answer(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    return answer


class User:
    def __init__(self, window):
        self.window = window
        self._answers = []
        self._watch = QTimer(window, interval=10)
        self._watch.timeout.connect(self._answer)
        self._watch.start()

    @property
    def workspace(self):
        return self.window.view.current

    @property
    def project(self):
        return self.window.view.shell.document.project

    @property
    def messages(self):
        """The texts of the message boxes on screen."""
        return [box.text() for box in self.window.findChildren(QMessageBox) if box.isVisible()]

    def focus(self):
        if QApplication.activeWindow() is not self.window:
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow)

    def press(self, *keys):
        """Keys as menus name them, such as `C`, `Shift+Right` or `Ctrl+Z`."""
        for key in keys:
            self.focus()
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())

    def type(self, text):
        self.focus()
        QTest.keyClicks(QApplication.focusWidget(), text)

    def click(self, target):
        """A widget, or the text of a button in the window."""
        if isinstance(target, str):
            click_button(self.window, target)
        else:
            QTest.mouseClick(target, Qt.MouseButton.LeftButton)

    def will_answer(self, *answers):
        """For the next modal dialogs, in order: a button's text, or a function of the dialog."""
        self._answers += answers

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog not in self.window.findChildren(QDialog):
            return
        try:
            assert self._answers, f"the test has no answer to “{dialog.windowTitle()}”: {self.messages}"
            answer = self._answers.pop(0)
            click_button(dialog, answer) if isinstance(answer, str) else answer(dialog)
        except Exception:
            dialog.done(0)  # or the test would wait for ever instead of failing
            raise

    def wait_for_jobs(self, timeout_s=240):
        wait_until(lambda: not self.window.jobs.active, timeout_s)
