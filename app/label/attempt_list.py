"""The list of attempts, with its search, filters and progress."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLineEdit

from app.document import Document
from pipeline.catch.attempts import Attempt, Change, Outcome
from pipeline.catch.suggesting import predicted_outcome
from pipeline.store.runs import Basis, Prediction, Sport
from widgets.parts import button, column, combo, label, no_mnemonic, progress_bar, row, tool_button
from widgets.playhead import clock_text
from widgets.row_list import RowList, RowText
from widgets.theme import Tone

LOOKS: dict[Outcome | None, tuple[str, Tone]] = {
    Outcome.CATCH: ("check-circle", "positive"),
    Outcome.DROP: ("close-circle", "negative"),
    Outcome.BAD_THROW: ("cancel", "warning"),
    Outcome.UNCLEAR: ("help-circle", "warning"),
    None: ("circle-outline", "muted"),
}
"""Icon and tone. The shapes differ, so that nothing rests on colour."""
SUGGESTED: tuple[str, Tone] = ("auto-fix", "model")

_LEAST_SURE, _DISPUTED = "Least sure first", "Model disagrees"
_NUDGE = 3


def verdict(prediction: Prediction) -> str:
    """An unsure one gets no figure: past a threshold that balances the classes, it can be under 50 %."""
    outcome = predicted_outcome(prediction)
    return f"unsure: {outcome}?" if prediction.unsure else f"{outcome} {prediction.confidence:.0%}"


class AttemptList(QFrame):
    """A row's key is its attempt's id or, for a recording with no attempt yet, the recording's."""

    def __init__(self, document: Document, suggest: QAction) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setMinimumWidth(230)
        self._project = document.project
        self._attempts = self._project.attempts.by_id
        self._suggestions = self._project.suggestions
        self._ranks: dict[str, float] = {}
        self._run = self._project.runs.shown(Sport.CATCH)
        self._predictions = self._project.runs.predictions(self._run)
        self._of_recording: dict[str, list[str]] = defaultdict(list)
        for attempt in sorted(self._attempts.values(), key=self._suggestions.order):
            self._of_recording[attempt.recording].append(attempt.id)
        self._labelled = {attempt.id for attempt in self._attempts.values() if attempt.labelled}
        self._pinned: list[str] | None = None
        self._hidden: set[str] = set()
        self._filters: dict[str, Callable[[Attempt], bool]] = {
            "All": lambda _: True,
            "Not labelled": lambda a: not a.labelled,
            **{outcome.label: _has(outcome) for outcome in Outcome},
            "Flagged": lambda a: a.flagged,
            "No subclass": lambda a: not a.subclasses,
            "No athlete": lambda a: not a.athlete,
            _LEAST_SURE: lambda a: not a.labelled and self._suggestions.frame(a) is not None,
            _DISPUTED: self._is_disputed,
        }
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.setToolTip("File, day, athlete, subclass, location, background, note or author")
        self.search.textChanged.connect(self._refilter)
        self.filter = combo("Filter", {name: name for name in self._filters}, self._refilter)
        self.filter.setMinimumWidth(112)
        self._pin = button("", self.show_all, "close", "choice")
        self._pin.hide()
        self.rows = RowList("Attempts", self._describe, "Nothing matches. Clear the search or choose another filter.")
        self.progress_text, self._progress = label(role="muted"), progress_bar()
        top = row(self.search, self.filter, tool_button(suggest), grow=self.search, spacing=6)
        self.setLayout(column(top, self._pin, self.rows, self.progress_text, self._progress, grow=self.rows, margin=8))
        self._soon = QTimer(self, singleShot=True, interval=100)  # an import adds many recordings a second
        self._soon.timeout.connect(self._rebuild)
        document.attempts_changed.connect(self._follow)
        document.recordings_changed.connect(self._rebuild_soon)
        document.runs_changed.connect(self._load_predictions)
        document.suggestions_changed.connect(self._update_predictions)
        self._rebuild()

    def attempts_of(self, recording: str) -> list[Attempt]:
        return [self._attempts[id_] for id_ in self._of_recording.get(recording, ())]

    def recording_of(self, key: str) -> str:
        return self._attempts[key].recording if key in self._attempts else key

    def prediction(self, attempt: Attempt) -> Prediction | None:
        """It outlasts a small correction of the key frame, which the models tolerate."""
        prediction, frame = self._predictions.get(attempt.id), self._suggestions.frame(attempt)
        return prediction if prediction and frame is not None and abs(prediction.frame - frame) <= _NUDGE else None

    def next_unlabelled(self) -> str | None:
        """Onwards from the current row, then round from the top."""
        keys, at = self.rows.keys, self.rows.currentIndex().row()
        return next((key for key in keys[at + 1 :] + keys[: max(at, 0)] if key not in self._labelled), None)

    def reveal(self, keys: Sequence[str], title: str = "") -> None:
        """Go to the first, lifting any filter that hides it. With a title, list these alone."""
        if title:
            self._pinned = list(keys)
            self._pin.setText(no_mnemonic(title))
            self._pin.show()
            self._clear_filters()
        key = (self._of_recording.get(keys[0]) or keys)[0]
        if self.rows.row_of(key) is None:
            self.show_all()
        if self.rows.row_of(key) is not None:
            self.rows.choose(key)

    def show_all(self) -> None:
        self._pinned = None
        self._pin.hide()
        self._clear_filters()

    def _clear_filters(self) -> None:
        self.search.clear()
        self.filter.setCurrentIndex(0)
        self._refilter()

    def _is_disputed(self, attempt: Attempt) -> bool:
        prediction = self.prediction(attempt)
        return bool(
            prediction
            and prediction.basis is not Basis.TRAINING
            and attempt.outcome
            and attempt.outcome.counts
            and predicted_outcome(prediction) != attempt.outcome
        )

    def _refilter(self) -> None:
        """Only a new filter hides rows: one that vanished when labelled would take the next key with it."""
        words, name = self.search.text().casefold().split(), self.filter.currentData()
        self._hidden = set()
        if words or name != "All":
            wanted, blank = self._filters[name], Attempt("")
            for recording in self._project.recordings.by_id.values():
                about = f"{recording.name} {recording.session} {'simulated' * recording.simulated}"
                for key in self._of_recording.get(recording.id) or (recording.id,):
                    a = self._attempts.get(key, blank)
                    parts = about, a.athlete, a.location, a.background, a.note, a.author, *a.subclasses
                    text = " ".join(parts).casefold() if words else ""
                    if not (wanted(a) and all(word in text for word in words)):
                        self._hidden.add(key)
        sign = {_LEAST_SURE: 1, _DISPUTED: -1}.get(name)
        predictions = self._predictions.items() if sign else ()
        self._ranks = {key: (sign or 0) * prediction.confidence for key, prediction in predictions}
        self._rebuild()
        if sign and self.rows.keys:  # a queue is worked from its top
            self.rows.choose(self.rows.keys[0])

    def _follow(self, changes: Sequence[Change]) -> None:
        moved = defaultdict(list)
        for change in changes:
            if change.after and change.after.labelled:
                self._labelled.add(change.attempt.id)
            else:
                self._labelled.discard(change.attempt.id)
            if not (change.before and change.after and change.before.key_frame == change.after.key_frame):
                moved[change.attempt.recording].append(change.attempt.id)
        for recording, ids in moved.items():
            present = (self._attempts[id_] for id_ in {*self._of_recording[recording], *ids} if id_ in self._attempts)
            self._of_recording[recording] = [attempt.id for attempt in sorted(present, key=self._suggestions.order)]
        if moved:
            self._rebuild()
        else:
            self.rows.viewport().update()
            self._show_progress()

    def _rebuild_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _rebuild(self) -> None:
        of_recording = self._of_recording
        self._all = [key for id_ in self._project.recordings.by_id for key in of_recording.get(id_) or (id_,)]
        keys = self._all if self._pinned is None else [key for key in self._pinned if key in self._attempts]
        keys = sorted(keys, key=lambda key: self._ranks.get(key, 0)) if self._ranks else keys
        was, was_at = self.rows.current, self.rows.currentIndex().row()
        self.rows.set_keys([key for key in keys if key not in self._hidden] if self._hidden else keys)
        if self.rows.current is None and self.rows.keys:
            was_at = 0 if was in self._hidden else was_at
            self.rows.choose(self.rows.keys[min(max(was_at, 0), len(self.rows.keys) - 1)])
        elif self.rows.current != was:
            self.rows.chosen.emit()
        self._show_progress()

    def _show_progress(self) -> None:
        done, total = len(self._labelled), len(self._all)
        shown = f" · {len(self.rows.keys):,} shown" * (len(self.rows.keys) != total)
        self.progress_text.setText(f"{done:,} of {total:,} labelled{shown}")
        self._progress.setValue(1000 * done // max(total, 1))

    def _load_predictions(self) -> None:
        self._run = self._project.runs.shown(Sport.CATCH)
        self._predictions = self._project.runs.predictions(self._run)
        self.rows.viewport().update()

    def _update_predictions(self, ids: list[str]) -> None:
        if self._run != self._project.runs.shown(Sport.CATCH):
            self._load_predictions()
        self._predictions |= self._project.runs.predictions(self._run, ids)
        self.rows.viewport().update()

    def _describe(self, key: str) -> RowText:
        attempt = self._attempts.get(key)
        recording = self._project.recordings.by_id[self.recording_of(key)]
        about = "Simulated · " * (recording.simulated and not recording.name.startswith("simulated")) + recording.name
        if attempt is None:
            return RowText("No attempt marked yet", about, "movie-outline")
        when = "No key frame" if attempt.key_time_s is None else clock_text(attempt.key_time_s, 2)
        if suggestion := self._suggestions.pending(attempt):
            when = f"Suggested {clock_text(suggestion.time_s, 2)}"
        labels = [when, attempt.outcome.label if attempt.outcome else "", attempt.athlete, *attempt.subclasses]
        prediction = self.prediction(attempt)
        return RowText(
            " · ".join(filter(None, labels)),
            about,
            *(SUGGESTED if suggestion and not attempt.outcome else LOOKS[attempt.outcome]),
            aside=verdict(prediction) if prediction else "",
            aside_tone="model",
            flagged=attempt.flagged,
        )


def _has(outcome: Outcome) -> Callable[[Attempt], bool]:
    return lambda attempt: attempt.outcome is outcome
