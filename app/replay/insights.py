"""Replay shows what models say of the possession on the stage: why, its curve of probability, and others like it."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from app.actions import Handlers
from app.operations import model_tasks
from app.operations.learning import find_similar_possessions
from app.operations.work import as_it_is
from app.replay.stage import Stage
from app.workspace import Shell
from models.findings import meaning_of
from models.loaded import sliding_run
from models.zone.explanation import GROUPS, ZoneExplanation
from pipeline.soccer.possessions import Possession
from pipeline.store.runs import Prediction, Run
from pipeline.tasks import POSSESSIONS
from pipeline.tasks.possessions import split_id
from widgets.bar_chart import BarChart
from widgets.parts import button, column, label, row, scrolling

if TYPE_CHECKING:
    from models.tasks import Explanation

_WHY, _CURVE, _WARM = "explanation", "curve", "warming"


class Insights(QWidget):
    """Replay's Model tab shows a possession's prediction and explains it."""

    def __init__(self, shell: Shell, stage: Stage) -> None:
        super().__init__()
        self._shell, self._stage = shell, stage
        self._project, self._worker = shell.document.project, shell.document.explanation_worker
        self._possession: Possession | None = None
        self._prediction: Prediction | None = None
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
            task = partial(model_tasks.warm_up_explanations, self._project.root, run)
            self._worker.ask(_WARM, task, as_it_is, self.summary.setText)

    def _model(self) -> Run | None:
        match = self._possession and self._project.matches.by_id[self._possession.span.match]
        return self._project.runs.fitting(POSSESSIONS.sport, match.simulated) if match else None

    def show_possession(self, possession: Possession | None, prediction: Prediction | None) -> None:
        self._possession = possession
        for topic in (_WHY, _CURVE):
            self._worker.drop(topic)
        self.summary.setText("")
        self.chart.show_values({})
        self._explain.setEnabled(self._model() is not None)
        self._show_verdict(prediction)
        if possession and (
            run := sliding_run(self._project, self._project.matches.by_id[possession.span.match].simulated)
        ):
            self._stage.show_probability(None, "Working it out…")
            task = partial(model_tasks.probability_curve, self._project.root, run, possession.id)
            self._worker.ask(_CURVE, task, self._stage.show_probability, partial(self._stage.show_probability, None))
        else:
            self._stage.show_probability(None, "")

    def _run_of(self, prediction: Prediction | None) -> Run | None:
        """Return the run that made the prediction or, without one, the model in use."""
        return self._project.runs.choose(prediction.run) if prediction else self._model()

    def _show_verdict(self, prediction: Prediction | None) -> None:
        self._prediction = prediction
        if prediction is None:
            advice = "No prediction for it." if self._model() else "Train a soccer model to see predictions."
            self.verdict.setText(advice)
            return
        _, offset_s = split_id(prediction.item)
        window = f", from {offset_s:g} s in" if offset_s else ""
        verdict = f"{prediction.run}{window}: {POSSESSIONS.verdict_with_basis(prediction)}."
        self.verdict.setText(f"{verdict} {POSSESSIONS.chance_text(prediction)}\n{self._outcome_text(prediction)}")

    def _outcome_text(self, prediction: Prediction) -> str:
        """Say what happened, under the protocol that the prediction was made for."""
        possession = POSSESSIONS.find(self._project, prediction.run, prediction.item)
        outcome = POSSESSIONS.label_name(possession) if possession else None
        protocol = POSSESSIONS.rules_of(self._project, prediction.run).protocol
        return f"Under its protocol, {protocol}, this is {f'a {outcome}' if outcome else 'not eligible'}."

    def explain(self, opened: Prediction | None = None) -> None:
        """Explain a prediction that was opened in Review or, without one, the one that is shown."""
        if opened:
            self._show_verdict(opened)
        prediction = self._prediction
        if self._possession is None or (run := self._run_of(prediction)) is None:
            self._shell.say("Train a soccer model first.")
            return
        self.summary.setText(f"Asking {run.id}… The first answer takes longest.")
        self._worker.drop(_WARM)
        if prediction:
            task = partial(model_tasks.explain_prediction, self._project.root, run, prediction)
        else:
            task = partial(model_tasks.explain_item, self._project.root, run, self._possession.id)
        self._worker.ask(_WHY, task, self._show, self.summary.setText)

    def _show(self, explanation: "Explanation") -> None:
        assert isinstance(explanation, ZoneExplanation)
        players = "No player's pass graph plays a part."
        if explanation.players_matter:
            players = f"In the feature window, the widest glow is {abs(explanation.by_player).max():.1%}."
        self.summary.setText(
            f"This window gets {explanation.probability:.0%}, and one that is average in everything gets "
            f"{explanation.base:.0%}. The bars add up to the difference. {players}"
        )
        values = {group: value for group, value in zip(GROUPS, explanation.by_group.tolist(), strict=True) if value}
        largest_first = sorted(values, key=lambda group: -abs(values[group]))
        self.chart.show_values({group: values[group] for group in largest_first})
        self._stage.show_explanation(explanation)

    def _find_similar(self) -> None:
        def show(ids: list[str]) -> None:
            self._shell.document.reveal_possessions.emit(ids, "Possessions like the first")

        if self._possession:
            self._shell.start(find_similar_possessions(self._project.root, self._possession.id), show)
