"""This is the command line. It needs no display.

Each module of commands is imported when it is first named, as in `cli.learning.train`, so one command starts without
the code of the others.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.cli import desktop, doctor, exporting, importing, learning, listing, recording, repair, soccer, team

    __all__ = [
        "desktop",
        "doctor",
        "exporting",
        "importing",
        "learning",
        "listing",
        "recording",
        "repair",
        "soccer",
        "team",
    ]
else:

    def __getattr__(name: str) -> ModuleType:
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
