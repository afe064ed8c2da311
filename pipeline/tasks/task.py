"""This module says what every task can do, and is the one place that puts a prediction into words."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from pipeline.store.project import Project
from pipeline.store.runs import Basis, Prediction, Run, Sport, Unlike

_EVEN_THRESHOLD = 0.5
"""This is that of a network, which says nothing about what is usual. Any other is the class's share in training."""
_UNLIKE_IN_BRIEF = {Unlike.NO_ATHLETE: "no athlete", Unlike.NO_BALL: "no ball", Unlike.FOOTAGE: "unfamiliar"}
_UNLIKE_IN_FULL = {
    Unlike.NO_ATHLETE: "no athlete is found here, and the model learnt from footage that shows one",
    Unlike.NO_BALL: "no ball is seen to arrive here, and the model learnt from footage that shows one",
    Unlike.FOOTAGE: "this footage is unlike all that the model learnt from",
}


@dataclass(frozen=True)
class Whereabouts:
    """Whereabouts are where a person would look for an item: the recording or match, and the time in it."""

    source: str
    period: int | None
    time_s: float | None
    simulated: bool


class Task[Item](ABC):
    """A task is a question with two answers, which a model answers for each item of a project."""

    sport: Sport
    classes: tuple[str, str]
    """These are the names of label 0 and label 1."""
    chance_name: str
    """This is what a prediction's probability is the chance of."""
    facets: tuple[str, ...]
    """These are the ways in which a run's scores can be broken down."""

    @abstractmethod
    def find(self, project: Project, run_id: str, item_id: str) -> Item | None:
        """Return the item as the project has it now, under the rules that the run was trained for."""

    @abstractmethod
    def items(self, project: Project, run_id: str, passed_over: list[str]) -> Iterator[tuple[str, Item]]:
        """Yield every item with its id, in the order of the lists and under the run's rules.

        A file that cannot be read gets a line in `passed_over`.
        """

    @abstractmethod
    def stands(self, project: Project, item: Item, prediction: Prediction) -> bool:
        """Say whether the prediction is still about the item, which may have been edited since."""

    @abstractmethod
    def label_name(self, item: Item) -> str | None:
        """Return the outcome that people or the rules gave the item, if it has one."""

    @abstractmethod
    def whereabouts(self, project: Project, item: Item, prediction: Prediction) -> Whereabouts:
        """Return where the window is that the prediction is about."""

    @abstractmethod
    def facet_values(self, project: Project, prediction: Prediction) -> dict[str, tuple[str, ...]]:
        """Return, for each of `facets`, the names that the prediction counts under. A deleted item has none."""

    def item_id(self, example_id: str) -> str:
        """Return the id of the item that an example is taken from. Most examples are whole items."""
        return example_id

    def adopt(self, project: Project, run: Run) -> None:  # noqa: B027 - only possessions have rules to adopt
        """Make the project's labels answer the question that the run answers, now that lists show its predictions."""

    def standing(self, project: Project, item: Item, prediction: Prediction | None) -> Prediction | None:
        """Return the prediction if there is one and it still stands."""
        return prediction if prediction and self.stands(project, item, prediction) else None

    def still_stands(self, project: Project, prediction: Prediction) -> bool:
        """Say whether the project still has the prediction's item, and the prediction is still about it."""
        item = self.find(project, prediction.run, prediction.item)
        return item is not None and self.stands(project, item, prediction)

    def listed_prediction(self, project: Project, run_id: str, example_id: str) -> Prediction | None:
        """Return the run's prediction for one example, if it has one that still stands."""
        stored = project.runs.predictions(run_id, [example_id]).get(example_id)
        return stored if stored and self.still_stands(project, stored) else None

    def standing_predictions(
        self, project: Project, run_id: str, passed_over: list[str]
    ) -> Iterator[tuple[Item, Prediction]]:
        """Yield all of a run's predictions that still stand. The order and `passed_over` are as in `items`."""
        by_item: dict[str, list[Prediction]] = defaultdict(list)
        for prediction in project.runs.predictions(run_id).values():
            by_item[self.item_id(prediction.item)].append(prediction)
        if not by_item:
            return
        for item_id, item in self.items(project, run_id, passed_over):
            yield from ((item, each) for each in by_item[item_id] if self.stands(project, item, each))

    def verdict(self, prediction: Prediction) -> str:
        """Return a few words for a list, such as "drop 83%" or "unsure: drop?".

        An unsure verdict gets no figure. The threshold balances the classes, so the chance of the class that is
        called can be under a half, and "drop 45%" would contradict itself. Of an item that is unlike the training
        data, it gives that reason in place of a class.
        """
        if prediction.unlike:
            return f"unsure: {_UNLIKE_IN_BRIEF[prediction.unlike]}"
        name = self.classes[prediction.positive]
        return f"unsure: {name}?" if prediction.unsure else f"{name} {prediction.confidence:.0%}"

    def verdict_with_basis(self, prediction: Prediction) -> str:
        """Return the verdict, and say so if the item was held out or trained on."""
        verdict = self.verdict(prediction)
        return verdict if prediction.basis is Basis.NEW else f"{verdict} ({prediction.basis})"

    def chance_text(self, prediction: Prediction) -> str:
        """Return a sentence that gives the chance and how it stands against the usual. It names no verdict."""
        chance = f"The chance of {self.chance_name} is {prediction.probability:.0%}"
        if prediction.unlike:
            return f"{chance}, but that means little: {_UNLIKE_IN_FULL[prediction.unlike]}."
        if not prediction.beats_chance:
            return f"{chance}, but the model has not been shown to beat a coin on data like this."
        if prediction.threshold in (None, _EVEN_THRESHOLD):
            return f"{chance}."
        side = "above" if prediction.positive else "below"
        return f"{chance}, {side} the usual {prediction.threshold:.0%}."
