"""`catch-video` is the picture network of Hollaus et al. (2023). VGG16 is frozen, so its features are cached."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

import keras
import numpy as np
from keras import layers

from models.catch.cached_windows import CachedWindows, readable_windows
from models.catch.masks import Shown
from models.catch.network import CatchNetwork
from models.catch.picture_augmentation import PICTURE_AUGMENTATIONS
from models.examples import Examples
from models.imagenet import VGG16, load_backbone, normalised
from models.network import exponential
from pipeline.cache import Cache
from pipeline.catch.window_pictures import window_pictures
from pipeline.catch.windows import Window, spaced_offsets_s
from pipeline.progress import Progress
from pipeline.store.project import Project

_CHANNELS, _STRIDE = 512, 32
_FIRST_RATE, _LAST_RATE = 2e-5, 8e-6
_FALLING_EPOCHS = 18
_vgg16 = cache(partial(load_backbone, VGG16))

AugmentedCopies = dict[str, CachedWindows]
"""These are VGG16's features of each copy of the windows, by augmentation. The original is "none"."""


def vgg_features(frames: int, size: int, augment: str, windows: Sequence[Window]) -> Iterator[tuple[int, np.ndarray]]:
    """Each is (frames, cells, cells, 512)."""
    for row, pictures in window_pictures(windows, spaced_offsets_s(frames), size, square=True):
        if augment != "none":
            pictures = PICTURE_AUGMENTATIONS[augment](pictures, np.random.default_rng(int(windows[row].key, 16)))
        features = _vgg16().predict_on_batch(normalised(pictures))
        yield row, features.astype(np.float16)


class VideoNetwork(CatchNetwork[AugmentedCopies]):
    """The picture network runs an LSTM on VGG16's features of a window's frames."""

    batch_size = 6
    patience = 4
    learning = True
    """This says whether `inputs` also prepares the altered copies."""

    @property
    def _shape(self) -> tuple[int, int]:
        return int(self.settings["frames"]), int(self.settings["size"])

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> AugmentedCopies:
        return self.features(project, examples, self.augmentations, progress)

    def features(
        self, project: Project, examples: Examples, augments: Sequence[str], progress: Progress
    ) -> AugmentedCopies:
        windows, features = readable_windows(project, examples), {}
        names = ["none", *augments] if self.learning else ["none"]
        for done, name in enumerate(names):
            cache = Cache(project.root, "vgg16", *self._shape, name)
            features[name] = CachedWindows(windows, cache, partial(vgg_features, *self._shape, name))
            part = progress.part(done / len(names), (done + 1) / len(names))
            rows = examples.labelled.tolist() if done else None
            features[name].prepare(part, f"Running VGG16, copy {done + 1} of {len(names)}", rows)
        return features

    def inputs_of(self, window: Window) -> AugmentedCopies:
        return {"none": CachedWindows({0: window}, None, partial(vgg_features, *self._shape, "none"))}

    def build(self) -> keras.Model:
        frames, size = self._shape
        features = keras.Input((frames, size // _STRIDE, size // _STRIDE, _CHANNELS))
        x = layers.LSTM(128)(layers.Reshape((frames, -1))(features))
        x = layers.Dense(128, activation="relu")(layers.Dropout(0.3)(x))
        x = layers.Dense(64, activation="relu")(x)
        return keras.Model(features, layers.Dense(1, activation="sigmoid")(x))

    def batch(self, inputs: AugmentedCopies, rows: np.ndarray, copies: np.ndarray) -> np.ndarray:
        names = ["none", *self.augmentations]
        return np.stack([inputs[names[copy]][row] for row, copy in zip(rows, copies, strict=True)]).astype(np.float32)

    def masked(self, window: Window, other: Window | None) -> Callable[[list[Shown]], np.ndarray]:
        def features(of: Window) -> np.ndarray:
            [(_, values)] = vgg_features(*self._shape, "none", [of])
            return values.astype(np.float32)

        own, offsets = features(window), spaced_offsets_s(self._shape[0])
        hidden, cells = features(other) if other else own.mean(axis=0), own.shape[1:3]
        return lambda shown: np.stack([np.where(s.pixels(offsets, *cells)[..., None], own, hidden) for s in shown])

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        super().restore(weights)
        self.learning = False

    def learning_rate(self, epoch: int) -> float:
        return exponential(_FIRST_RATE, _LAST_RATE, (epoch - 1) / _FALLING_EPOCHS)
