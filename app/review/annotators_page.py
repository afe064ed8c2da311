"""The Annotators page shows how far annotators agree, and the queue of their conflicts."""

from dataclasses import replace

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget

from app.actions import Handlers
from app.operations.team import settle
from app.throw_view import ThrowView
from app.workspace import Shell
from pipeline.errors import SidelineError
from pipeline.media.overlays import marking
from pipeline.store.opinions import Opinion
from pipeline.team.agreement import HEADER, agreement_rows
from pipeline.team.conflicts import conflicts, describe
from pipeline.team.merging import differences
from widgets.empty_view import EmptyView
from widgets.key_button import KeyButton
from widgets.parts import ElidedLabel, button, card, column, holder, label, row
from widgets.playhead import Playhead
from widgets.row_list import RowList, RowText
from widgets.text_table import TextTable
from widgets.video_player import VideoPlayer

_SIDES = ("keep_ours", "take_theirs")


class AnnotatorsPage(QStackedWidget):
    """The page shows both sides of each conflict next to each other, so that a key can settle it."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._document, self._project = shell.document, shell.document.project
        self._open: dict[str, Opinion] = {}
        self.agreement = TextTable("Agreement", 5)
        self.rows, self._count = RowList("Conflicts", self._describe, "No conflict is open."), label(role="heading")
        self._players = [VideoPlayer(Playhead(self)) for _ in _SIDES]
        self._throw_views = {player: ThrowView(shell, player) for player in self._players}
        self._says = [ElidedLabel("title") for _ in _SIDES]
        self._choices = [KeyButton(shell.actions[name], shell.actions[name].text()) for name in _SIDES]
        sides = [
            card("", says, player, choice, grow=player)
            for says, player, choice in zip(self._says, self._players, self._choices, strict=True)
        ]
        queue = card("", self._count, self.rows, button("Play from the key frames", self._play, "play"), grow=self.rows)
        queue.setFixedWidth(290)
        lower = row(queue, *sides)
        self._content = holder(
            column(card("Agreement, before any conflict was settled", self.agreement), lower, grow=lower)
        )
        advice = "Hand out a bundle without its labels. When it is merged back, agreement and conflicts appear here."
        hand_out = button("Hand out a bundle…", shell.actions["export_bundle"].trigger, "package-up", "primary")
        merge = button("Merge a bundle…", shell.actions["merge_bundle"].trigger, "package-down")
        self.addWidget(EmptyView("account-multiple-check-outline", "No second opinions yet", advice, hand_out, merge))
        self.addWidget(self._content)
        self.rows.chosen.connect(self._show_conflict)
        self._document.attempts_changed.connect(self._reload)

    def handlers(self) -> Handlers:
        return {
            "keep_ours": lambda: self._settle(take_theirs=False),
            "take_theirs": lambda: self._settle(take_theirs=True),
            "play": self._play,
            "previous": lambda: self.rows.move_by(-1),
            "next": lambda: self.rows.move_by(1),
        }

    def shut_down(self) -> None:
        for player in self._players:
            player.shut_down()

    def showEvent(self, _: QShowEvent) -> None:
        self._reload()

    def hideEvent(self, _: QHideEvent) -> None:
        for player in self._players:
            player.playhead.pause()

    def _reload(self) -> None:
        if not self.isVisible():
            return
        self.agreement.show_rows(HEADER, agreement_rows(self._project))
        at = max(self.rows.currentIndex().row(), 0)
        self._open = {each.id: each for each in conflicts(self._project)}
        self.setCurrentIndex(1 if self.agreement.rowCount() or self._open else 0)
        self._count.setText(f"Conflicts to settle: {len(self._open):,}")
        self.rows.set_keys(list(self._open))
        if self._open and self.rows.current is None:
            self.rows.choose(self.rows.keys[min(at, len(self._open) - 1)])
        self._show_conflict()

    def _describe(self, key: str) -> RowText:
        ours = self._project.attempts.by_id[self._open[key].attempt]
        fields = ", ".join(differences(ours, self._open[key].theirs)).replace("_", " ")
        return RowText(self._project.recordings.by_id[ours.recording].name, fields, "source-merge", "warning")

    def _show_conflict(self) -> None:
        opinion = self._open.get(self.rows.current or "")
        ours, theirs = (self._project.attempts.by_id[opinion.attempt], opinion.theirs) if opinion else (None, None)
        for attempt, says, player, choice, name in zip(
            (ours, theirs), self._says, self._players, self._choices, _SIDES, strict=True
        ):
            choice.setEnabled(attempt is not None)
            player.unload("")
            says.setText("")
            if attempt and ours and theirs:
                says.setText(f"{attempt.author or 'Unnamed'}: {describe(attempt, differences(ours, theirs))}")
                player.set_muted(name != _SIDES[0])
                # Only our attempt has tracks. They are drawn on both sides, each with its own key frame.
                is_simulated = self._project.recordings.by_id[attempt.recording].simulated
                self._throw_views[player].show(replace(attempt, id=ours.id), marking(is_simulated))
                try:
                    player.load(self._project.recordings.source(attempt.recording), attempt.key_frame or 0)
                except SidelineError as error:
                    player.unload(str(error))

    def _play(self) -> None:
        if any(player.playhead.playing for player in self._players):
            self._show_conflict()
            return
        if (opinion := self._open.get(self.rows.current or "")) is None:
            return
        recording = self._project.recordings.by_id[opinion.theirs.recording]
        for player in self._players:
            player.playhead.loop_s = recording.window_s(player.playhead.time_s)
            player.playhead.play()

    def _settle(self, take_theirs: bool) -> None:
        if opinion := self._open.get(self.rows.current or ""):
            settle(self._document.editor, opinion.id, take_theirs)
