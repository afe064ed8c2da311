"""Qt can be started here for drawing in a process that has no window."""

import sys
from functools import cache

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication


@cache
def start_drawing() -> QCoreApplication:
    """Qt has no fonts before an application exists. The cache keeps that one alive."""
    platform = "windows" if sys.platform == "win32" else "offscreen"  # which finds none of Windows' fonts
    return QApplication.instance() or QApplication(["sideline", "-platform", platform])
