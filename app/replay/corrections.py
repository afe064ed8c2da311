"""The panel and keys with which an analyst corrects a possession."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from app.actions import Handlers
from app.replay.possession_list import OUTCOME_NAMES
from app.workspace import Shell
from pipeline.soccer.possessions import Possession
from pipeline.store.matches import RefusedCorrectionError
from pipeline.texts import distinct
from widgets.parts import button, column, label, row
from widgets.playhead import clock_text
from widgets.saving_field import SavingField


class Corrections(QWidget):
    def __init__(self, shell: Shell, frame: Callable[[], int]) -> None:
        """`frame` gives the period's frame at the playhead."""
        super().__init__()
        self._shell, self._frame, self._matches = shell, frame, shell.document.project.matches
        self._possession: Possession | None = None
        self._facts = label(wrap=True)
        self.tags, self.note = SavingField("Tags"), SavingField("Note")
        self._buttons: dict[str, QPushButton] = {}
        self.setLayout(
            column(
                self._facts,
                row(self._button("start_here"), self._button("end_here")),
                row(self._button("swap_team"), self._button("swap_outcome")),
                row(self._button("exclude"), self._button("uncorrect")),
                label("Tags, separated by commas", "heading"),
                self.tags,
                label("Note", "heading"),
                self.note,
                label("A corrected possession is kept as it is when the rules change.", "muted", wrap=True),
                None,
            )
        )

    def _button(self, name: str) -> QPushButton:
        self._buttons[name] = button("", self._shell.actions[name].trigger)
        return self._buttons[name]

    def handlers(self) -> Handlers:
        edits: dict[str, tuple[str, Callable[[Possession], dict[str, Any]]]] = {
            "start_here": ("Move the start", lambda _: {"first": self._frame()}),
            "end_here": ("Move the end", lambda _: {"last": self._frame()}),
            "swap_team": ("Change the team", lambda p: {"team": 1 - p.span.team}),
            "swap_outcome": ("Change the outcome", lambda p: {"success": not p.success}),
            "exclude": ("Exclude or include", lambda p: {"excluded": not p.span.excluded}),
        }
        return {name: partial(self._edit, *edit) for name, edit in edits.items()} | {"uncorrect": self._uncorrect}

    def _edit(self, text: str, values: Callable[[Possession], dict[str, Any]]) -> None:
        if possession := self._possession:
            if "success" in values(possession) and possession.success is None:
                self._shell.say(f"It has no outcome to change: {possession.why_unused}.")
            else:
                self._save(possession.id, text, **values(possession))

    def _save(self, id_: str, text: str, **values: Any) -> None:
        possession = self._matches.possession(id_)
        if possession and (span := replace(possession.span, **values)) != possession.span:
            try:
                self._shell.document.correct(possession, span, text)
            except RefusedCorrectionError as error:
                self._shell.say(f"{error}.")

    def _uncorrect(self) -> None:
        if self._possession and self._possession.corrected:
            self._shell.document.correct(self._possession, None, "Remove the corrections")

    def flush(self) -> None:
        self.tags.flush()
        self.note.flush()

    def show_possession(self, possession: Possession | None) -> None:
        self._possession = possession
        self.setEnabled(possession is not None)
        if possession is None:
            self._facts.setText("")
            return
        span, id_ = possession.span, possession.id
        team = self._matches.file(span.match).facts.teams[span.team]
        outcome = OUTCOME_NAMES[possession.success].capitalize() + ", as you corrected it" * (span.success is not None)
        self._facts.setText(
            f"{team}, {clock_text(possession.start_s, 1)} to {clock_text(possession.end_s, 1)}\n{outcome}"
        )
        texts = {
            "start_here": "Start here",
            "end_here": "End here",
            "swap_team": "Other team",
            "swap_outcome": "Failed" if possession.success else "Succeeded",
            "exclude": "Include" if span.excluded else "Exclude",
            "uncorrect": "Reset",
        }
        for name, text in texts.items():
            self._buttons[name].setText(f"{text}  ({self._shell.actions.key_text(name)})".removesuffix("  ()"))
        self._buttons["uncorrect"].setEnabled(possession.corrected)
        self._buttons["swap_outcome"].setEnabled(possession.success is not None)
        self.tags.show_values({", ".join(span.tags)}, lambda text: self._save(id_, "Edit tags", tags=_tags(text)))
        self.note.show_values({span.note}, lambda text: self._save(id_, "Edit the note", note=text))


def _tags(text: str) -> tuple[str, ...]:
    return tuple(distinct(text.split(",")))
