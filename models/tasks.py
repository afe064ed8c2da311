"""A learning task adds its examples and explanations to what `pipeline.tasks` knows of a task."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

import numpy as np

from models.catch import masks as catch_masks
from models.catch.examples import catch_examples
from models.catch.explanation import CatchExplanation, explain_attempt
from models.examples import Examples
from models.learner import Learner
from models.options import Settings
from models.zone import masks as zone_masks
from models.zone.examples import rules_context, zone_examples
from models.zone.explanation import ZoneExplanation, explain_zone
from models.zone.windows import readable_possession, zone_windows
from pipeline.catch.attempts import Attempt
from pipeline.errors import SidelineError
from pipeline.footage.copies import known_footage, same_footage
from pipeline.progress import Progress
from pipeline.soccer.possessions import Possession, match_of
from pipeline.store.project import Project
from pipeline.store.runs import Prediction, Run, Sport
from pipeline.tasks.catches import CatchTask
from pipeline.tasks.possessions import PossessionTask
from pipeline.tasks.task import Task

Explanation = CatchExplanation | ZoneExplanation


def _cannot_explain(run: Run) -> SidelineError:
    return SidelineError(f"{run.model} cannot explain its predictions")


class LearningTask[Item](Task[Item]):
    """A learning task is one that models can be trained for and explained on."""

    baseline_model: str | None = None
    """Every run is scored beside this simpler model."""
    advice_on_too_few = ""
    sample_name: str
    """This names what a whole run's explanation is taken over."""
    sample_size: int
    has_overview = False
    """This says whether the data set overview counts its items."""

    @abstractmethod
    def examples(self, project: Project, settings: Settings, simulated: bool, needs_more: bool) -> Examples:
        """Return all that a model can read. With `needs_more`, that takes sound, or players in view."""

    @abstractmethod
    def sources_of(self, project: Project, example_ids: Iterable[str]) -> set[str]:
        """Return the recordings or matches that the examples are from, as far as the project has them."""

    @abstractmethod
    def originals(self, project: Project, also: Sequence[str]) -> dict[str, str]:
        """Map each recording or match, and those in `also` that are gone, to an id that its copies share."""

    def find_copies(self, project: Project, progress: Progress) -> None:
        """Do the slow part of recognising copies. Every job calls this before it asks for examples."""

    def context(self, project: Project) -> str:
        """Describe the project's rules that change what a model sees, beyond the model's own settings."""
        return ""

    def sample_rows(self, examples: Examples) -> np.ndarray:
        """Return the rows from which a whole run's explanation draws its sample."""
        return examples.labelled

    @abstractmethod
    def explain(
        self,
        project: Project,
        run: Run,
        learner: Learner,
        example_id: str,
        prediction: Prediction | None,
        in_detail: bool = True,
    ) -> Explanation:
        """Explain what the learner makes of the window that `prediction` is about, or else of today's window."""


class CatchLearning(CatchTask, LearningTask[Attempt]):
    """In this task a model learns to tell catches from drops."""

    sample_name = "attempts"
    sample_size = 12
    has_overview = True

    def examples(self, project: Project, settings: Settings, simulated: bool, needs_more: bool) -> Examples:
        return catch_examples(project, settings, simulated, needs_sound=needs_more)

    def sources_of(self, project: Project, example_ids: Iterable[str]) -> set[str]:
        attempts = project.attempts.by_id
        return {attempts[id_].recording for id_ in example_ids if id_ in attempts}

    def originals(self, project: Project, also: Sequence[str]) -> dict[str, str]:
        return known_footage(project, also)

    def find_copies(self, project: Project, progress: Progress) -> None:
        same_footage(project, progress)

    def explain(
        self,
        project: Project,
        run: Run,
        learner: Learner,
        example_id: str,
        prediction: Prediction | None,
        in_detail: bool = True,
    ) -> CatchExplanation:
        attempt = project.attempts.by_id.get(example_id)
        if attempt is None or (frame := prediction.frame if prediction else project.suggestions.frame(attempt)) is None:
            raise SidelineError(f"The project has no attempt {example_id} with a key frame")
        if not isinstance(learner, catch_masks.Explainable):
            raise _cannot_explain(run)
        return explain_attempt(project, run, learner, attempt, frame)


class PossessionLearning(PossessionTask, LearningTask[Possession]):
    """In this task a model learns to tell whether a possession reaches the final quarter."""

    baseline_model = "zone-ball"
    advice_on_too_few = "Import more matches, or try the other protocol."
    sample_name = "successful possessions"
    sample_size = 100

    def examples(self, project: Project, settings: Settings, simulated: bool, needs_more: bool) -> Examples:
        return zone_examples(project, settings, simulated, needs_players=needs_more)

    def sources_of(self, project: Project, example_ids: Iterable[str]) -> set[str]:
        return set(map(match_of, example_ids))

    def originals(self, project: Project, also: Sequence[str]) -> dict[str, str]:
        return project.matches.shared_play(also).matches

    def context(self, project: Project) -> str:
        return rules_context(project)

    def sample_rows(self, examples: Examples) -> np.ndarray:
        """The soccer paper explains the successes alone."""
        return np.flatnonzero(examples.labels == 1)

    def explain(
        self,
        project: Project,
        run: Run,
        learner: Learner,
        example_id: str,
        prediction: Prediction | None,
        in_detail: bool = True,
    ) -> ZoneExplanation:
        if not isinstance(learner, zone_masks.Explainable):
            raise _cannot_explain(run)
        possession = readable_possession(project, learner.settings, self.item_id(example_id), learner.reads.graph)
        if prediction and not self.stands(project, possession, prediction):
            raise SidelineError("This possession has been corrected since that prediction. Train again to explain it.")
        [window] = zone_windows(project, learner.settings, [example_id])
        return explain_zone(learner, window, in_detail)


CATCH_LEARNING = CatchLearning()
POSSESSION_LEARNING = PossessionLearning()
LEARNING_TASKS: dict[Sport, LearningTask] = {task.sport: task for task in (CATCH_LEARNING, POSSESSION_LEARNING)}
