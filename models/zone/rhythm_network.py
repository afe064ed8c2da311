"""`zone-rhythm`: the network of Stival et al. (2023), with its grid search."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product

import keras
import numpy as np
from keras import layers

from models.examples import Examples
from models.imagenet import EFFICIENTNET_B0, load_backbone
from models.network import Network
from models.options import Settings
from models.splits import Split, inner_folds
from models.zone.features import PHASE_OF_COLUMN
from models.zone.masks import Judge, Shown
from models.zone.windows import ZoneWindow, zone_windows
from pipeline.cluster import spread
from pipeline.progress import Progress
from pipeline.soccer.match import SIDE
from pipeline.soccer.rhythm import CHANNELS, COLUMNS
from pipeline.store.project import Project

_GRID = {"backbone": ("fine-tuned", "frozen"), "rate": ("1e-3", "1e-4")}
_SEARCH_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Rhythms:
    values: np.ndarray
    """(n, 11, 167, 16) float16, NaN where a player is absent."""


def _values(window: ZoneWindow) -> np.ndarray:
    present = window.rhythm.present.transpose(1, 2, 0).repeat(len(CHANNELS) // 2, axis=2)
    return np.where(present, window.rhythm.values, np.nan).astype(np.float16)


def _validation_loss(inputs: Rhythms, examples: Examples, trial: tuple[Settings, Split], progress: Progress) -> float:
    network = RhythmNetwork(trial[0])
    network.fit(inputs, examples, trial[1], progress)
    keras.backend.clear_session()
    return network.validation_loss


class RhythmNetwork(Network[Rhythms]):
    batch_size = 32
    patience = 8
    evaluations = 120
    loss = "sparse_categorical_crossentropy"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        grid = [values if settings[name] == "search" else (str(settings[name]),) for name, values in _GRID.items()]
        self._grid = [dict(zip(_GRID, point, strict=True)) for point in product(*grid)]
        self._point = self._grid[0]

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> Rhythms:
        values = np.empty((len(examples), SIDE, COLUMNS, len(CHANNELS)), np.float16)
        for row, window in enumerate(zone_windows(project, self.settings, examples.ids, progress)):
            values[row] = _values(window)
        return Rhythms(values)

    def fit(self, inputs: Rhythms, examples: Examples, split: Split, progress: Progress) -> None:
        searching = 0.9 * (len(self._grid) > 1)
        if searching:
            self._point = self._search(inputs, examples, split.seen, progress.part(0, searching))
            self.chosen = f"{self._point['backbone']}, rate {self._point['rate']}"
        by_channel = (inputs.values[split.train, ..., channel].astype(np.float32) for channel in range(len(CHANNELS)))
        self._ranges = np.array([(np.nanmin(each), np.nanmax(each), np.nanmean(each)) for each in by_channel]).T
        super().fit(inputs, examples, split, progress.part(searching, 1))

    def _search(self, inputs: Rhythms, examples: Examples, rows: np.ndarray, progress: Progress) -> dict[str, str]:
        folds = [Split(fit, judge, rows[:0]) for fit, judge in inner_folds(examples, rows, _SEARCH_FOLDS, self.seed)]
        trials = [({**self.settings, **point}, fold) for point in self._grid for fold in folds]
        losses = np.zeros(len(self._grid))
        for (settings, _), loss in spread(partial(_validation_loss, inputs, examples), trials, progress):
            losses[self._grid.index({name: str(settings[name]) for name in _GRID})] += loss
            if progress.stop_requested:
                return self._grid[0]
        return self._grid[int(losses.argmin())]

    def build(self) -> keras.Model:
        backbone = load_backbone(EFFICIENTNET_B0)
        backbone.trainable = self._point["backbone"] != "frozen"
        for layer in backbone.layers:  # a few hundred rhythms are too few to estimate its statistics again
            layer.trainable &= not isinstance(layer, layers.BatchNormalization)
        rhythm = keras.Input((SIDE, COLUMNS, len(CHANNELS)))
        x = layers.BatchNormalization(momentum=0.8)(layers.Conv2D(16, 2, activation="relu")(rhythm))
        x = layers.Reshape((32, 495, 3))(layers.Conv2D(32, 2, activation="relu")(x))
        x = layers.GlobalAveragePooling2D()(backbone(x))
        for units in (1280, 640, 320, 160):
            x = layers.Dropout(0.2)(layers.Dense(units, activation="relu")(x))
        return keras.Model(rhythm, layers.Dense(2, activation="softmax")(x))

    def batch(self, inputs: Rhythms, rows: np.ndarray, copies: np.ndarray) -> np.ndarray:
        low, high, _ = self._ranges
        return np.nan_to_num((inputs.values[rows] - low) / np.maximum(high - low, 1e-6)).clip(0, 1).astype(np.float32)

    def learning_rate(self, epoch: int) -> float:
        return float(self._point["rate"])

    def weights(self) -> dict[str, np.ndarray]:
        return super().weights() | {"ranges": self._ranges, "frozen": np.array(self._point["backbone"] == "frozen")}

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        self._ranges = weights["ranges"].reshape(3, len(CHANNELS))
        self._point = self._point | {"backbone": _GRID["backbone"][bool(weights["frozen"])]}
        super().restore({name: array for name, array in weights.items() if name.isdecimal()})

    def judge(self, window: ZoneWindow) -> Judge:
        values = _values(window)

        def probabilities(shown: Shown) -> np.ndarray:
            full = np.broadcast_to(
                shown.graph, (len(shown.ball), 2, SIDE, PHASE_OF_COLUMN.max() + 1, len(CHANNELS) // 2)
            )
            mask = full[:, :, :, PHASE_OF_COLUMN].transpose(0, 2, 3, 1, 4).reshape(-1, *values.shape)
            varied = np.where(mask, values, 0 * values + self._ranges[2].astype(np.float16))
            return self.predict(Rhythms(varied), np.arange(len(varied)))

        return probabilities
