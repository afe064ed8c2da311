"""Drawing in a process that has no window."""

from functools import cache

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QGuiApplication


@cache
def start_drawing() -> QCoreApplication:
    """Qt has no fonts before an application exists. The cache keeps that one alive."""
    return QGuiApplication.instance() or QGuiApplication(["sideline", "-platform", "offscreen"])
