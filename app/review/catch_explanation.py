"""A dialog shows why a model called one attempt a catch or a drop."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog

from app.operations import model_tasks
from app.throw_view import SWITCHES, ThrowView
from app.workspace import Shell
from models.catch.explanation import CatchExplanation
from models.catch.masks import MOMENTS_S
from models.tasks import Explanation
from pipeline.catch.windows import WINDOW_S
from pipeline.media.overlays import Pushes, marking
from pipeline.store.runs import Prediction, Run
from pipeline.tasks import CATCHES
from widgets.explained_clip import PushLane
from widgets.media_timeline import MediaTimeline
from widgets.parts import button, column, label, row, tool_button
from widgets.playhead import Playhead
from widgets.video_player import VideoPlayer

_TOPIC = "explanation"
_LEGEND = "Plus and green push towards a catch, minus and red towards a drop."


class CatchExplanationDialog(QDialog):
    """The dialog plays the window that a prediction was made on, with that prediction's SHAP values laid over it."""

    def __init__(self, shell: Shell, run: Run, prediction: Prediction) -> None:
        project = shell.document.project
        attempt = project.attempts.by_id[prediction.item]
        recording, source = project.recordings.by_id[attempt.recording], project.recordings.source(attempt.recording)
        super().__init__(shell.window)
        self.setWindowTitle(f"Why: {recording.name}, by {run.id}")
        self.resize(900, 660)
        self._worker, frame = shell.document.explanation_worker, prediction.frame
        self._edges_s = source.index.times_s[frame] + MOMENTS_S * recording.slowdown
        self.summary = label("Working it out…", "title", wrap=True)
        verdict = f"{run.id}: {CATCHES.verdict_with_basis(prediction)}. {CATCHES.chance_text(prediction)}"
        self.verdict = label(verdict, "model", wrap=True)
        self.legend = label(_LEGEND, "muted", wrap=True)
        playhead = Playhead(self)
        self.player, self.timeline = VideoPlayer(playhead), MediaTimeline(playhead, PushLane)
        self.timeline.setFixedHeight(220)
        switches = [shell.actions[name] for name in SWITCHES]
        self.addActions(switches)  # for their keys
        controls = row(
            self.legend,
            *map(tool_button, switches),
            button("Play", playhead.toggle, "play"),
            button("Close", self.accept),
        )
        controls.setStretch(0, 1)
        self.setLayout(
            column(self.verdict, self.summary, self.player, self.timeline, controls, grow=self.player, margin=12)
        )
        QShortcut(QKeySequence("Space"), self, playhead.toggle)
        self._attempt, self._marking = attempt, marking(recording.simulated)
        self._throw_view = ThrowView(shell, self.player)
        self._throw_view.show(attempt, self._marking)
        self.player.load(source, frame)
        playhead.loop_s = self._edges_s[0], self._edges_s[-1]
        self.timeline.set_source(source, recording.width * source.index.pixel_aspect / recording.height)
        self.timeline.show_span(self._edges_s[0], WINDOW_S * recording.slowdown)
        task = partial(model_tasks.explain_prediction, project.root, run, prediction)
        self._worker.ask(_TOPIC, task, self._show, self.summary.setText)

    def _show(self, explanation: Explanation) -> None:
        assert isinstance(explanation, CatchExplanation)
        self.summary.setText(explanation.headline)
        self.legend.setText(f"{explanation.start}. {_LEGEND}")
        self._throw_view.show(self._attempt, [Pushes(explanation.regions), *self._marking])
        for lane, values in ((self.timeline.film, explanation.picture), (self.timeline.wave, explanation.sound)):
            assert isinstance(lane, PushLane)
            lane.edges_s, lane.values = self._edges_s, values
            lane.most = float(max(abs(explanation.picture).max(), abs(explanation.sound).max()))
        self.timeline.redraw()

    def done(self, result: int) -> None:
        self._worker.drop(_TOPIC)
        self.player.shut_down()
        self.timeline.shut_down()
        super().done(result)
        self.deleteLater()
