"""The inspector shows and edits the labels of the selected attempts."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtWidgets import QFormLayout, QFrame, QGridLayout

from app.keymap import SUBCLASS_KEYS
from app.label.attempt_list import LOOKS
from app.workspace import Shell
from pipeline.catch.attempts import ARRIVALS, TEXT_FIELDS, Attempt, Outcome, Recording
from pipeline.catch.windows import runs_past_ends
from pipeline.labelling.accepting import accepted, awaits_outcome, untrained_verdict
from pipeline.store.runs import Prediction
from pipeline.tasks import CATCHES
from widgets.key_button import KeyButton
from widgets.parts import ElidedLabel, clear, column, combo, label, row, scrolling, tool_button
from widgets.playhead import clock_text
from widgets.saving_field import SavingField, SavingNote

_AUTHOR_LETTERS = 24
_MARGIN = 12


class Inspector(QFrame):
    """The inspector is the panel beside the picture, with a button for every label key."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setMinimumWidth(270)
        self._actions = actions = shell.actions
        self._project = shell.document.project
        self.title, self._where = ElidedLabel("title"), label(role="muted", wrap=True)
        self._warning, self.prediction = label(role="warning", wrap=True), label(role="model", wrap=True)
        self._advice = label(role="muted", wrap=True)
        self._key_frame = KeyButton(actions["key_frame"], "", "target")
        self._flag = KeyButton(actions["flag"], "Flag", "flag", "warning")
        self._confirm = KeyButton(actions["confirm"], "Next unlabelled", "arrow-right")
        self.outcomes = {o: KeyButton(actions[o.value], o.label, *LOOKS[o]) for o in Outcome}
        outcomes = QGridLayout()
        for position, choice in enumerate(self.outcomes.values()):
            outcomes.addWidget(choice, *divmod(position, 2))
        self._subclass_grid = QGridLayout()
        self._subclasses: dict[str, KeyButton] = {}
        self.fields: dict[str, SavingField | SavingNote] = {
            name: SavingNote(name) if name == "note" else SavingField(name, partial(self._used, name))
            for name in TEXT_FIELDS
        }
        self._save: Callable[[str, str], None] = lambda name, text: None
        self.quadrant = combo("Quadrant", {"": "", **{name.capitalize(): name for name in ARRIVALS}})
        self.quadrant.setToolTip("Where the ball arrived, by the athlete's own left and right")
        self.quadrant.activated.connect(lambda _: self._save("quadrant", self.quadrant.currentData()))
        form = QFormLayout()
        form.addRow(label("Quadrant", "muted"), self.quadrant)
        for name, field in self.fields.items():
            form.addRow(label(name.capitalize(), "muted"), field)
        tools = [tool_button(actions[name]) for name in ("history", "delete")]
        content = column(
            column(self.title, self._where, spacing=2),
            self._key_frame,
            label("Outcome", "heading"),
            outcomes,
            label("Subclasses", "heading"),
            self._subclass_grid,
            row(self._flag, *tools, grow=self._flag, spacing=4),
            form,  # a note grows, and the next three come and go, so they stand where they move no button
            self.prediction,
            self._advice,
            self._warning,
            None,
        )
        content.setContentsMargins(_MARGIN, _MARGIN, _MARGIN, 0)
        going_on = column(KeyButton(actions["new_attempt"], "New attempt here", "plus-circle-outline"), self._confirm)
        going_on.setContentsMargins(_MARGIN, 0, _MARGIN, _MARGIN)
        self.setLayout(column(scrolled := scrolling(content), going_on, grow=scrolled))

    def _used(self, name: str) -> Iterable[str]:
        return (getattr(attempt, name) for attempt in self._project.attempts.by_id.values())

    @property
    def is_typing(self) -> bool:
        return any(field.hasFocus() for field in self.fields.values())

    def flush(self) -> None:
        for field in self.fields.values():
            field.flush()

    def show_attempts(
        self,
        attempts: Sequence[Attempt],
        recording: Recording | None,
        prediction: Prediction | None,
        save: Callable[[str, str], None],
    ) -> None:
        """`save` takes a field's name and its new text."""
        single = attempts[0] if len(attempts) == 1 else None
        name, session = (recording.name, f"Session {recording.session}") if recording else ("No attempt", "")
        self.title.setText(f"{len(attempts):,} attempts" if len(attempts) > 1 else name)
        by = f"by {single.author[:_AUTHOR_LETTERS]}" if single and single.author else ""
        about = " · ".join(filter(None, (session, by)))
        self._where.setText("Edits apply to all of them" if len(attempts) > 1 else about)
        if single and single.key_time_s is not None:
            self._key_frame.setText(f"Key frame {single.key_frame} at {clock_text(single.key_time_s, 2)}")
        elif single and (suggestion := self._project.suggestions.pending(single)):
            self._key_frame.setText(f"Suggested: frame {suggestion.frame}")
        else:
            self._key_frame.setText("Set the key frame")
        offered = accepted(self._project, single, prediction) if single else None
        if single and awaits_outcome(self._project, single, prediction):
            self._confirm.setText("Choose an outcome first")
        else:
            self._confirm.setText("Accept and go on" if offered != single else "Next unlabelled")
        self._warning.setText(_warning(single, recording) if single and recording else "")
        self._show_verdict(single, prediction)
        self._advice.setText(self._advice_for(attempts) if recording else "")
        for note in (self._warning, self._advice, self.prediction):
            note.setVisible(bool(note.text()))
        self._offer_subclasses()
        for outcome, choice in self.outcomes.items():
            choice.setChecked(bool(attempts) and all(attempt.outcome is outcome for attempt in attempts))
            _mark_suggested(choice, bool(offered and offered.outcome is outcome))
        for name, choice in self._subclasses.items():
            choice.setChecked(bool(attempts) and all(name in attempt.subclasses for attempt in attempts))
            _mark_suggested(choice, bool(offered and name in offered.subclasses))
        self._flag.setChecked(bool(attempts) and all(attempt.flagged for attempt in attempts))
        for name, field in self.fields.items():
            field.show_values({getattr(attempt, name) for attempt in attempts}, partial(save, name))
        self._save = save
        self._show_quadrant(attempts)

    def _show_verdict(self, attempt: Attempt | None, prediction: Prediction | None) -> None:
        text = tip = ""
        if attempt and prediction:
            text, tip = f"Model · {CATCHES.verdict_with_basis(prediction)}", CATCHES.chance_text(prediction)
        elif attempt and not attempt.outcome and (untrained := untrained_verdict(self._project, attempt, prediction)):
            text, tip = f"Untrained · {untrained}", untrained.reason
        self.prediction.setText(text)
        self.prediction.setToolTip(tip)

    def _advice_for(self, attempts: Sequence[Attempt]) -> str:
        """Nothing else in the window shows that the ball can be clicked."""
        if not attempts:
            return "To mark a throw, click its ball in any frame of the flight."
        suggestion = self._project.suggestions.pending(attempts[0]) if len(attempts) == 1 else None
        if suggestion is None or suggestion.strength is None:
            return ""
        return f"Strength {suggestion.strength:.0%}. To correct it, click the ball in any frame of its flight."

    def _show_quadrant(self, attempts: Sequence[Attempt]) -> None:
        """The first choice leaves it to the rig or the picture, and says what they make of it."""
        said = {attempt.quadrant for attempt in attempts}
        first = "Several values" if len(said) > 1 else "Not set"
        own = self._project.sightings.own_quadrant(attempts[0]) if len(attempts) == 1 else ""
        if own:
            first = f"{own.capitalize()}, as {'aimed' if attempts[0].thrown else 'seen'}"
        self.quadrant.setItemText(0, first)
        self.quadrant.setCurrentIndex(self.quadrant.findData(said.pop()) if len(said) == 1 else 0)

    def _offer_subclasses(self) -> None:
        names = self._project.attempts.subclasses[:SUBCLASS_KEYS]
        if names != tuple(self._subclasses):
            clear(self._subclass_grid)
            self._subclasses = {n: KeyButton(self._actions[f"subclass_{i}"], n) for i, n in enumerate(names, start=1)}
            for position, choice in enumerate(self._subclasses.values()):
                self._subclass_grid.addWidget(choice, *divmod(position, 2))
            for position in range(SUBCLASS_KEYS):
                action = self._actions[f"subclass_{position + 1}"]
                action.setVisible(position < len(names))
                action.setText(list(self._subclasses.values())[position].text() if position < len(names) else "")


def _mark_suggested(choice: KeyButton, offered: bool) -> None:
    """A suggested choice is dashed and italic, until a person accepts it."""
    if bool(choice.property("suggested")) != (suggested := offered and not choice.isChecked()):
        choice.setProperty("suggested", suggested)
        choice.style().polish(choice)


def _warning(attempt: Attempt, recording: Recording) -> str:
    if attempt.key_time_s is None:
        return "Mark the first touch, or it cannot be trained on." if attempt.outcome and attempt.outcome.counts else ""
    if runs_past_ends(recording, attempt.key_time_s):
        return "The window runs past the recording and is padded."
    return ""
