"""This session's throws: instant replay, the model's verdict, and a label by one key."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.actions import Handlers
from app.label.attempt_list import LOOKS, verdict
from app.workspace import Shell
from pipeline.catch.attempts import Attempt, Change, Outcome
from pipeline.catch.edits import set_seen_outcome, toggle_flag
from pipeline.catch.suggesting import Verdict, with_key_frame
from pipeline.errors import SidelineError
from pipeline.rig.takes import PendingTake
from pipeline.store.runs import Prediction, Sport
from widgets.parts import button, card, column, label, row
from widgets.playhead import Playhead
from widgets.row_list import RowList, RowText
from widgets.video_player import VideoPlayer


class LastThrows(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._document, self._project = shell, shell.document, shell.document.project
        self._ids: list[str] = []
        self.verdicts: dict[str, Prediction] = {}
        self._expected: str | None = None
        self._judging: set[str] = set()
        self._labelled_early: dict[str, Outcome] = {}
        self._labelled: set[str] = set()
        self.verdict = label(role="verdict")
        self.playhead = Playhead(self)
        self.player = VideoPlayer(self.playhead)
        self.player.set_muted(True)  # the microphone would record it
        self.player.unload("The last throw is replayed here.")
        self.rows = RowList("Last throws", self._describe, "No throws yet.")
        self.tally = label(role="muted", wrap=True)
        outcomes = (
            button(f"{name.capitalize()}  {shell.actions.key_text(name)}", shell.actions[name].trigger)
            for name in ("catch", "drop")
        )
        self.setLayout(column(card("Last throws", self.verdict, self.rows, self.tally, row(*outcomes), grow=self.rows)))
        self.rows.chosen.connect(self._replay)
        self.rows.chosen.connect(self._refresh)
        self._document.attempts_changed.connect(self._refresh)
        self._refresh()

    def handlers(self) -> Handlers:
        return {
            **{outcome.value: partial(self._label, outcome) for outcome in Outcome},
            "flag": lambda: self._document.edit_attempts(toggle_flag(self._chosen), "Flag"),
            "play": self.playhead.toggle,
            "previous": lambda: self.rows.move_by(-1),
            "next": lambda: self.rows.move_by(1),
        }

    @property
    def _chosen(self) -> list[Attempt]:
        return [self._project.attempts.by_id[id_] for id_ in self.rows.selected if id_ in self._project.attempts.by_id]

    def showEvent(self, _: QShowEvent) -> None:
        task = "models.catch.verdicts:warm_up", self._project.root
        self._document.resident.ask("warm up", *task, on_answer=lambda _: None, on_error=self._shell.say)

    def expect(self, pending: PendingTake | None) -> None:
        """The take that is being recorded, if one is."""
        if (attempt_id := pending.attempt_id if pending else None) == self._expected:
            return
        self._expected = attempt_id
        if pending and (run := self._project.runs.fitting(Sport.CATCH, pending.simulated)):
            self._judging.add(pending.attempt_id)
            task = "models.catch.verdicts:judge_growing_take", self._project.root, run, attempt_id
            self._document.resident.ask(
                f"early {attempt_id}", *task, on_answer=self._show_early, on_error=self._shell.say
            )
        self._refresh()

    def _choose(self, attempt_id: str) -> None:
        if attempt_id not in self._ids:
            self._ids.append(attempt_id)
        self._refresh()
        self.rows.choose(attempt_id)

    def _show_early(self, prediction: Prediction | None) -> None:
        """Its row is chosen at once, so that the verdict, the replay and the keys are all about one throw."""
        self._show(prediction)
        if prediction and prediction.item == self._expected:
            self._choose(prediction.item)

    def add(self, attempt_id: str) -> None:
        was_chosen = self.rows.current == attempt_id
        self._choose(attempt_id)
        if was_chosen:
            self._replay()
        if outcome := self._labelled_early.pop(attempt_id, None):
            self._label(outcome)
        task = "models.catch.verdicts:judge_take", self._project.root, attempt_id
        judged, failed = partial(self._judged, attempt_id), partial(self._failed, attempt_id)
        self._document.resident.ask(attempt_id, *task, on_answer=judged, on_error=failed)

    def _judged(self, attempt_id: str, judged: Verdict) -> None:
        self._judging.discard(attempt_id)
        judged.store(self._project)
        attempt = self._project.attempts.by_id.get(attempt_id)
        if attempt and attempt.outcome and attempt_id in self._labelled:  # before it had a key frame to confirm
            self._document.edit_attempts([Change(attempt, with_key_frame(self._project, attempt))], "Key frame")
        self._show(judged.prediction)
        self._document.suggestions_changed.emit([attempt_id])

    def _failed(self, attempt_id: str, cause: str) -> None:
        self._judging.discard(attempt_id)
        self._shell.say(f"No verdict: {cause}")
        self._refresh()

    def _show(self, prediction: Prediction | None) -> None:
        if prediction:
            self.verdicts[prediction.item] = prediction
        self._refresh()

    def _refresh(self) -> None:
        attempts = [attempt for id_ in self._ids if (attempt := self._project.attempts.by_id.get(id_))]
        self.rows.set_keys(
            [id_ for id_ in self._ids[::-1] if id_ in self._project.attempts.by_id or id_ == self._expected]
        )
        outcomes = [attempt.outcome for attempt in attempts]
        judged = [each for id_, each in self.verdicts.items() if id_ in (self._expected, *self.rows.keys)]
        calls = [None if each.unsure else each.positive for each in judged]
        model = f"Model: {calls.count(True)} caught, {calls.count(False)} dropped, {calls.count(None)} unsure"
        if not calls:
            model = "" if self._judging or not attempts else "Verdicts need a model: see Train."
        labelled = f"Labelled: {outcomes.count(Outcome.CATCH)} caught, {outcomes.count(Outcome.DROP)} dropped"
        self.tally.setText(f"{model}\n{labelled}".strip())
        self.verdict.setText(self._headline())

    def _headline(self) -> str:
        """While a ball is in the air, the last one's verdict would be taken for its own."""
        id_ = self._expected if self._expected in self._judging else self.rows.current or ""
        if not (id_ in self.verdicts or id_ in self._judging):
            return ""
        return f"Throw {self._number(id_)} · {verdict(self.verdicts[id_]) if id_ in self.verdicts else 'judging…'}"

    def _number(self, attempt_id: str) -> int:
        return 1 + (self._ids.index(attempt_id) if attempt_id in self._ids else len(self._ids))

    def _describe(self, key: str) -> RowText:
        if (attempt := self._project.attempts.by_id.get(key)) is None:
            icon, tone = LOOKS[self._labelled_early.get(key)]
            return RowText(str(self._number(key)), "Still recording", icon, tone, verdict(self.verdicts[key]), "model")
        title = f"{self._number(key)}  {attempt.athlete}"
        dropped = self._project.recordings.by_id[attempt.recording].dropped_frames
        detail = " · ".join(filter(None, (f"{dropped} frames lost" * bool(dropped), str(attempt.thrown or ""))))
        return RowText(
            title,
            detail,
            *LOOKS[attempt.outcome],
            verdict(self.verdicts[key]) if key in self.verdicts else "",
            "model",
            flagged=attempt.flagged,
        )

    def _replay(self) -> None:
        if self.rows.current and not self._chosen:
            self.player.unload("It is replayed as soon as its take ends.")
        for attempt in self._chosen[:1]:
            recording = self._project.recordings.by_id[attempt.recording]
            try:
                self.player.load(self._project.recordings.source(recording.id), 0)
            except SidelineError as error:
                self.player.unload(str(error))
                return
            self.player.set_badges(["Replay"] + ["Simulated"] * recording.simulated)
            thrown = attempt.thrown
            self.playhead.seek_time((thrown.release_s or 0) + thrown.flight_s - 0.7 if thrown else 0)
            self.playhead.play()

    def _label(self, outcome: Outcome) -> None:
        """The chosen throw's, even if its take is still being recorded."""
        if (id_ := self.rows.current) and not self._chosen:
            self._labelled_early[id_] = outcome
            self.rows.viewport().update()
        self._labelled |= {attempt.id for attempt in self._chosen}
        self._document.edit_attempts(set_seen_outcome(self._project, self._chosen, outcome), outcome.label)
