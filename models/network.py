"""Every Keras model shares this training loop."""

import random
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import keras
import numpy as np
from keras.src.random import seed_generator

from models.examples import Examples
from models.learner import Epoch, Learner
from models.scores import balanced_fit, class_weights, score
from models.splits import Split
from pipeline.progress import Progress

_PREDICTION_BATCH = 32
_FEWEST_WATCHED = 100
"""The learning curves follow at least so many training examples, if there are as many."""
_EPOCHS_FOR_EACH_REFITTED = 4


def _seed_keras(seed: int) -> None:
    """Give Keras random numbers of its own: its layers' seeds come from `random`, which Dask's threads draw from too.

    This sets a private attribute, for want of a public way. `set_random_seed` seeds only the shared generator,
    and a `seed` for each layer would not reach those that a pretrained backbone builds for itself.
    """
    keras.utils.set_random_seed(seed)
    seed_generator.python_random = random.Random(seed)


class Network[Inputs](Learner[Inputs]):
    """A network trains by Adam on class-weighted cross-entropy, keeping the epoch with the lowest validation loss."""

    batch_size: int
    patience: int
    model: keras.Model
    loss = "binary_crossentropy"
    _skilled = False
    """This says whether it beat a coin on its validation part."""

    @abstractmethod
    def build(self) -> keras.Model:
        """Build the network with fresh weights. Its last output is the probability of label 1."""

    @abstractmethod
    def batch(self, inputs: Inputs, rows: np.ndarray, copies: np.ndarray) -> Any:
        """Copy 0 of a row is the original. Each further copy is one augmentation, the same every epoch."""

    @abstractmethod
    def learning_rate(self, epoch: int) -> float: ...

    @property
    def augmentations(self) -> list[str]:
        return [name for name in str(self.settings.get("augment", "none")).split("+") if name != "none"]

    @property
    def copies(self) -> int:
        return 1 + len(self.augmentations)

    def fit(self, inputs: Inputs, examples: Examples, split: Split, progress: Progress) -> None:
        _seed_keras(self.seed)
        self._rng = np.random.default_rng(self.seed)
        self.model = self.build()
        self.model.compile(keras.optimizers.Adam(), self.loss, jit_compile=False)
        epochs = int(self.settings["epochs"])
        best_loss, best_weights, self._best_epoch = np.inf, self.model.get_weights(), 0
        watched = self._rng.permutation(split.train)[: max(len(split.validation), _FEWEST_WATCHED)]
        for epoch in range(epochs):
            part = progress.part(epoch / epochs, (epoch + 1) / epochs)
            self._epoch(inputs, examples, split.train, epoch, part, f"Epoch {epoch + 1} of at most {epochs}")
            validation = balanced_fit(examples.labels[split.validation], self.predict(inputs, split.validation))
            training = balanced_fit(examples.labels[watched], self.predict(inputs, watched))
            progress.deliver(Epoch.of(epoch + 1, training, validation))
            if validation.loss < best_loss:
                best_loss, best_weights, self._best_epoch = validation.loss, self.model.get_weights(), epoch
            if progress.stop_requested or epoch - self._best_epoch >= self.patience:
                break
        self.model.set_weights(best_weights)
        self.validation_loss = best_loss
        called = self.predict(inputs, split.validation) >= self.threshold
        groups = [examples.groups[row] for row in split.validation]
        self._skilled = score(examples.labels[split.validation], called, groups).beats_coin

    def refit(self, inputs: Inputs, examples: Examples, progress: Progress) -> None:
        """Go on from the best epoch for a quarter as long again, now with the held-out examples too."""
        epochs = 1 if progress.stop_requested else self._best_epoch // _EPOCHS_FOR_EACH_REFITTED + 1
        for extra in range(epochs):
            part = progress.part(extra / epochs, (extra + 1) / epochs)
            self._epoch(inputs, examples, examples.labelled, self._best_epoch + extra, part, "Refitting on all data")

    def _epoch(
        self, inputs: Inputs, examples: Examples, rows: np.ndarray, epoch: int, progress: Progress, text: str
    ) -> None:
        self.model.optimizer.learning_rate = self.learning_rate(epoch)
        labels = examples.labels[rows]
        weights = class_weights(labels).astype(np.float32)
        order = self._rng.permutation(len(rows) * self.copies)
        for start in range(0, len(order), self.batch_size):
            progress.report(start / len(order), text)
            copies, picks = np.divmod(order[start : start + self.batch_size], len(rows))
            targets = labels[picks, None].astype(np.float32)
            self.model.train_on_batch(self.batch(inputs, rows[picks], copies), targets, weights[picks])

    def predict(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        parts = np.array_split(rows, range(_PREDICTION_BATCH, len(rows), _PREDICTION_BATCH))
        outputs = [self.model.predict_on_batch(self.batch(inputs, part, np.zeros_like(part))) for part in parts]
        return np.concatenate(outputs)[:, -1].astype(float)

    def beats_chance(self, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        return np.full(len(rows), self._skilled)

    def weights(self) -> dict[str, np.ndarray]:
        arrays = {f"{n:04}": array for n, array in enumerate(self.model.get_weights())}
        return arrays | {"skilled": np.array(self._skilled)}

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        self.model = self.build()
        count = sum(name.isdecimal() for name in weights)
        self.model.set_weights([weights[f"{n:04}"] for n in range(count)])
        self._skilled = bool(weights["skilled"])


def exponential(start: float, end: float, fraction: float) -> float:
    """Return the rate `fraction` of the way from `start` to `end`."""
    return start * (end / start) ** min(max(fraction, 0), 1)
