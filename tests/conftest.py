import gc
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from pipeline.store.project import Project
from tests.support.loopback import Loopback
from tests.support.projects import add_clips, add_sheet, make_practice

ROOT = Path(__file__).parents[1]
_USER_FOLDERS = ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME")

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("repeatable", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def _session_home(tmp_path_factory):
    """For fixtures that outlive a test."""
    for name in _USER_FOLDERS:
        os.environ[name] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def _home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in _USER_FOLDERS:
        monkeypatch.setenv(name, str(home / name))


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"needs the real recordings and matches in {folder}")
    return folder


@pytest.fixture(scope="session")
def cli():
    """`cli("list", root, "runs")` runs the real command and checks its exit status, unless that is None."""

    def run(*arguments, status=0):
        command = [sys.executable, ROOT / "main.py", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert status in (None, result.returncode), result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run


@pytest.fixture
def project(tmp_path):
    """Empty, and open for writing."""
    with Project(tmp_path / "project", create=True) as opened:
        yield opened


@pytest.fixture
def empty(tmp_path):
    """The root of a closed project with nothing in it."""
    Project(tmp_path / "empty", create=True).close()
    return tmp_path / "empty"


@pytest.fixture(scope="session")
def practice(tmp_path_factory):
    """A folder of six small recordings and their label sheet. Leave it as it is."""
    return make_practice(tmp_path_factory.mktemp("practice"))


@pytest.fixture
def labelled(tmp_path, practice):
    """The root of a closed project that holds `practice`."""
    with Project(tmp_path / "labelled", create=True) as opened:
        add_clips(opened, practice)
        add_sheet(opened, practice / "labels.csv", hit="catch", scratch="drop")
    return opened.root


@pytest.fixture
def window(qtbot):
    """`window(root)` starts the app as `sideline ROOT` does, and returns a `User` in front of it."""
    from PySide6.QtCore import QEvent, Qt
    from PySide6.QtWidgets import QApplication

    from app.start import open_window
    from tests.support.user import User

    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    users = []

    def start(root=None):
        users.append(user := User(open_window(root)))
        user.window.showNormal()
        user.window.resize(1366, 768)
        user.focus()
        return user

    yield start
    for user in users:
        user.window.jobs.cancel_all()
        user.window.close()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.unfreeze()


@pytest.fixture(scope="session")
def loopback():
    """The default sound devices, here and in child processes, become a speaker wired to a microphone."""
    if not all(map(shutil.which, ("pulseaudio", "pactl", "parec"))):
        pytest.skip("needs pulseaudio and pulseaudio-utils")
    # pytest's own folders can be too deep for a socket's name.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        server = Loopback(Path(folder))
        for name, value in server.environment.items():
            patch.setenv(name, value)
        with server.serving():
            import sounddevice

            sounddevice._terminate()  # PortAudio lists devices only as it starts
            sounddevice._initialize()
            yield server
