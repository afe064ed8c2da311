"""These errors are failures that a user can act on. Anything else is a bug and is reported as one."""

from pathlib import Path


class SidelineError(Exception):
    """The message is one line, written for the user, and names the cause."""


class FileError(SidelineError):
    """A file cannot be used, and the message says which one and why."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path.name or self.path}: {self.cause}"


def describe(error: Exception) -> str:
    """Describe an expected failure in one line, the system's own included."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


class SidelineWarning(UserWarning):
    """Something was passed over, and the rest was done. The message is one line, written for the user."""
