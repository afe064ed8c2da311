"""An analyst corrects a possession with this panel and its keys."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from app.actions import Handlers
from app.operations.possessions import correct_possessions
from app.replay.possession_list import OUTCOME_NAMES
from app.workspace import Shell
from pipeline.soccer import regrouping
from pipeline.soccer.possessions import Possession, RefusedCorrectionError, Span
from pipeline.texts import distinct
from widgets.parts import button, column, label, row
from widgets.playhead import clock_text
from widgets.saving_field import SavingField


class Corrections(QWidget):
    """The Correct tab's keys act on the possession that the stage shows, and each edit is one undo step."""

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
                row(self._button("join_next"), self._button("split_here")),
                self._button("false_turnover"),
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

    @property
    def is_typing(self) -> bool:
        return self.tags.hasFocus() or self.note.hasFocus()

    def handlers(self) -> Handlers:
        edits: dict[str, Callable[[Possession], None]] = {
            "start_here": lambda p: self._save(p, replace(p.span, first=self._frame()), "Move the start"),
            "end_here": lambda p: self._save(p, replace(p.span, last=self._frame()), "Move the end"),
            "swap_team": lambda p: self._save(p, replace(p.span, team=1 - p.span.team), "Change the team"),
            "swap_outcome": self._swap_outcome,
            "exclude": lambda p: self._save(p, replace(p.span, excluded=not p.span.excluded), "Exclude or include"),
            "join_next": self._join_next,
            "false_turnover": self._undo_turnover,
            "split_here": self._split,
            "uncorrect": self._uncorrect,
        }
        return {name: partial(self._edit, edit) for name, edit in edits.items()}

    def _edit(self, edit: Callable[[Possession], None]) -> None:
        self.flush()
        if self._possession:
            try:
                edit(self._possession)
            except RefusedCorrectionError as error:
                self._shell.say(f"{error}.")

    def _save(self, possession: Possession, span: Span, text: str) -> None:
        if span != possession.span:
            correct_possessions(self._shell.editor, [possession], [span], text)

    def _swap_outcome(self, possession: Possession) -> None:
        if possession.success is None:
            raise RefusedCorrectionError(f"It has no outcome to change: {possession.why_unused}")
        self._save(possession, replace(possession.span, success=not possession.success), "Change the outcome")

    def _uncorrect(self, possession: Possession) -> None:
        if possession.corrected:
            correct_possessions(self._shell.editor, [possession], [], "Remove the corrections")

    def _join_next(self, possession: Possession) -> None:
        self._join(regrouping.with_the_next(self._all_of(possession), possession), possession)

    def _undo_turnover(self, possession: Possession) -> None:
        self._join(regrouping.around_false_turnover(self._all_of(possession), possession), possession)

    def _join(self, parts: Sequence[Possession], shown: Possession) -> None:
        whole = regrouping.joined([part.span for part in parts])
        self._regroup(parts, [whole], "Join possessions", shown.id)
        times = f"{clock_text(parts[0].start_s, 1)} to {clock_text(parts[-1].end_s, 1)}"
        self._shell.say(f"{len(parts)} possessions are now one, from {times}.")

    def _split(self, possession: Possession) -> None:
        taken_ids = self._matches.possessions(possession.span.match).keys()
        before, after = regrouping.split(possession.span, self._frame(), taken_ids)
        self._regroup([possession], [before, after], "Split the possession", possession.id)
        self._shell.say("The possession is now two. This is the second.")

    def _all_of(self, possession: Possession) -> list[Possession]:
        return list(self._matches.possessions(possession.span.match).values())

    def _regroup(self, old: Sequence[Possession], new: Sequence[Span], text: str, shown_id: str) -> None:
        correct_possessions(self._shell.editor, old, new, text, shown_id)
        self._shell.document.reveal_possessions.emit([new[-1].id], "")

    def _save_tags(self, id_: str, text: str) -> None:
        if possession := self._matches.possession(id_):
            self._save(possession, replace(possession.span, tags=tuple(distinct(text.split(",")))), "Edit tags")

    def _save_note(self, id_: str, text: str) -> None:
        if possession := self._matches.possession(id_):
            self._save(possession, replace(possession.span, note=text), "Edit the note")

    def flush(self) -> None:
        self.tags.flush()
        self.note.flush()

    def show_possession(self, possession: Possession | None) -> None:
        self._possession = possession
        self.setEnabled(possession is not None)
        if possession is None:
            self._facts.setText("")
            return
        span = possession.span
        team = self._matches.file(span.match).facts.teams[span.team]
        outcome = OUTCOME_NAMES[possession.success].capitalize()
        if span.success is not None:
            outcome += ", as you corrected it"
        self._facts.setText(
            f"{team}, {clock_text(possession.start_s, 1)} to {clock_text(possession.end_s, 1)}\n{outcome}"
        )
        texts = {
            "start_here": "Start here",
            "end_here": "End here",
            "join_next": "Join next",
            "split_here": "Split",
            "false_turnover": "False turnover: join both sides",
            "swap_team": "Other team",
            "swap_outcome": "Failed" if possession.success else "Succeeded",
            "exclude": "Include" if span.excluded else "Exclude",
            "uncorrect": "Reset",
        }
        for name, text in texts.items():
            key = self._shell.actions.key_text(name)
            self._buttons[name].setText(f"{text}  ({key})" if key else text)
        self._buttons["uncorrect"].setEnabled(possession.corrected)
        self._buttons["swap_outcome"].setEnabled(possession.success is not None)
        self.tags.show_values({", ".join(span.tags)}, partial(self._save_tags, possession.id))
        self.note.show_values({span.note}, partial(self._save_note, possession.id))
