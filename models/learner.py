"""The learner interface is what training, prediction and model files need of a model."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from models.examples import Examples, UnreadableError
from models.options import Settings
from models.scores import Fit
from models.splits import Split
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Unlike


@dataclass(frozen=True)
class Began:
    """This is the first thing that a training delivers, before any point of its learning curves."""

    model: str
    simulated: bool

    @property
    def title(self) -> str:
        return f"{self.model} (simulated)" if self.simulated else self.model


@dataclass(frozen=True)
class Epoch:
    """An epoch is a point on the learning curves, delivered as training goes. Accuracies are balanced."""

    number: int
    loss: float
    accuracy: float
    validation_loss: float
    validation_accuracy: float

    @classmethod
    def of(cls, number: int, training: Fit, validation: Fit) -> "Epoch":
        return cls(number, training.loss, training.accuracy, validation.loss, validation.accuracy)


class Learner[Inputs](ABC):
    """A learner is a model that reads inputs of its own kind, learns from them and gives probabilities."""

    threshold = 0.5
    """It calls label 1 from this probability."""
    chosen = ""
    """This is what its search of settings chose, in the last fit."""

    has_features = False
    """This says whether its inputs are a table of numbers, which `named_features` gives."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.seed = int(settings["seed"])

    @abstractmethod
    def inputs(self, project: Project, examples: Examples, progress: Progress) -> Inputs:
        """Return whatever the model reads for each example. No label has a part in it.

        Raises UnreadableError for examples whose files are missing or damaged.
        """

    @abstractmethod
    def fit(self, inputs: Inputs, examples: Examples, split: Split, progress: Progress) -> None:
        """Learn from fresh weights, without a look at `split.test`."""

    @abstractmethod
    def refit(self, inputs: Inputs, examples: Examples, progress: Progress) -> None:
        """After `fit`, learn from every labelled example."""

    @abstractmethod
    def predict(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        """Return (rows,) the probability of label 1."""

    @abstractmethod
    def beats_chance(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        """Return (rows,) whether it beat a coin on examples like each, among those that it validated on."""

    def unlike(self, inputs: Inputs, rows: np.ndarray) -> list[Unlike | None]:
        """Return for each row in what way it is unlike the training data, if it is and the model can tell."""
        return [None] * len(rows)

    def named_features(self, inputs: Inputs) -> dict[str, np.ndarray]:
        """Return an (examples,) column for each number that it reads."""
        return {}

    def predict_subclasses(self, inputs: Inputs, rows: np.ndarray) -> list[tuple[str, ...]]:
        return [()] * len(rows)

    @abstractmethod
    def weights(self) -> dict[str, np.ndarray]: ...

    @abstractmethod
    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        """Take the weights. Raise KeyError or ValueError if they do not fit."""


def read_inputs[Inputs](
    project: Project, learner: Learner[Inputs], examples: Examples, progress: Progress
) -> tuple[Examples, Inputs]:
    """Return the examples whose files can be read, with their inputs. The other files are named in `problems`."""
    while len(examples):
        try:
            return examples, learner.inputs(project, examples, progress)
        except UnreadableError as error:
            examples = examples.without_unreadable(error)
    raise SidelineError(f"No example could be read: {'; '.join(examples.problems)}")
