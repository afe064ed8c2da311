"""Each of this session's throws gets an instant replay, the model's verdict, and a label by one key."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.actions import Handlers
from app.label.attempt_list import LOOKS
from app.operations.recording import label_throw
from app.record.live_verdicts import LiveVerdicts
from app.throw_view import SWITCH_HANDLERS, ThrowView
from app.workspace import Shell
from pipeline.catch.attempts import Outcome
from pipeline.errors import SidelineError
from pipeline.media.overlays import Badge, marking
from pipeline.rig.early_labels import EarlyLabel
from pipeline.rig.takes import PendingTake
from pipeline.rig.throw_log import Throw, ThrowEdit, ThrowLog
from pipeline.tasks import CATCHES
from pipeline.texts import counted
from widgets.parts import button, card, column, label, row
from widgets.playhead import Playhead
from widgets.row_list import RowList, RowText
from widgets.video_player import VideoPlayer

_REPLAY_LEAD_S = 0.7  # before the ball should arrive


class LastThrows(QWidget):
    """The panel shows a `ThrowLog`. Its chosen row, headline, replay and keys all follow the watched throw."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._document, self._project = shell, shell.document, shell.document.project
        self.log = ThrowLog(self._project)
        self._verdicts = LiveVerdicts(shell, self.log, self)
        self._has_model = False
        self.verdict = label(role="verdict", wrap=True)
        self.playhead = Playhead(self)
        self.player = VideoPlayer(self.playhead)
        self.player.set_muted(True)  # the microphone would record it
        self._throw_view = ThrowView(shell, self.player)
        self.rows = RowList("Last throws", self._describe, "No throws yet.")
        self.rows.setSelectionMode(RowList.SelectionMode.SingleSelection)
        self.tally = label(role="muted", wrap=True)
        outcomes = (
            button(f"{name.capitalize()}  {shell.actions.key_text(name)}", shell.actions[name].trigger)
            for name in ("catch", "drop")
        )
        self.setLayout(column(card("Last throws", self.verdict, self.rows, self.tally, row(*outcomes), grow=self.rows)))
        self.rows.chosen.connect(self._row_chosen)
        self._verdicts.heard.connect(self._refresh)
        self._document.attempts_changed.connect(self._refresh)
        self._document.attempt_revisited.connect(self.watch)
        self._show_watched()

    def handlers(self) -> Handlers:
        return {
            **{outcome.value: partial(self._set_outcome, outcome) for outcome in Outcome},
            **SWITCH_HANDLERS,
            "flag": self._toggle_flag,
            "play": self.playhead.toggle,
            "previous": lambda: self.rows.move_by(-1),
            "next": lambda: self.rows.move_by(1),
        }

    def showEvent(self, _: QShowEvent) -> None:
        self._verdicts.warm_up()

    def use_rig(self, simulated: bool) -> None:
        self.log.simulated = simulated
        self._show_watched()

    def begin(self, pending: PendingTake) -> None:
        run = self._verdicts.run_in_use()
        self._has_model = run is not None
        throw = self.log.begin(pending, judging=self._has_model)
        self._verdicts.ask_early(throw, run)
        self._show_watched()

    def file(self, attempt_id: str) -> None:
        throw = self.log.file(attempt_id)
        self._verdicts.ask_final(throw)
        self._show_change(throw)

    def lose(self, attempt_id: str, cause: str) -> None:
        self.log.lose(attempt_id, cause)
        self._show_change(self.log.get(attempt_id))

    def withdraw(self, attempt_id: str) -> None:
        self.log.withdraw(attempt_id)
        self._show_watched()

    def give_up_unfiled(self) -> None:
        """The rig is gone, so a take that has not come by now never will."""
        for throw in self.log.listed:
            if throw.recording:
                self.lose(throw.id, "The rig was disconnected before anything was recorded")

    def watch(self, attempt_id: str) -> None:
        """Go to that throw, if it is in the list."""
        before = self.log.watched
        self.log.watch(attempt_id)
        if self.log.watched is not before:
            self._show_watched()

    def _row_chosen(self) -> None:
        if self.rows.current:
            self.watch(self.rows.current)

    def _show_change(self, throw: Throw | None) -> None:
        if throw is self.log.watched:
            self._show_watched()
        else:
            self._refresh()

    def _show_watched(self) -> None:
        self._refresh()
        self._replay(self.log.watched)

    def _refresh(self) -> None:
        self.rows.set_keys([throw.id for throw in self.log.listed])
        if (watched := self.log.watched) and self.rows.current != watched.id:
            self.rows.choose(watched.id)
        self.verdict.setText(self._headline(watched) if watched else "")
        verdict = self.log.verdict(watched) if watched else None
        self.verdict.setToolTip(CATCHES.chance_text(verdict) if verdict else "")
        self.tally.setText(self._tally_text())
        attempt = self._project.attempts.by_id.get(watched.id) if watched else None
        self._throw_view.show(attempt, [Badge("Replay"), *marking(self.log.simulated)])

    def _verdict_text(self, throw: Throw) -> str:
        verdict = self.log.verdict(throw)
        return CATCHES.verdict(verdict) if verdict else str(self.log.untrained_verdict(throw) or "")

    def _headline(self, throw: Throw) -> str:
        waiting = "judging…" if throw.judging else "recording…" if throw.recording else ""
        text = self._verdict_text(throw) or waiting
        return f"Throw {throw.number} · {text}" if text else ""

    def _tally_text(self) -> str:
        tally, lines = self.log.tally(), []
        if tally.model_caught or tally.model_dropped or tally.model_unsure:
            lines.append(
                f"Model: {tally.model_caught} caught, {tally.model_dropped} dropped, {tally.model_unsure} unsure"
            )
        elif self.rows.keys and not self._has_model:
            lines.append("These verdicts are untrained: see Train.")
        kind = " (simulated)" if self.log.simulated else ""
        lines.append(f"Labelled: {tally.caught} caught, {tally.dropped} dropped{kind}")
        return "\n".join(lines)

    def _describe(self, key: str) -> RowText:
        if (throw := self.log.get(key)) is None:
            return RowText("", "", *LOOKS[None])
        attempt, throw_label = self._project.attempts.by_id.get(key), self.log.label(throw)
        title = f"{throw.number}  {attempt.athlete if attempt else throw.pending.athlete}"
        if throw.lost_because:
            return RowText(title, f"No take. {throw.lost_because}", "video-off-outline", "negative")
        if attempt is None:
            details = ["Still recording"]
        else:
            dropped = self._project.recordings.by_id[attempt.recording].dropped_frames
            details = [f"{counted(dropped, 'frame')} lost" if dropped else "", str(attempt.thrown or "")]
        icon, tone = LOOKS[throw_label.outcome]
        detail = " · ".join(filter(None, details))
        return RowText(title, detail, icon, tone, self._verdict_text(throw), "model", flagged=throw_label.flagged)

    def _replay(self, throw: Throw | None) -> None:
        if throw is None:
            self.player.unload("The last throw is replayed here.")
        elif throw.lost_because:
            self.player.unload(f"Throw {throw.number} has no take. {throw.lost_because}.")
        elif throw.recording:
            self.player.unload(f"Throw {throw.number} is replayed as soon as its take ends.")
        else:
            self._play(throw)

    def _play(self, throw: Throw) -> None:
        attempt = self._project.attempts.by_id[throw.id]
        try:
            self.player.load(self._project.recordings.source(attempt.recording), 0)
        except SidelineError as error:
            self.player.unload(str(error))
            return
        thrown = attempt.thrown
        self.playhead.seek_time((thrown.release_s or 0) + thrown.flight_s - _REPLAY_LEAD_S if thrown else 0)
        self.playhead.play()

    def _set_outcome(self, outcome: Outcome) -> None:
        if throw := self.log.watched:
            self._edit(throw, replace(self.log.label(throw), outcome=outcome), outcome.label)

    def _toggle_flag(self) -> None:
        if throw := self.log.watched:
            before = self.log.label(throw)
            self._edit(throw, replace(before, flagged=not before.flagged), "Flag")

    def _edit(self, throw: Throw, throw_label: EarlyLabel, action: str) -> None:
        if throw.lost_because:
            self._shell.say(f"Throw {throw.number} has no take to label.")
            return
        edit = ThrowEdit(self._project, throw, replace(throw_label, author=self._document.preferences.author), action)
        label_throw(self._shell.editor, edit)
