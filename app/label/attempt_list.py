"""Label lists attempts here, with a search, filters and the progress so far."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QLineEdit

from app.document import Document
from app.label.filters import EVERYTHING, FILTERS, Candidate, has_words
from pipeline.catch.attempts import TEXT_FIELDS, Attempt, Change, Outcome
from pipeline.labelling.accepting import untrained_verdict
from pipeline.store.runs import Prediction
from pipeline.tasks import CATCHES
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
"""Each outcome has an icon and a tone. The shapes differ, so that nothing rests on colour."""
SUGGESTED: tuple[str, Tone] = ("auto-fix", "model")
_REBUILD_AFTER_MS = 100  # an import adds many recordings a second


class AttemptList(QFrame):
    """The attempt list holds the rows that Label works through.

    A row's key is its attempt's id or, for a recording with no attempt yet, the recording's.
    """

    def __init__(self, document: Document, suggest: QAction) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setMinimumWidth(230)
        self._project = document.project
        self._attempts = self._project.attempts.by_id
        self._suggestions = self._project.suggestions
        self._ranks: dict[str, float] = {}
        """A row keeps the rank that it came with, so that a queue does not shuffle while it is worked through."""
        self._run = ""
        self._predictions: dict[str, Prediction] = {}
        self._of_recording: dict[str, list[str]] = defaultdict(list)
        for attempt in sorted(self._attempts.values(), key=self._suggestions.order):
            self._of_recording[attempt.recording].append(attempt.id)
        self._labelled = {attempt.id for attempt in self._attempts.values() if attempt.labelled}
        self._pinned: list[str] | None = None
        self._words: list[str] = []
        self._passes: dict[str, bool] = {}
        """It says whether each row gets through the search and the filter, as far as that has been worked out."""
        self._kept: set[str] = set()
        """The user has edited these rows. One that vanished when labelled would take the next key with it."""
        self._guest: str | None = None
        """The guest is the attempt on screen, which is listed for so long even if the filter hides it."""

        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.setToolTip(f"File, day, subclass, {', '.join(TEXT_FIELDS)} or author")
        self.search.textChanged.connect(self._refilter)
        self.filter = combo("Filter", {name: name for name in FILTERS}, self._refilter)
        self.filter.setMinimumWidth(112)
        self._pin = button("", self.show_all, "close", "choice")
        self._pin.hide()
        self.rows = RowList("Attempts", self._describe, "Nothing matches. Clear the search or choose another filter.")
        self.progress_text, self._progress = label(role="muted"), progress_bar()
        top = row(self.search, self.filter, tool_button(suggest), grow=self.search, spacing=6)
        self.setLayout(column(top, self._pin, self.rows, self.progress_text, self._progress, grow=self.rows, margin=8))
        self._soon = QTimer(self, singleShot=True, interval=_REBUILD_AFTER_MS)
        self._soon.timeout.connect(self._rebuild)
        self.rows.chosen.connect(self._see_guest_out, Qt.ConnectionType.QueuedConnection)
        document.attempts_changed.connect(self._follow)
        document.recordings_changed.connect(self._rebuild_soon)
        document.runs_changed.connect(self._load_predictions)
        document.suggestions_changed.connect(self._follow_suggestions)
        self._load_predictions()
        self._rebuild()

    def attempts_of(self, recording: str) -> list[Attempt]:
        return [self._attempts[id_] for id_ in self._of_recording.get(recording, ())]

    def recording_of(self, key: str) -> str:
        return self._attempts[key].recording if key in self._attempts else key

    def prediction(self, attempt: Attempt) -> Prediction | None:
        return CATCHES.standing(self._project, attempt, self._predictions.get(attempt.id))

    def keep(self, keys: Iterable[str]) -> None:
        """Hold these rows in the list until the search or the filter changes."""
        self._kept.update(key for key in keys if key != self._guest)

    def go_to_watched(self, key: str) -> None:
        """Make it the current row, and leave the search and the filter as they are."""
        if self.rows.row_of(key) is None:
            self._guest = key
            self._rebuild(choosing=key)
        else:
            self.rows.choose(key)

    def select_all(self) -> None:
        """Select all rows that match, which a guest does not."""
        if self._guest:
            self._guest = None
            self._rebuild()
        self.rows.selectAll()

    def _see_guest_out(self) -> None:
        if self._guest not in (None, self.rows.current):
            self._guest = None
            self._rebuild()

    def next_unlabelled(self) -> str | None:
        """Search onwards from the current row, and then round from the top."""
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

    @property
    def _is_filtered(self) -> bool:
        return bool(self._words) or self.filter.currentData() != EVERYTHING

    def _refilter(self) -> None:
        self._words = self.search.text().casefold().split()
        self._passes, self._ranks, self._kept, self._guest = {}, {}, set(), None
        self._rebuild()
        if FILTERS[self.filter.currentData()].rank and self.rows.keys:  # a queue is worked from its top
            self.rows.choose(self.rows.keys[0])

    def _matching(self, keys: list[str]) -> list[str]:
        """A row that is new or has changed is judged now, so nothing that arrives during a search gets past it."""
        keeps, recordings = FILTERS[self.filter.currentData()].keeps, self._project.recordings.by_id
        for key in (key for key in keys if key not in self._passes):
            attempt = self._attempt_of(key)
            has_them = has_words(self._words, recordings[attempt.recording], attempt)
            self._passes[key] = has_them and keeps(self._candidate(attempt))
        return [key for key in keys if self._passes[key] or key in self._kept or key == self._guest]

    def _ranked(self, keys: list[str]) -> list[str]:
        if (rank := FILTERS[self.filter.currentData()].rank) is None:
            return keys
        self._ranks |= {key: rank(self._candidate(self._attempt_of(key))) for key in keys if key not in self._ranks}
        return sorted(keys, key=self._ranks.__getitem__)

    def _attempt_of(self, key: str) -> Attempt:
        return self._attempts.get(key) or Attempt(recording=key, id=key)

    def _candidate(self, attempt: Attempt) -> Candidate:
        suggestion = self._suggestions.by_attempt.get(attempt.id)
        has_key_frame = self._suggestions.frame(attempt) is not None
        return Candidate(attempt, has_key_frame, self.prediction(attempt), suggestion.strength if suggestion else None)

    def _follow(self, changes: Sequence[Change]) -> None:
        moved = defaultdict(list)
        for change in changes:
            self._passes.pop(change.attempt.id, None)
            if change.after and change.after.labelled:
                self._labelled.add(change.attempt.id)
            else:
                self._labelled.discard(change.attempt.id)
            stays = change.before and change.after and change.before.key_frame == change.after.key_frame
            # A redo can bring back a suggestion that a search has withdrawn meanwhile.
            if not (stays and change.attempt.id in self._of_recording[change.attempt.recording]):
                moved[change.attempt.recording].append(change.attempt.id)
        for recording, ids in moved.items():
            present = (self._attempts[id_] for id_ in {*self._of_recording[recording], *ids} if id_ in self._attempts)
            self._of_recording[recording] = [attempt.id for attempt in sorted(present, key=self._suggestions.order)]
        if moved or self._is_filtered:
            self._rebuild()
        else:
            self.rows.viewport().update()
            self._show_progress()

    def _rebuild_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _rebuild(self, choosing: str | None = None) -> None:
        of_recording = self._of_recording
        self._all = [key for id_ in self._project.recordings.by_id for key in of_recording.get(id_) or (id_,)]
        keys = self._all
        if self._pinned is not None:
            keys = [key for key in dict.fromkeys([*self._pinned, self._guest]) if key in self._attempts]
        keys = self._ranked(self._matching(keys)) if self._is_filtered else keys
        was, was_at = self.rows.current, self.rows.currentIndex().row()
        self.rows.set_keys(keys)
        if choosing:
            self.rows.choose(choosing)
        elif self.rows.current is None and keys:
            is_filtered_out = was in self._attempts and not self._passes.get(was, True)
            self.rows.choose(keys[0 if is_filtered_out else min(max(was_at, 0), len(keys) - 1)])
        elif self.rows.current != was:
            self.rows.chosen.emit()
        self._show_progress()

    def _show_progress(self) -> None:
        done, total = len(self._labelled), len(self._all)
        shown = f" · {len(self.rows.keys):,} shown" if len(self.rows.keys) != total else ""
        self.progress_text.setText(f"{done:,} of {total:,} labelled{shown}")
        self._progress.setValue(self._progress.maximum() * done // max(total, 1))

    def _load_predictions(self) -> None:
        self._run = self._project.runs.shown(CATCHES.sport)
        self._predictions = self._project.runs.predictions(self._run)
        self.rows.viewport().update()

    def _follow_suggestions(self, ids: list[str]) -> None:
        if self._run != self._project.runs.shown(CATCHES.sport):
            self._load_predictions()
        self._predictions |= self._project.runs.predictions(self._run, ids)
        if self._is_filtered:
            for id_ in ids:
                self._passes.pop(id_, None)
            self._rebuild_soon()
        self.rows.viewport().update()

    def _describe(self, key: str) -> RowText:
        attempt = self._attempts.get(key)
        recording = self._project.recordings.by_id[self.recording_of(key)]
        needs_marking = recording.simulated and not recording.name.startswith("simulated")
        about = f"Simulated · {recording.name}" if needs_marking else recording.name
        if attempt is None:
            searched = self._project.searches.by_recording.get(key)
            return RowText(
                f"No {searched.sought} found" if searched else "No attempt marked yet", about, "movie-outline"
            )
        when = "No key frame" if attempt.key_time_s is None else clock_text(attempt.key_time_s, 2)
        if suggestion := self._suggestions.pending(attempt):
            when = f"Suggested {clock_text(suggestion.time_s, 2)}"
            when += "" if suggestion.strength is None else f" · {suggestion.strength:.0%}"
        labels = [when, attempt.outcome.label if attempt.outcome else "", attempt.athlete, *attempt.subclasses]
        prediction = self.prediction(attempt)
        untrained = None if attempt.outcome else untrained_verdict(self._project, attempt, prediction)
        return RowText(
            " · ".join(filter(None, labels)),
            about,
            *(SUGGESTED if suggestion and not attempt.outcome else LOOKS[attempt.outcome]),
            aside=CATCHES.verdict(prediction) if prediction else str(untrained or ""),
            aside_tone="model",
            flagged=attempt.flagged,
        )
