"""The window starts here, and errors that nothing else has caught end here."""

import gc
import logging
import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from app.dialogs.messages import tell
from app.logs import log_path
from app.preferences import Preferences
from app.window import Window
from pipeline.demo import demo_root
from pipeline.errors import SidelineError, describe
from resources import RESOURCES
from widgets.theme import apply_theme

_SIGNALS_EVERY_MS = 250
_THREAD_TURN_S = 0.001


def run_window(project: Path | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        print("sideline: there is no display for the window; see sideline --help for commands", file=sys.stderr)
        return 1
    application = QApplication(["sideline"])
    window = open_window(project)
    sys.excepthook = lambda _, error, trace: report_error(window, error, trace)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: _quit(window))
    pulse = QTimer(interval=_SIGNALS_EVERY_MS)  # Python handles signals only while it runs
    pulse.timeout.connect(lambda: None)
    pulse.start()
    return application.exec()


def _quit(window: Window) -> None:
    window.jobs.cancel_all()
    window.close()


def open_window(project: Path | None) -> Window:
    """Open the window on the given project, else the last one, else the demo."""
    gc.disable()
    sys.setswitchinterval(_THREAD_TURN_S)  # so that a decoding thread never keeps the window waiting for long
    preferences = Preferences()
    QApplication.setApplicationName("Sideline")
    QApplication.setDesktopFileName("sideline")
    QApplication.setWindowIcon(QIcon(str(RESOURCES / "icons" / "sideline.svg")))
    apply_theme(preferences.theme)
    window = Window(preferences)
    root = project or next(iter(preferences.recent_projects), demo_root())
    if root.resolve() == demo_root().resolve():
        window.open_demo()
    else:
        window.open_project(root)
    window.show()
    gc.freeze()  # a full collection over a large project would pause the window
    gc.enable()
    return window


def report_error(window: Window, error: BaseException, trace: TracebackType | None) -> None:
    """Whatever escapes a slot ends here: a plain dialog, and the window lives on."""
    if isinstance(error, SidelineError | OSError):
        text, details = describe(error), ""
    else:
        logging.getLogger(__name__).error("Unexpected error", exc_info=(type(error), error, trace))
        text = f"Something unexpected went wrong. Your earlier edits are saved.\n\nThe details are in {log_path()}"
        details = "".join(traceback.format_exception(error))
    if not any(box.isVisible() and box.text() == text for box in window.findChildren(QMessageBox)):
        tell(window, text, details)
