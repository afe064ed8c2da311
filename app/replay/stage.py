"""The stage keeps the pitch, timeline and rhythms of one possession on one playhead."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QToolButton, QWidget

from app.actions import Handlers
from app.replay.match_video import MatchVideoView
from app.transport import Transport
from app.workspace import Shell
from models.zone.explanation import ZoneExplanation
from pipeline.soccer.match import NOBODY
from pipeline.soccer.metrics import METRICS, metric_label
from pipeline.soccer.networks import pass_network
from pipeline.soccer.passage import Passage, read_passage
from pipeline.soccer.passes import passes_of
from pipeline.soccer.possessions import Possession, Rules
from pipeline.soccer.rhythm import visual_rhythm
from widgets.lanes import CurveLane, PartsLane, Stretch
from widgets.parts import ElidedLabel, column, combo, holder, label, refill, row, tool_button
from widgets.pitch_scene import Look
from widgets.pitch_view import PitchView
from widgets.playhead import Playhead
from widgets.rhythm_grid import RhythmGrid
from widgets.theme import Tone
from widgets.timeline import Timeline

if TYPE_CHECKING:  # slow to load, and seldom needed
    import networkx as nx

    from models.zone.insight import ProbabilityCurve

CONTEXT_S = 3.0
"""So much is shown on either side, so that an end can be moved outwards."""
_SWITCHES = ("attack_graph", "defence_graph", "trails", "route")
_SPANS: dict[str, object] = {"Feature window": False, "Whole possession": True}
_PARTS: dict[str, tuple[str, Tone]] = {
    "window": ("Feature window", "accent"),
    "lag": ("Lag", "muted"),
    "target": ("Target", "warning"),
}
_ZOOM_STEP = 1.5
_TIMELINE_HEIGHT, _HEIGHT_WITH_PROBABILITY = 120, 190


def _goes_on(shown: Possession, possession: Possession) -> bool:
    """Say whether it is what an edit made of the one that was shown, so that the playhead should stay."""
    return shown.id == possession.id or shown.span.overlaps(possession.span)


def _stretches(possession: Possession, rules: Rules) -> list[Stretch]:
    stretches = []
    for part, (start_s, end_s) in possession.parts_s(rules).items():
        name, tone = _PARTS[part]
        stretches.append(Stretch(name, start_s, end_s, tone))
    return stretches


class Stage(QWidget):
    """The stage shows one possession, with a few seconds on either side."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._actions, self._matches = shell.actions, shell.document.project.matches
        self.passage: Passage | None = None
        self._rules = self._matches.rules
        self.selected = NOBODY
        self.playhead = Playhead(self)
        self.pitch, self.video = PitchView(self.playhead), MatchVideoView(shell, self.playhead)
        self.rhythms = RhythmGrid(self.playhead)
        self.rhythm_span = combo("Rhythms cover", _SPANS, self.redraw)
        sizes: dict[str, object] = {"Equal sizes": None, **{metric_label(name): name for name in METRICS}}
        self.size_by = combo("Size players by", sizes, self.redraw)
        views: dict[str, object] = {"Replay": "", "Passes played": "possession", "Passes in the match": "match"}
        self.view = combo("View", views, self.redraw)
        for choice in (self.size_by, self.view):
            choice.setMinimumWidth(175)
        self.status = ElidedLabel("warning")
        self._parts, self.curve = PartsLane("Parts", 0.5), CurveLane("Player")
        self.probability = CurveLane("Model", 1.4, tone="model", limits=(0, 1))
        self.explanation: ZoneExplanation | None = None
        self._passes = PartsLane("Passes", 0.35)
        self.timeline = Timeline(self.playhead, [self._parts, self._passes, self.curve], gutter=48)
        self.timeline.setMinimumHeight(_TIMELINE_HEIGHT)
        self._transport = Transport(self.playhead, self._actions, ("play_through", "loop"))
        switches: list[QToolButton] = [tool_button(self._actions[name]) for name in _SWITCHES]
        top = row(
            self.view, self.size_by, label(" "), *switches, None, tool_button(self._actions["match_quality"]), spacing=4
        )
        lower = holder(column(self._transport, self.timeline, self.status, spacing=2, margin=8), "card")
        self.setLayout(column(top, self.pitch, lower, grow=self.pitch, spacing=6))
        self.pitch.player_clicked.connect(self._select)
        self.rhythms.picked.connect(self._pick)
        self.playhead.restarted.connect(self._leave_network)

    def handlers(self) -> Handlers:
        return {
            **self._transport.handlers(),
            **dict.fromkeys(_SWITCHES, self.redraw),
            "loop": self._set_loop,
            "to_key_frame": self._to_start,
            "next_player": self._select_next,
            "time_in": lambda: self.timeline.zoom_by(_ZOOM_STEP),
            "time_out": lambda: self.timeline.zoom_by(1 / _ZOOM_STEP),
        }

    @property
    def period_frame(self) -> int:
        return self.playhead.frame + (self.passage.first if self.passage else 0)

    def show_possession(self, possession: Possession | None, rules: Rules) -> None:
        self._rules = rules
        before, time_s, self.explanation = self.passage, self.playhead.time_s, None
        refill(self.rhythm_span, _SPANS)
        if possession is None:
            self.passage = None
            self.playhead.pause()
            self.playhead.load(np.zeros(1))
            self.status.setText("")
            self.video.hide()
            self.redraw()
            return
        span = possession.span
        start_s, end_s = possession.start_s - CONTEXT_S, possession.end_s + CONTEXT_S
        self.passage = passage = read_passage(
            self._matches.file(span.match), possession, start_s, end_s, rules.marking_m
        )
        if before and before.possession.span.match != span.match:
            self.selected = NOBODY
        self._parts.parts = _stretches(possession, rules)
        file = self._matches.file(span.match)
        flights_s = file.period(span.period).times_s[passes_of(file, span)[:, :2]].tolist()
        self._passes.parts = [Stretch("", left_s, arrived_s, "text") for left_s, arrived_s in flights_s]
        self.timeline.set_extent(*passage.times_s[[0, -1]].tolist())
        self.timeline.show_span(start_s, end_s - start_s)
        self.redraw()
        self._transport.first_frame = passage.first
        self.playhead.load(passage.times_s)
        self.playhead.seek_time(time_s if before and _goes_on(before.possession, possession) else possession.start_s)
        self._set_loop()
        self.video.show_period(self._matches.by_id[span.match], span.period)
        few = "" if possession.players_in_view else "Only zone-ball trains on it: too few players are in view."
        self.status.setText(f"Not used for training: {possession.why_unused}." if possession.why_unused else few)

    def show_explanation(self, explanation: ZoneExplanation) -> None:
        self.explanation = explanation
        refill(self.rhythm_span, {**_SPANS, "SHAP: blue for success, red against": None})
        self.rhythm_span.setCurrentIndex(len(_SPANS))
        self.redraw()

    def show_probability(self, curve: "ProbabilityCurve | None", note: str = "") -> None:
        """The curve's lane is there only while it has a curve or a note."""
        lane = self.probability
        lane.times_s, lane.values = (curve.times_s, curve.probabilities) if curve else (np.zeros(0), np.zeros(0))
        lane.caption, lane.note = f"Success, by {curve.caption}" if curve else "", note
        self.timeline.lanes = [self._parts, self._passes, self.curve]
        if curve or note:
            self.timeline.lanes.append(lane)
        self.timeline.setMinimumHeight(_HEIGHT_WITH_PROBABILITY if curve or note else _TIMELINE_HEIGHT)
        self.timeline.redraw()

    def network(self, whole_match: bool) -> "nx.DiGraph":
        assert self.passage
        possession = self.passage.possession
        everything = self._matches.possessions(possession.span.match).values() if whole_match else [possession]
        own = [each for each in everything if each.span.team == possession.span.team]
        return pass_network(self._matches.file(possession.span.match), own)

    def redraw(self) -> None:
        attack, defence, trails, route = (self._actions[name].isChecked() for name in _SWITCHES)
        look = Look((attack, defence), self.size_by.currentData(), trails, route, self.selected)
        passage, self.curve.values, self.curve.note = self.passage, np.zeros(0), ""
        if passage is None:
            self._parts.parts, self._passes.parts = [], []
            self.rhythms.show_rhythm(None, (), NOBODY)
        else:
            if view := self.view.currentData():
                look = replace(look, network=self.network(view == "match"))
            possession = passage.possession
            span_s = possession.duration_s if self.rhythm_span.currentData() else self._rules.window_s
            influence = None
            if self.explanation and self.rhythm_span.currentData() is None:
                span_s, influence = float(np.ptp(self.explanation.times_s)), self.explanation.on_rhythm
            rhythm = visual_rhythm(passage, possession.start_s, span_s)
            self.rhythms.show_rhythm(rhythm, passage.facts.players, self.selected, influence)
            look = replace(look, influence=why.push if (why := self.explanation) and why.players_matter else None)
            self._show_curve(passage)
        self.pitch.show_passage(passage, look)
        self.timeline.redraw()

    def _show_curve(self, passage: Passage) -> None:
        if self.selected == NOBODY:
            self.curve.note = f"Click a player, or press {self._actions.key_text('next_player')}, to see a curve"
            return
        metric = self.size_by.currentData() or METRICS[0]
        player = passage.facts.players[self.selected]
        name = player if player.name or player.number in ("", player.id) else f"{player.number} ({player.id})"
        self.curve.caption = f"{name}, {metric_label(metric)}"
        self.curve.times_s = passage.times_s
        self.curve.values = passage.track(self.selected, passage.graphs.metrics[..., METRICS.index(metric)])
        self.curve.note = "The player is not seen in this possession" if np.isnan(self.curve.values).all() else ""

    def _leave_network(self) -> None:
        """The pass network stands still, so play would seem to do nothing."""
        if self.playhead.playing:
            self.view.setCurrentIndex(0)

    def _select(self, player: int) -> None:
        self.selected = player
        self.redraw()

    def _pick(self, player: int, metric: str) -> None:
        self.size_by.setCurrentIndex(self.size_by.findData(metric))
        self._select(player)

    def _select_next(self) -> None:
        if self.passage:
            present = self.passage.positions.who[self.playhead.frame].ravel().tolist()
            self._select(min((player for player in present if player > self.selected), default=NOBODY))

    def _to_start(self) -> None:
        if self.passage:
            self.playhead.seek_time(self.passage.possession.start_s)

    def _set_loop(self) -> None:
        possession = self.passage.possession if self.passage and self._actions["loop"].isChecked() else None
        self.playhead.loop_s = (possession.start_s, possession.end_s) if possession and possession.duration_s else None
