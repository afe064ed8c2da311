"""`catch-fused` trains the sound and picture networks of Hollaus et al. (2023), then joins and tunes them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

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

_FIRST_RATE, _LAST_RATE = 1e-5, 5e-6
_FALLING_EPOCHS = 18
# These shares of the progress are reached when each step is done.
_SOUND_READ = 0.03
_SOUND_FITTED, _PICTURES_FITTED = 0.2, 0.6


class FusedInputs(NamedTuple):
    """The fused network reads what each of its two parts reads."""

    waves: CachedWindows
    pictures: AugmentedCopies


class FusedNetwork(CatchNetwork[FusedInputs]):
    """The fused network joins the sound and picture networks by two dense layers."""

    batch_size = 3
    patience = 4

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        parts = part_settings(settings)
        self._audio, self._video = AudioNetwork(parts["catch-audio"]), VideoNetwork(parts["catch-video"])
        paired = "+".join(_SOUND_PARTNER[name] for name in self.augmentations) or "none"
        # The joined network has augmentations of its own, so its batches are not made by the two parts.
        self._sound_batches = AudioNetwork({**settings, "augment": paired})
        self._picture_batches = VideoNetwork(settings)

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> FusedInputs:
        augments = list(dict.fromkeys(self._video.augmentations + self.augmentations))
        waves = self._audio.inputs(project, examples, progress.part(0, _SOUND_READ))
        return FusedInputs(waves, self._video.features(project, examples, augments, progress.part(_SOUND_READ, 1)))

    def inputs_of(self, window: Window) -> FusedInputs:
        return FusedInputs(self._audio.inputs_of(window), self._video.inputs_of(window))

    def beats_chance(self, inputs: FusedInputs, rows: np.ndarray) -> np.ndarray:
        return super().beats_chance(inputs, rows) & are_heard(inputs.waves, rows)

    def fit(self, inputs: FusedInputs, examples: Examples, split: Split, progress: Progress) -> None:
        self._audio.fit(inputs.waves, examples, split, progress.part(0, _SOUND_FITTED))
        self._video.fit(inputs.pictures, examples, split, progress.part(_SOUND_FITTED, _PICTURES_FITTED))
        super().fit(inputs, examples, split, progress.part(_PICTURES_FITTED, 1))

    def build(self) -> keras.Model:
        """Build on the two networks as they stand, less their last layers."""
        parts = self._audio.model, self._video.model
        x = layers.Concatenate()([layers.Dense(64, activation="relu")(part.layers[-1].input) for part in parts])
        x = layers.Dense(32, activation="relu")(layers.Dense(64, activation="relu")(x))
        return keras.Model([part.inputs[0] for part in parts], layers.Dense(1, activation="sigmoid")(x))

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        self._audio.model, self._video.model, self._video.learning = self._audio.build(), self._video.build(), False
        super().restore(weights)

    def batch(self, inputs: FusedInputs, rows: np.ndarray, copies: np.ndarray) -> list[np.ndarray]:
        return [
            self._sound_batches.batch(inputs.waves, rows, copies),
            self._picture_batches.batch(inputs.pictures, rows, copies),
        ]

    def masked(self, window: Window, other: Window | None) -> Callable[[list[Shown]], list[np.ndarray]]:
        sound, picture = self._audio.masked(window, other), self._video.masked(window, other)
        return lambda variants: [sound(variants), picture(variants)]

    def learning_rate(self, epoch: int) -> float:
        return exponential(_FIRST_RATE, _LAST_RATE, (epoch - 1) / _FALLING_EPOCHS)
