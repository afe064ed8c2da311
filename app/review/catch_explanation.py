"""Why a model called one attempt a catch or a drop."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog

from app.workspace import Shell
from models.catch.explanation import CatchExplanation
from models.catch.masks import MOMENTS_S
from pipeline.catch.windows import WINDOW_S
from pipeline.store.runs import Basis, Run
from widgets.explained_clip import PushLane, RegionPlayer
from widgets.media_timeline import MediaTimeline
from widgets.parts import button, column, label, row
from widgets.playhead import Playhead

_TOPIC = "explanation"
_LEGEND = "Plus and green push towards a catch, minus and red towards a drop."


class CatchExplanationDialog(QDialog):
    def __init__(self, shell: Shell, run: Run, attempt_id: str) -> None:
        project = shell.document.project
        attempt = project.attempts.by_id[attempt_id]
        recording, source = project.recordings.by_id[attempt.recording], project.recordings.source(attempt.recording)
        super().__init__(shell.window)
        self.setWindowTitle(f"Why: {recording.name}, by {run.id}")
        self.resize(900, 660)
        self._resident, frame = shell.document.resident, project.suggestions.frame(attempt) or 0
        self._edges_s = source.index.times_s[frame] + MOMENTS_S
        self.summary = label("Working it out…", "title", wrap=True)
        self.legend = label(_LEGEND, "muted", wrap=True)
        playhead = Playhead(self)
        self.player, self.timeline = RegionPlayer(playhead), MediaTimeline(playhead, PushLane)
        self.timeline.setFixedHeight(220)
        controls = row(self.legend, button("Play", playhead.toggle, "play"), button("Close", self.accept))
        controls.setStretch(0, 1)
        self.setLayout(column(self.summary, self.player, self.timeline, controls, grow=self.player, margin=12))
        QShortcut(QKeySequence("Space"), self, playhead.toggle)
        self.player.set_badges(["Simulated"] * recording.simulated)
        self.player.load(source, frame)
        playhead.loop_s = self._edges_s[0], self._edges_s[-1]
        self.timeline.set_source(source, recording.width * source.index.pixel_aspect / recording.height)
        self.timeline.show_span(self._edges_s[0], WINDOW_S)
        self._listed = project.runs.predictions(run.id, [attempt_id]).get(attempt_id)
        task = "models.catch.explanation:explain_attempt", project.root, run, attempt_id
        self._resident.ask(_TOPIC, *task, on_answer=self._show, on_error=self.summary.setText)

    def _show(self, explanation: CatchExplanation) -> None:
        self.summary.setText(explanation.headline)
        model = f"The final model, refitted on every label, says catch from {explanation.threshold:.0%}."
        if self._listed and self._listed.basis is Basis.HELD_OUT:
            model += f" With this attempt held out, it gave a catch {self._listed.probability:.0%}."
        self.legend.setText(f"{model}\n{explanation.start}. {_LEGEND}")
        self.player.regions = explanation.regions
        self.player.update()
        for lane, values in ((self.timeline.film, explanation.picture), (self.timeline.wave, explanation.sound)):
            assert isinstance(lane, PushLane)
            lane.edges_s, lane.values = self._edges_s, values
            lane.most = max(abs(explanation.picture).max(), abs(explanation.sound).max())
        self.timeline.redraw()

    def done(self, result: int) -> None:
        self._resident.drop(_TOPIC)
        self.player.shut_down()
        self.timeline.shut_down()
        super().done(result)
        self.deleteLater()
