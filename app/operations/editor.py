"""An editor is an open project together with the person who edits it and whoever shows it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from app.author import login_name
from pipeline.catch.attempts import Change
from pipeline.store.project import Project


@dataclass(frozen=True)
class Changed:
    """This says what an operation has changed in the project, so that views can follow."""

    attempts: Sequence[Change] = ()
    recordings: bool = False
    subclasses: bool = False
    suggestions: Sequence[str] = ()
    """These attempts have a new suggestion or prediction."""
    searches: bool = False
    areas: Sequence[str] = ()
    """These recordings have another receiver's area."""
    conflicts: bool = False
    throws: bool = False
    """A throw's label can change before it has an attempt."""
    matches: bool = False
    runs: bool = False
    attempt_to_show: str = ""
    """An undo or a redo goes to the attempt with this id or, if the attempt is gone, to its recording."""
    possession_to_show: str = ""


Step = Callable[[], Changed]
"""A step stores an edit, or takes it back."""


@dataclass(frozen=True)
class Edit:
    """An edit has been stored, and can be taken back and made again."""

    text: str
    redo: Step
    undo: Step


class Observer:
    """An observer hears of what an editor does. This one ignores it all, as the command line and Python do."""

    def follow(self, changed: Changed) -> None:
        """The project has changed."""

    def remember(self, edit: Edit) -> None:
        """The last change can be undone."""

    def finish_typing(self) -> None:
        """Whatever is half typed should be stored now."""

    def forget_edits(self) -> None:
        """The earlier edits can no longer be undone."""

    def stepping_aside(self) -> AbstractContextManager[None]:
        """Recordings, matches or runs come or go in this block, so nothing may be showing or using them meanwhile."""
        return nullcontext()


class Editor:
    """Every operation that changes a project goes through one of these."""

    def __init__(
        self, project: Project, observer: Observer | None = None, author: Callable[[], str] = login_name
    ) -> None:
        """`author` is asked at each edit, since the user can change their name."""
        self.project = project
        self.observer = observer or Observer()
        self._author = author

    @property
    def author(self) -> str:
        return self._author()

    def announce(self, changed: Changed) -> None:
        """Tell the observer of a change that cannot be undone."""
        self.observer.follow(changed)

    def do(self, text: str, store: Step, undo: Step, redo: Step | None = None) -> None:
        """Make an edit that can be undone. One that the disk refuses never reaches the observer."""
        self.announce(store())
        self.observer.remember(Edit(text, redo or store, undo))
