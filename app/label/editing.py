"""Each label key turns the selection and the playhead into one undoable edit."""

from collections.abc import Callable, Sequence
from functools import partial

from app.actions import Handlers
from app.keymap import SUBCLASS_KEYS
from app.label.attempt_list import AttemptList
from app.operations.labelling import edit_attempts
from app.workspace import Shell
from pipeline.catch.attempts import Attempt, Change, Outcome
from pipeline.catch.watching import is_out_of_sight
from pipeline.labelling import edits
from pipeline.labelling.accepting import accepted, awaits_outcome
from pipeline.labelling.edits import Moment

Planner = Callable[[list[Attempt]], list[Change]]
"""A planner works out what a key would change about some attempts."""


class Editing:
    """Editing handles the keys that change attempts."""

    def __init__(self, shell: Shell, attempts: AttemptList, moment: Callable[[], Moment | None]) -> None:
        """`moment` is what the video shows, if it shows anything."""
        self._shell, self._list, self._moment = shell, attempts, moment
        self._project, self._store = shell.document.project, shell.document.project.attempts

    def handlers(self) -> Handlers:
        for_what_is_watched: Handlers = {
            **{f"subclass_{n + 1}": partial(self._toggle_subclass, n) for n in range(SUBCLASS_KEYS)},
            "no_outcome": lambda: self._commit(edits.set_outcome(self.selected(), None), "Clear outcome"),
            "flag": lambda: self._edit(self._list.rows.selected, edits.toggle_flag, "Flag"),
            "next_quadrant": lambda: self._commit(edits.next_quadrant(self._project, self.selected()), "Set quadrant"),
            "delete": lambda: self._commit([Change(attempt, None) for attempt in self.selected()], "Delete"),
        }
        return {
            **{outcome.value: partial(self._set_outcome, outcome) for outcome in Outcome},
            **{name: partial(self._unless_off_screen, handler) for name, handler in for_what_is_watched.items()},
            "key_frame": self._set_key_frame,
            "new_attempt": self._add_attempt,
            "confirm": self._confirm,
        }

    def selected(self) -> list[Attempt]:
        return [self._store.by_id[key] for key in self._list.rows.selected if key in self._store.by_id]

    def current(self) -> Attempt | None:
        return self._store.by_id.get(self._list.rows.current or "")

    def set_text(self, keys: Sequence[str], field: str, text: str) -> None:
        self._edit(keys, lambda attempts: edits.set_fields(attempts, **{field: text}), f"Set {field}")

    def _set_outcome(self, outcome: Outcome) -> None:
        def edit(attempts: list[Attempt]) -> list[Change]:
            return edits.set_seen_outcome(self._project, attempts, outcome)

        if self._has_been_left():
            self._say_it_is_off_screen()
        else:
            self._edit(self._list.rows.selected, edit, outcome.label)

    def _has_been_left(self) -> bool:
        """Tell whether the one selected attempt is done with, and the picture has moved on to something else."""
        attempt = self.current()
        return bool(attempt and attempt.outcome and attempt.key_time_s is not None) and self._is_off_screen()

    def _is_off_screen(self) -> bool:
        """Tell whether one attempt is selected, and the picture is far from its marked or suggested key frame."""
        attempt, moment = self.current(), self._moment()
        if attempt is None or moment is None or len(self.selected()) > 1:
            return False
        key_time_s = self._project.suggestions.time_s(attempt)
        recording = self._project.recordings.by_id[moment.recording]
        return key_time_s is not None and is_out_of_sight(recording, key_time_s, moment.time_s)

    def _unless_off_screen(self, handler: Callable[[], object]) -> None:
        if self._is_off_screen():
            self._say_it_is_off_screen()
        else:
            handler()

    def _say_it_is_off_screen(self) -> None:
        key_of = self._shell.actions.key_text
        self._shell.say(
            f"The selected attempt is not on screen. {key_of('new_attempt')} marks a new one here, "
            f"and {key_of('to_key_frame')} goes back to it."
        )

    def _toggle_subclass(self, position: int) -> None:
        for name in self._store.subclasses[position : position + 1]:
            self._edit(self._list.rows.selected, partial(edits.toggle_subclass, name=name), f"Subclass {name}")

    def _edit(self, keys: Sequence[str], edit: Planner, text: str) -> None:
        """A recording without an attempt gets one, with no key frame until somebody marks it."""
        recordings = self._shell.document.project.recordings.by_id
        attempts = [
            self._store.by_id.get(key) or Attempt(key) for key in keys if key in self._store.by_id or key in recordings
        ]
        changes = [c if c.attempt.id in self._store.by_id else Change(None, c.after) for c in edit(attempts)]
        self._commit(changes, text)

    def _commit(self, changes: list[Change], text: str) -> None:
        if changes:
            if len(changes) > 1:
                text += f" ({len(changes):,} attempts)"
            self._list.keep(change.attempt.id for change in changes)
            edit_attempts(self._shell.editor, changes, text)
            if len(changes) > 1 or changes[0].after is None:
                self._shell.say(f"{text}. {self._shell.actions.key_text('undo')} undoes it.")

    def _set_key_frame(self) -> None:
        attempt, moment = self.current(), self._moment()
        if attempt and moment and not self._has_been_left():
            if not self._is_taken(moment, attempt):
                self._commit(edits.set_key_frame(attempt, moment), "Key frame")
        else:
            self._add_attempt()

    def _add_attempt(self) -> None:
        moment = self._moment()
        if moment and not self._is_taken(moment, None):
            attempt = edits.new_attempt(moment, self.current())
            self._commit([Change(None, attempt)], "New attempt")
            self._list.reveal([attempt.id])

    def _is_taken(self, moment: Moment, by_other_than: Attempt | None) -> bool:
        others = (attempt for attempt in self._list.attempts_of(moment.recording) if attempt != by_other_than)
        if taken := any(attempt.key_frame == moment.frame for attempt in others):
            self._shell.say(f"Frame {moment.frame} is already an attempt's key frame.")
        return taken

    def _confirm(self) -> None:
        attempts = self.selected()
        if len(attempts) == 1 and awaits_outcome(self._project, attempts[0], self._list.prediction(attempts[0])):
            key_of = self._shell.actions.key_text
            self._shell.say(
                f"The verdict is unsure. Press {key_of('catch')} or {key_of('drop')}, or {key_of('next')} to skip it."
            )
            return
        changes = [Change(a, accepted(self._project, a, self._list.prediction(a))) for a in attempts]
        changes = [change for change in changes if change.before != change.after]
        if changes and self._is_off_screen():
            self._say_it_is_off_screen()
            return
        self._commit(changes, "Accept the suggestion")
        if key := self._list.next_unlabelled():
            self._list.rows.choose(key)
        elif not self._list.rows.move_by(1):
            self._shell.say("That was the last, and no other attempt in the list is unlabelled.")
