"""`catch-audio` is the sound network of Hollaus et al. (2023)."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import keras
import numpy as np
from keras import layers

from models.catch.cached_windows import CachedWindows, one_by_one, readable_windows
from models.catch.masks import Shown
from models.catch.network import CatchNetwork
from models.catch.sound_augmentation import SOUND_AUGMENTATIONS
from models.examples import Examples
from models.network import exponential
from pipeline.cache import Cache
from pipeline.catch.windows import POINTS, Window
from pipeline.progress import Progress
from pipeline.store.project import Project


class _Block(NamedTuple):
    filters: int
    kernel_size: int
    stride: int


_BLOCKS = (_Block(16, 64, 8), _Block(32, 9, 1), _Block(48, 7, 1), _Block(64, 5, 1))
"""The paper leaves these sizes open."""
_FIRST_RATE, _LEVEL_RATE, _LAST_RATE = 1e-5, 8e-6, 2e-6
_FALLING_EPOCHS = 20
_LEVEL_UNTIL_EPOCH = 60


def waveform(window: Window) -> np.ndarray:
    return window.waveform().astype(np.float16)


def are_heard(waves: CachedWindows, rows: np.ndarray) -> np.ndarray:
    """Return (rows,) booleans that are false where a recording has a sound track, but the window is all silence."""
    return np.array([waves[row].any() for row in rows])


class AudioNetwork(CatchNetwork[CachedWindows]):
    """The sound network runs four convolution blocks on a window's waveform."""

    batch_size = 5
    patience = 12

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> CachedWindows:
        windows = readable_windows(project, examples)
        waves = CachedWindows(windows, Cache(project.root, "waveform", POINTS), partial(one_by_one, waveform))
        waves.prepare(progress, "Reading sound")
        return waves

    def inputs_of(self, window: Window) -> CachedWindows:
        return CachedWindows({0: window}, None, partial(one_by_one, waveform))

    def beats_chance(self, inputs: CachedWindows, rows: np.ndarray) -> np.ndarray:
        return super().beats_chance(inputs, rows) & are_heard(inputs, rows)

    def build(self) -> keras.Model:
        x = wave = keras.Input((POINTS, 1))
        for block in _BLOCKS:
            x = layers.Conv1D(block.filters, block.kernel_size, block.stride, padding="same", use_bias=False)(x)
            x = layers.MaxPooling1D(4)(x)
            x = layers.ReLU()(layers.BatchNormalization(momentum=0.95)(x))
            if block is not _BLOCKS[-1]:
                x = _squeeze_and_excite(x, block.filters)
        x = layers.Dropout(0.3)(layers.Flatten()(x))
        x = layers.Dense(128, activation="relu")(x)
        x = layers.Dense(64, activation="relu")(x)
        return keras.Model(wave, layers.Dense(1, activation="sigmoid")(x))

    def batch(self, inputs: CachedWindows, rows: np.ndarray, copies: np.ndarray) -> np.ndarray:
        waves = np.stack([inputs[row] for row in rows]).astype(np.float32)
        for wave, row, copy in zip(waves, rows, copies, strict=True):
            if copy:
                augment = SOUND_AUGMENTATIONS[self.augmentations[copy - 1]]
                wave[:] = augment(wave, np.random.default_rng((self.seed, row, copy)))
        return waves[..., None]

    def masked(self, window: Window, other: Window | None) -> Callable[[list[Shown]], np.ndarray]:
        wave, hidden = waveform(window).astype(np.float32), waveform(other) if other else 0
        return lambda shown: np.stack([np.where(each.sound_steps(POINTS), wave, hidden) for each in shown])[..., None]

    def learning_rate(self, epoch: int) -> float:
        """The rate goes down a line for 20 epochs, level for 40, then down a curve for 20."""
        if epoch < _LEVEL_UNTIL_EPOCH:
            return float(np.interp(epoch, (0, _FALLING_EPOCHS), (_FIRST_RATE, _LEVEL_RATE)))
        return exponential(_LEVEL_RATE, _LAST_RATE, (epoch + 1 - _LEVEL_UNTIL_EPOCH) / _FALLING_EPOCHS)


def _squeeze_and_excite(x: keras.KerasTensor, filters: int) -> keras.KerasTensor:
    squeezed = layers.Dense(filters // 4, activation="relu")(layers.GlobalAveragePooling1D(keepdims=True)(x))
    return x * layers.Dense(filters, activation="sigmoid")(squeezed)
