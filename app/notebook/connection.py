"""A connection keeps a notebook's view of a project fresh, and runs its long operations."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from app.operations.editor import Editor
from app.operations.work import Work
from pipeline.errors import SidelineError, SidelineWarning, describe
from pipeline.progress import Progress
from pipeline.store.project import DATABASE_NAME, Project

_USERS_OWN_LINE = 3


class Connection:
    """A reader's project is opened again whenever another process has written to it."""

    def __init__(self, root: Path, writable: bool) -> None:
        self._root, self._writable = root.resolve(), writable
        with system_errors_named():
            self._opened_at = self._written_at()
            self._project: Project | None = Project(self._root, writable=writable, create=writable)

    def _written_at(self) -> list[tuple[int, int]]:
        files = (self._root / DATABASE_NAME, self._root / f"{DATABASE_NAME}-wal")
        return [_size_and_time(file) for file in files]

    @property
    def project(self) -> Project:
        if self._project is None:
            raise SidelineError(f"{self._root} has been closed; open it again")
        if not self._writable and (written_at := self._written_at()) != self._opened_at:
            fresh = Project(self._root, writable=False)
            self._project.close()
            self._project, self._opened_at = fresh, written_at
        return self._project

    @property
    def editor(self) -> Editor:
        if not self._writable:
            raise SidelineError(f"{self._root} is open for reading; open it with writable=True to change it")
        return Editor(self.project)

    def close(self) -> None:
        if self._project:
            self._project.close()
            self._project = None


def _size_and_time(file: Path) -> tuple[int, int]:
    try:
        status = file.stat()
    except FileNotFoundError:
        return 0, 0
    return status.st_size, status.st_mtime_ns


def run_here[Result](work: Work[Result]) -> Result:
    """A process of its own would run a script that has no main guard a second time."""
    with system_errors_named():
        return work.run_here(Progress())


@contextmanager
def system_errors_named() -> Iterator[None]:
    """A missing file or a full disk is a `SidelineError` too, so that a script has one thing to catch."""
    try:
        yield
    except OSError as error:
        raise SidelineError(describe(error)) from error


def warn_of(problems: Iterable[str]) -> None:
    """What the command line prints beside its failing status, Python gives as warnings."""
    for problem in problems:
        warnings.warn(problem, SidelineWarning, stacklevel=_USERS_OWN_LINE)
