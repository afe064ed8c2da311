"""The items that a model learns from or predicts, in either sport."""

from dataclasses import dataclass, field

import numpy as np

from pipeline.files import digest

UNLABELLED = -1


@dataclass(frozen=True)
class Examples:
    ids: list[str]
    frames: list[int]
    """Where each item's window is."""
    labels: np.ndarray
    """(items,) 1 for a catch or a success, 0 for the other class, or UNLABELLED."""
    groups: list[str]
    """Items of one group are never on both sides of a split."""
    group_name: str
    """What a group is, in the plural."""
    simulated: bool
    notes: tuple[str, ...] = ()
    """What was left out or padded, for the user."""
    subclasses: list[tuple[str, ...]] = field(default_factory=list)
    """For each item, or for none. An empty one is not labelled."""
    context: str = ""
    """Anything else that the inputs depend on."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def labelled(self) -> np.ndarray:
        """Row numbers."""
        return np.flatnonzero(self.labels != UNLABELLED)

    @property
    def left_out(self) -> list[str]:
        """The notes that say why there are not more."""
        return [note for note in self.notes if "left out" in note]

    @property
    def fingerprint(self) -> str:
        labelled = sorted((self.ids[row], self.frames[row], int(self.labels[row])) for row in self.labelled)
        return digest(labelled, self.context)
