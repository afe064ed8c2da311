"""`catch-fused` trains the sound and picture networks of Hollaus et al. (2023), then joins and tunes them."""

from collections.abc import Callable, Mapping

import keras
import numpy as np
from keras import layers

from models.catch.audio import AudioNetwork, are_heard
from models.catch.cached_windows import CachedWindows
from models.catch.fused_parts import part_settings
from models.catch.masks import Shown
from models.catch.network import CatchNetwork
from models.catch.video import AugmentedCopies, VideoNetwork
from models.examples import Examples
from models.network import exponential
from models.options import Settings
from models.splits import Split
from pipeline.catch.windows import Window
from pipeline.progress import Progress
from pipeline.store.project import Project

_SOUND_PARTNER = {"mirror": "shift", "crop": "stretch", "noise": "noise", "histogram": "gain"}

Both = tuple[CachedWindows, AugmentedCopies]


class FusedNetwork(CatchNetwork[Both]):
    """The fused network joins the sound and picture networks by two dense layers."""

    batch_size = 3
    patience = 4

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        parts = part_settings(settings)
        self._audio, self._video = AudioNetwork(parts["catch-audio"]), VideoNetwork(parts["catch-video"])
        paired = "+".join(_SOUND_PARTNER[name] for name in self.augmentations) or "none"
        self._batchers = AudioNetwork({**settings, "augment": paired}), VideoNetwork(settings)

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> Both:
        augments = list(dict.fromkeys(self._video.augmentations + self.augmentations))
        waves = self._audio.inputs(project, examples, progress.part(0, 0.03))
        return waves, self._video.features(project, examples, augments, progress.part(0.03, 1))

    def inputs_of(self, window: Window) -> Both:
        return self._audio.inputs_of(window), self._video.inputs_of(window)

    def beats_chance(self, inputs: Both, rows: np.ndarray) -> np.ndarray:
        waves, _ = inputs
        return super().beats_chance(inputs, rows) & are_heard(waves, rows)

    def fit(self, inputs: Both, examples: Examples, split: Split, progress: Progress) -> None:
        self._audio.fit(inputs[0], examples, split, progress.part(0, 0.2))
        self._video.fit(inputs[1], examples, split, progress.part(0.2, 0.6))
        super().fit(inputs, examples, split, progress.part(0.6, 1))

    def build(self) -> keras.Model:
        """Build on the two networks as they stand, less their last layers."""
        parts = self._audio.model, self._video.model
        x = layers.Concatenate()([layers.Dense(64, activation="relu")(part.layers[-1].input) for part in parts])
        x = layers.Dense(32, activation="relu")(layers.Dense(64, activation="relu")(x))
        return keras.Model([part.inputs[0] for part in parts], layers.Dense(1, activation="sigmoid")(x))

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        self._audio.model, self._video.model, self._video.learning = self._audio.build(), self._video.build(), False
        super().restore(weights)

    def batch(self, inputs: Both, rows: np.ndarray, copies: np.ndarray) -> list[np.ndarray]:
        return [self._batchers[0].batch(inputs[0], rows, copies), self._batchers[1].batch(inputs[1], rows, copies)]

    def masked(self, window: Window, other: Window | None) -> Callable[[list[Shown]], list[np.ndarray]]:
        sound, picture = self._audio.masked(window, other), self._video.masked(window, other)
        return lambda variants: [sound(variants), picture(variants)]

    def learning_rate(self, epoch: int) -> float:
        return exponential(1e-5, 5e-6, (epoch - 1) / 18)
