"""The Replay workspace wires the possession list, the stage and the side panels together."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from app.actions import Handlers
from app.dialogs.files import file_to_save
from app.operations.export_options import ExportOptions
from app.operations.possessions import edit_match, edit_rules
from app.replay.corrections import Corrections
from app.replay.dialogs import ask_directions, ask_rules
from app.replay.insights import Insights
from app.replay.possession_list import PossessionList
from app.replay.rendering import export_frame
from app.replay.stage import Stage
from app.workspace import Shell, Workspace
from pipeline.importing.match_arrival import on_copies
from pipeline.soccer.graph import load_kernel
from pipeline.soccer.match import Match
from pipeline.soccer.networks import write_graphml
from pipeline.soccer.passage import Passage
from pipeline.store.runs import Prediction
from pipeline.texts import counted
from widgets.empty_view import EmptyView
from widgets.parts import button, column, holder, next_tab, splitter


class ReplayWorkspace(Workspace):
    """Replay plays a match one possession at a time."""

    _kernel_loaded = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._matches = self.project.matches
        self.list, self.stage = PossessionList(self.document), Stage(shell)
        self.corrections = Corrections(shell, lambda: self.stage.period_frame)
        self.tabs = QTabWidget()
        rhythms = column(self.stage.rhythm_span, self.stage.rhythms, grow=self.stage.rhythms, margin=4)
        self.tabs.addTab(holder(rhythms), "Rhythms")
        self._correct_tab = self.tabs.addTab(holder(column(self.corrections, margin=4)), "Correct")
        self.insights = Insights(shell, self.stage)
        self._model_tab = self.tabs.addTab(self.insights, "Model")
        self._to_explain: Prediction | None = None
        tabs = holder(column(self.tabs, margin=6), "card")
        side = splitter("replay-side", {self.stage.video: 180, tabs: 490}, grow=tabs, vertical=True)
        self._content = splitter("replay", {self.list: 250, self.stage: 720, side: 300}, grow=self.stage)
        advice = (
            "Drop the files of one match here: a tracking table, DVideo or a provider's own. The format is recognised."
        )
        choose = button("Import a match…", shell.actions["import_match"].trigger, "soccer-field", "primary")
        download = button("Get open matches…", shell.actions["open_matches"].trigger, "download-outline")
        self.addWidget(EmptyView("soccer-field", "No matches yet", advice, choose, download))
        self.addWidget(self._content)
        self.list.rows.chosen.connect(self._show_selection)
        self.stage.playhead.finished.connect(self._play_on)
        self.document.matches_changed.connect(self._reload)
        self.document.runs_changed.connect(self._reload)
        self._ready = False
        self._kernel_loaded.connect(self._become_ready)
        self.stage.status.setText("Preparing pass graphs. This takes some seconds the first time.")
        threading.Thread(target=self._load_kernel, name="kernel", daemon=True).start()
        self._reload()

    def _load_kernel(self) -> None:
        load_kernel()
        with suppress(RuntimeError):  # the project was closed meanwhile
            self._kernel_loaded.emit()

    def _become_ready(self) -> None:
        self._ready = True
        self.stage.status.setText("")
        self._show_selection()
        if self._to_explain:
            self.explain(self._to_explain)
        self.handlers_changed.emit()

    def handlers(self) -> Handlers:
        if self.currentWidget() is not self._content or not self._ready:
            return {}
        return {
            **self.stage.handlers(),
            **self.corrections.handlers(),
            **self.insights.handlers(),
            "explain": lambda: self.explain(None),
            "previous": lambda: self.list.rows.move_by(-1),
            "next": lambda: self.list.rows.move_by(1),
            "play_through": self._play_through,
            "search": self.list.search.setFocus,
            "tags": self._type_tags,
            "next_tab": lambda: next_tab(self.tabs),
            "match_quality": self._show_quality,
            "possession_rules": self._ask_rules,
            "match_video": lambda: self.stage.video.ask_file(self._match),
            "video_offsets": lambda: self.stage.video.ask_offsets(self._match),
            "export_frame": self._with_passage(self._export_frame),
            "export_replay": self._with_passage(self._export_replay),
            "export_passes": self._with_passage(partial(self._export_network, whole_match=False)),
            "export_match_passes": self._with_passage(partial(self._export_network, whole_match=True)),
        }

    def _with_passage(self, handler: Callable[[Passage], None]) -> Callable[[], None]:
        return lambda: (
            handler(self.stage.passage) if self.stage.passage else self.shell.say("Choose a possession first.")
        )

    @property
    def _match(self) -> Match:
        current = self.list.current
        return self._matches.by_id[current.span.match if current else self.list.match.currentData()]

    def home(self) -> QWidget:
        return self.list.rows

    def hideEvent(self, _: QHideEvent) -> None:
        self.stage.playhead.pause()

    def shut_down(self) -> None:
        self._kernel_loaded.disconnect()
        self.corrections.flush()
        self.stage.playhead.pause()
        self.stage.video.player.shut_down()

    def _reload(self) -> None:
        if self._matches.by_id and self.currentWidget() is not self._content:
            self.setCurrentWidget(self._content)
            self.take_keyboard()
            self.handlers_changed.emit()
        self.list.reload()

    def _show_selection(self) -> None:
        if not self._ready:
            return
        self.corrections.flush()
        self.stage.show_possession(self.list.current, self.list.rules)
        self.corrections.show_possession(current := self.list.current)
        self.insights.show_possession(current, self.list.prediction(current) if current else None)

    def explain(self, opened: Prediction | None) -> None:
        """Explain the prediction that is shown, unless given one that was opened in Review."""
        self.tabs.setCurrentIndex(self._model_tab)
        self._to_explain = opened
        if self._ready:
            self.insights.explain(opened)

    def _type_tags(self) -> None:
        self.tabs.setCurrentIndex(self._correct_tab)
        self.corrections.tags.setFocus()

    def _play_through(self) -> None:
        if self.shell.actions["play_through"].isChecked():
            self.stage.playhead.play()

    def _play_on(self) -> None:
        """Play the next possession, but not while a tag or note is typed, since its rest would go to that one."""
        goes_on = self.shell.actions["play_through"].isChecked() and not self.corrections.is_typing
        if goes_on and self.list.rows.move_by(1):
            self.stage.playhead.play()

    def _show_quality(self) -> None:
        match = self._match
        copies = on_copies(self.project, self._matches.overlaps(match.id))
        if changed := ask_directions(self, match, self._matches.file(match.id).facts, copies):
            edit_match(self.shell.editor, changed, "Correct the direction")

    def _ask_rules(self) -> None:
        if rules := ask_rules(self, self._matches.rules):
            edit_rules(self.shell.editor, rules)

    def _export_frame(self, passage: Passage) -> None:
        self.stage.playhead.pause()
        if path := file_to_save(self, "Export frame", "replay.png", "PNG (*.png)"):
            export_frame(path, passage, self.stage.pitch.look, self.stage.playhead.time_s)
            self.shell.say(f"The frame is written to {path}")

    def _export_replay(self, passage: Passage) -> None:
        look = replace(self.stage.pitch.look, network=None, influence=None)
        self.shell.export("replay", ExportOptions(possession=passage.possession.id, look=look))

    def _export_network(self, _: Passage, whole_match: bool) -> None:
        self.stage.playhead.pause()  # or the list could play on to another possession behind the dialog
        if path := file_to_save(self, "Export the pass network", "passes.graphml", "GraphML (*.graphml)"):
            write_graphml(path, network := self.stage.network(whole_match))
            self.shell.say(f"{counted(round(network.size('passes')), 'pass')} written to {path}")
