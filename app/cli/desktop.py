"""`sideline desktop` installs a menu entry and an icon for this user."""

import re
import shutil
import sys
import sysconfig
from argparse import Namespace
from pathlib import Path

import platformdirs

from pipeline.errors import SidelineError
from pipeline.files import replacing
from resources import RESOURCES


def _quoted(path: Path) -> str:
    """An argument of Exec is escaped once as an argument, and again as the key's value."""
    argument = re.sub(r'(["`$\\])', r"\\\1", str(path))
    return '"' + argument.replace("\\", "\\\\").replace("%", "%%") + '"'


def install(_: Namespace) -> None:
    if sys.platform != "linux":
        raise SidelineError("Desktop entries are for Linux. Here, make a shortcut to the sideline command")
    home, command = platformdirs.user_data_path(), Path(sysconfig.get_path("scripts"), "sideline")
    entry = (RESOURCES / "sideline.desktop").read_text(encoding="utf-8")
    with replacing(home / "icons" / "hicolor" / "scalable" / "apps" / "sideline.svg") as partial:
        shutil.copyfile(RESOURCES / "icons" / "sideline.svg", partial)
    with replacing(path := home / "applications" / "sideline.desktop") as partial:
        partial.write_text(entry.replace("Exec=sideline", f"Exec={_quoted(command)}"), encoding="utf-8")
    print(f"Written to {path}")
