"""These are the options that narrow or shape an export, and what an export is handed when it runs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.catch.attempts import Outcome
from pipeline.errors import SidelineError

if TYPE_CHECKING:  # the command line reads this module at every start
    from pipeline.exchange.selection import Selection
    from pipeline.progress import Progress
    from pipeline.store.project import Project
    from widgets.pitch_scene import Look


@dataclass(frozen=True)
class ExportOptions:
    """An option that is None or False has not been given."""

    athlete: str | None = None
    session: str | None = None
    outcome: str | None = None
    run: str | None = None
    match: str | None = None
    possession: str | None = None
    template: str | None = None
    simulated: bool | None = None
    no_labels: bool = False
    no_media: bool = False
    tracks: bool = False
    keys: Sequence[str] | None = None
    """The keys are attempts that were picked one by one, or recordings that have none."""
    look: Look | None = None
    """The look is how the window is drawing the pitch."""

    def __post_init__(self) -> None:
        for name in self.given:
            value = getattr(self, name)
            if isinstance(value, str) and not value.strip():  # a script's unset variable must not mean “everyone”
                raise SidelineError(f"{flag(name)} needs a name, and this one is empty")
        if self.outcome is not None and self.outcome not in list(Outcome):
            raise SidelineError(f"--outcome takes {', '.join(Outcome)}, not {self.outcome}")
        self._day()

    @classmethod
    def named(cls, values: Mapping[str, Any]) -> ExportOptions:
        """Return the options for a mapping of their names, as the command line and Python give them."""
        if unknown := [name for name in values if name not in TYPED_OPTIONS]:
            raise SidelineError(f"No export has an option {unknown[0]}; there are {', '.join(TYPED_OPTIONS)}")
        for name, value in values.items():
            is_switch = name in _SWITCHES
            if value is not None and not isinstance(value, bool if is_switch else str):
                raise SidelineError(f"{name} takes {'True or False' if is_switch else 'text'}, not {value!r}")
        return cls(**values)

    @property
    def given(self) -> list[str]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return [name for name, value in values.items() if value is not None and value is not False]

    def _day(self) -> str | None:
        try:
            return date.fromisoformat(self.session).isoformat() if self.session else None
        except ValueError:
            raise SidelineError(f"--session takes a day in the form YYYY-MM-DD, not {self.session}") from None

    @property
    def selection(self) -> Selection:
        from pipeline.exchange.selection import Selection

        return Selection(self.athlete, self._day(), Outcome(self.outcome) if self.outcome else None)


TYPED_OPTIONS = [field.name for field in fields(ExportOptions) if field.name not in ("keys", "look")]
"""A user can type these. The others are what the window shows."""
_SWITCHES = ("simulated", "no_labels", "no_media", "tracks")


def flag(option: str) -> str:
    """Return an option as the command line spells it."""
    return f"--{option.replace('_', '-')}"


@dataclass(frozen=True)
class ExportRequest:
    """An export gets this: a project that is open for reading, and what to write where."""

    project: Project
    out: Path
    options: ExportOptions
    progress: Progress

    @property
    def root(self) -> Path:
        return self.project.root

    @property
    def match_ids(self) -> list[str]:
        """Return the chosen match, or else all."""
        matches = self.project.matches
        return [matches.named(self.options.match).id] if self.options.match else list(matches.by_id)

    @property
    def attempt_ids(self) -> list[str]:
        """Return the attempts that were picked, or else those that the options let through."""
        if self.options.keys is not None:
            return list(self.options.keys)
        return [attempt.id for attempt in self.options.selection.attempts(self.project)]
