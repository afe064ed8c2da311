"""Examples are the items that a model learns from or predicts, in either sport."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from pipeline.errors import SidelineError
from pipeline.files import digest
from pipeline.texts import counted

UNLABELLED = -1


class NoteKind(StrEnum):
    """A note's kind says what a note means for whoever reads the scores."""

    REMARK = "remark"
    LEFT_OUT = "left out"
    """It says why there are not more examples."""
    WEAK_EVIDENCE = "weak evidence"
    """It is a reason to distrust the scores."""


@dataclass(frozen=True)
class Note:
    """A note is a sentence for the user about a run's data.

    It is stored with the run, so it names no person and no file.
    """

    text: str
    kind: NoteKind = NoteKind.REMARK

    def __str__(self) -> str:
        return self.text


class UnreadableError(SidelineError):
    """Some examples' files are missing or damaged. The other examples can be read without them."""

    def __init__(self, causes: Mapping[int, str]) -> None:
        super().__init__(causes)
        self.causes = causes
        """Each example's row has a line that names its file."""

    def __str__(self) -> str:
        return "; ".join(dict.fromkeys(self.causes.values()))


@dataclass(frozen=True)
class Examples:
    """Examples are a table with a row for each example.

    A list with a default has either a value for every row or none.
    """

    ids: list[str]
    frames: list[int]
    """This is each attempt's key frame, or each possession's first frame."""
    labels: np.ndarray
    """The (items,) labels are 1 for a catch or a success, 0 for the other class, or UNLABELLED."""
    groups: list[str]
    """Items of one group are never on both sides of a split."""
    group_name: str
    """This says what a group is, in the plural."""
    simulated: bool
    notes: tuple[Note, ...] = ()
    problems: tuple[str, ...] = ()
    """Each file that could not be read has a line here."""
    unread_ids: tuple[str, ...] = ()
    """These labelled examples were in those files, and so have no row."""
    sources: list[str] = field(default_factory=list)
    """This is the id of each example's recording or match."""
    footage: list[str] = field(default_factory=list)
    """Each example shares this name with its copies in other recordings or matches."""
    subclasses: list[tuple[str, ...]] = field(default_factory=list)
    """An empty one is not labelled."""
    teams: list[int] = field(default_factory=list)
    directions: list[int] = field(default_factory=list)
    context: str = ""
    """This describes anything else that the inputs depend on."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def labelled(self) -> np.ndarray:
        """These are the row numbers of the labelled examples."""
        return np.flatnonzero(self.labels != UNLABELLED)

    @property
    def left_out(self) -> list[str]:
        """These sentences say why there are not more."""
        notes = [note.text for note in self.notes if note.kind is NoteKind.LEFT_OUT]
        return [*notes, *(f"{problem}." for problem in self.problems)]

    def team(self, row: int) -> int | None:
        return self.teams[row] if self.teams else None

    def direction(self, row: int) -> int | None:
        return self.directions[row] if self.directions else None

    def labelled_states(self) -> dict[str, tuple[int | None, ...]]:
        """Return, by id, all that is learnt from each labelled example: where its window is, and its label."""
        return {
            self.ids[row]: (self.frames[row], self.team(row), self.direction(row), int(self.labels[row]))
            for row in self.labelled.tolist()
        }

    @property
    def fingerprint(self) -> str:
        return digest(sorted(self.labelled_states().items()), self.context)

    def without_unreadable(self, error: UnreadableError) -> "Examples":
        kept = [row for row in range(len(self)) if row not in error.causes]

        def keep[T](values: Sequence[T]) -> list[T]:
            return [values[row] for row in kept] if values else []

        notes = self.notes
        if lost := [self.ids[row] for row in error.causes if self.labels[row] != UNLABELLED]:
            text = f"{counted(len(lost), 'labelled example')} left out: a file could not be read."
            notes = (*notes, Note(text, NoteKind.LEFT_OUT))
        return replace(
            self,
            ids=keep(self.ids),
            frames=keep(self.frames),
            labels=self.labels[kept],
            groups=keep(self.groups),
            notes=notes,
            problems=tuple(dict.fromkeys([*self.problems, *error.causes.values()])),
            unread_ids=(*self.unread_ids, *lost),
            sources=keep(self.sources),
            footage=keep(self.footage),
            subclasses=keep(self.subclasses),
            teams=keep(self.teams),
            directions=keep(self.directions),
        )
