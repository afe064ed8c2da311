"""This module opens Sideline's projects from Python, as in a notebook. It loads neither Qt nor TensorFlow.

import sideline

with sideline.open("club") as project:
    possessions = project.table("possessions")
"""

from os import PathLike
from pathlib import Path

from app.notebook.project import Project
from app.notebook.run import Run
from app.operations.summary import Summary
from pipeline.errors import SidelineError, SidelineWarning

__all__ = ["Project", "Run", "SidelineError", "SidelineWarning", "Summary", "open"]


def open(folder: str | PathLike[str], writable: bool = False) -> Project:
    """Open a project for reading, which works beside the window.

    With `writable`, it can also import, train and predict, and it is created if there is none.
    """
    return Project(Path(folder).expanduser(), writable)
