"""What models say of the possession on the stage: why, its curve of probability, and others like it."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.actions import Handlers
from app.jobs.process import JobProcess
from app.jobs.queue import Job, Lane
from app.replay.stage import Stage
from app.workspace import Shell
from models.catalogue import CLASS_NAMES
from models.findings import meaning_of
from models.loaded import sliding_run
from models.model_file import MODEL_NAME, read_settings
from models.zone.explanation import GROUPS, ZoneExplanation
from pipeline.soccer.possessions import Possession
from pipeline.store.runs import Prediction, Run, Sport
from widgets.bar_chart import BarChart
from widgets.parts import button, column, label, row, scrolling

_WHY, _CURVE, _WARM = "explanation", "curve", "warming"


class Insights(QWidget):
    def __init__(self, shell: Shell, stage: Stage) -> None:
        super().__init__()
        self._shell, self._stage = shell, stage
        self._project, self._resident = shell.document.project, shell.document.resident
        self._possession: Possession | None = None
        self.verdict, self.summary = label(role="model", wrap=True), label(wrap=True)
        self.chart = BarChart("SHAP values", "{:+.1%}", meaning_of)
        self._explain = button("Explain", shell.actions["explain"].trigger, "lightbulb-outline")
        alike = button("Like this one", shell.actions["similar"].trigger, "approximately-equal")
        self.setLayout(
            column(scrolling(column(self.verdict, row(self._explain, alike), self.summary, self.chart, None)))
        )

    def handlers(self) -> Handlers:
        return {"similar": self._find_similar}

    def showEvent(self, _: QShowEvent) -> None:
        if run := self._model():
            task = "models.explaining:warm_up", self._project.root, run
            self._resident.ask(_WARM, *task, on_answer=lambda _: None, on_error=self.summary.setText)

    def _model(self) -> Run | None:
        match = self._possession and self._project.matches.by_id[self._possession.span.match]
        return self._project.runs.fitting(Sport.SOCCER, match.simulated) if match else None

    def show_possession(self, possession: Possession | None, prediction: Prediction | None) -> None:
        self._possession = possession
        for topic in (_WHY, _CURVE):
            self._resident.drop(topic)
        self.summary.setText("")
        self.chart.show_values({})
        self._explain.setEnabled(self._model() is not None)
        self._show_verdict(prediction)
        if possession and (
            run := sliding_run(self._project, self._project.matches.by_id[possession.span.match].simulated)
        ):
            self._stage.show_probability(None, "Working it out…")
            task = "models.zone.insight:probability_curve", self._project.root, run, possession.id
            self._resident.ask(
                _CURVE,
                *task,
                on_answer=self._stage.show_probability,
                on_error=lambda why: self._stage.show_probability(None, why),
            )
        else:
            self._stage.show_probability(None, "")

    def _show_verdict(self, prediction: Prediction | None, by: str = "The model") -> None:
        if prediction:
            call = CLASS_NAMES[Sport.SOCCER][prediction.positive]
            self.verdict.setText(
                f"{by} predicts {call} ({prediction.basis}).\nChance of success: {prediction.probability:.0%}"
            )
        else:
            self.verdict.setText(
                "No prediction for it." if self._model() else "Train a soccer model to see predictions."
            )

    def explain(self, run: Run | None = None) -> None:
        if self._possession and (run := run or self._model()):
            stored = self._project.runs.predictions(run.id, [self._possession.id]).get(self._possession.id)
            self._show_verdict(stored if stored and stored.frame == self._possession.stamp else None, run.id)
            self.summary.setText(f"Asking {run.id}… The first answer takes longest.")
            self._resident.drop(_WARM)
            task = "models.explaining:explain_item", self._project.root, run, self._possession.id
            self._resident.ask(
                _WHY, *task, on_answer=lambda found: self._show(run, found), on_error=self.summary.setText
            )
        else:
            self._shell.say("Train a soccer model first.")

    def _show(self, run: Run, explanation: ZoneExplanation) -> None:
        protocol = read_settings(self._project.runs.folder(run.id) / MODEL_NAME).get("protocol")
        players = "No player's pass graph plays a part."
        if explanation.players_matter:
            players = f"In the feature window, the widest glow is {abs(explanation.by_player).max():.1%}."
        self.summary.setText(
            f"Refitted on all its data, {run.id} ({protocol} protocol) gives {explanation.probability:.0%}, and a "
            f"usual window {explanation.base:.0%}. The bars add up to the difference. {players}"
        )
        values = zip(GROUPS, explanation.by_group.tolist(), strict=True)
        self.chart.show_values(dict(sorted((each for each in values if each[1]), key=lambda item: -abs(item[1]))))
        self._stage.show_explanation(explanation)

    def _find_similar(self) -> None:
        def show(ids: list[str]) -> None:
            self._shell.document.reveal_possessions.emit(ids, "Possessions like the first")

        if self._possession:
            process = JobProcess("models.zone.insight:similar_possessions", self._project.root, self._possession.id)
            self._shell.jobs.add(Job("Find similar possessions", Lane.FILES, process, show))
