"""Every export answers with what it wrote and what it had to pass over."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.errors import SidelineError


@dataclass(frozen=True)
class Written:
    """This is the result of an export."""

    what: str
    """These are words that fit before “written to”, such as “12 attempts”."""
    passed_over: Sequence[str] = ()
    """There is a line for each recording or match that could not be used, with its name and the cause."""

    def __str__(self) -> str:
        return self.what


def nothing_readable(passed_over: Sequence[str]) -> SidelineError:
    """Return the error for an export that had to pass over every one of its recordings."""
    return SidelineError(f"Nothing was exported, since nothing could be read. {passed_over[0]}")
