"""`zone-rhythm` is the network of Stival et al. (2023), with its grid search."""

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
from models.zone.examples import rules_for
from models.zone.features import PHASE_OF_COLUMN, PHASES, by_side
from models.zone.masks import Judge, Reads, Shown, stand_ins, usual_by_rank
from models.zone.windows import ZoneWindow, computed, window_starts
from pipeline.cluster import spread
from pipeline.progress import Progress
from pipeline.soccer.match import SIDE
from pipeline.soccer.metrics import METRICS
from pipeline.soccer.rhythm import CHANNELS, COLUMNS
from pipeline.store.project import Project

_GRID = {"backbone": ("fine-tuned", "frozen"), "rate": ("1e-3", "1e-4")}
_SEARCH_FOLDS = 3
_MOMENTUM = 0.7  # an epoch is under twenty batches; at the usual 0.99, validation would use stale statistics
_USUAL_EVERY = 20  # columns; neighbours are nearly the same
_SEARCH_SHARE = 0.9
"""A grid search takes up this share of a fit's progress."""
_LEAST_RANGE = 1e-6  # lets a constant channel be scaled


@dataclass(frozen=True, eq=False)
class Rhythms:
    """These are the visual rhythms of n windows."""

    values: np.ndarray
    """The array is (n, 2, 11, 167, 8) float16, NaN where a player is absent."""


def _rhythm_of(window: ZoneWindow) -> np.ndarray:
    return by_side(window.rhythm).astype(np.float16)


def _validation_loss(inputs: Rhythms, examples: Examples, trial: tuple[Settings, Split], progress: Progress) -> float:
    settings, split = trial
    network = RhythmNetwork(settings)
    network.fit(inputs, examples, split, progress)
    keras.backend.clear_session()
    return network.validation_loss


class RhythmNetwork(Network[Rhythms]):
    """The network has two convolutions that turn a rhythm into a picture, then EfficientNetB0 and dense layers."""

    batch_size = 32
    patience = 8
    reads = Reads(ball=False, shape=False, graph=True)
    evaluations = 120
    loss = "sparse_categorical_crossentropy"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        grid = [values if settings[name] == "search" else (str(settings[name]),) for name, values in _GRID.items()]
        self._grid = [dict(zip(_GRID, point, strict=True)) for point in product(*grid)]
        self._point = self._grid[0]

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> Rhythms:
        values = np.empty((len(examples), 2, SIDE, COLUMNS, len(METRICS)), np.float16)
        rules = rules_for(project, self.settings)
        starts = dict(enumerate(window_starts(project, rules, examples.ids)))
        for row, rhythm in computed(_rhythm_of, project, rules, starts, progress):
            values[row] = rhythm
        return Rhythms(values)

    def fit(self, inputs: Rhythms, examples: Examples, split: Split, progress: Progress) -> None:
        searching = _SEARCH_SHARE if len(self._grid) > 1 else 0
        if searching:
            self._point = self._search(inputs, examples, split.seen, progress.part(0, searching))
            self.chosen = f"{self._point['backbone']}, rate {self._point['rate']}"
        training = inputs.values[split.train]
        self._ranges = np.array([each(training, (0, 2, 3), keepdims=True)[0] for each in (np.nanmin, np.nanmax)], float)
        self._usual = usual_by_rank(training[:, :, :, ::_USUAL_EVERY])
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
        for layer in backbone.layers:
            if isinstance(layer, layers.BatchNormalization):
                layer.momentum = _MOMENTUM
        rhythm = keras.Input((SIDE, COLUMNS, len(CHANNELS)))
        x = layers.BatchNormalization(momentum=_MOMENTUM)(layers.Conv2D(16, 2, activation="relu")(rhythm))
        x = layers.Reshape((32, 495, 3))(layers.Conv2D(32, 2, activation="relu")(x))
        x = layers.GlobalAveragePooling2D()(backbone(x))
        for units in (1280, 640, 320, 160):
            x = layers.Dropout(0.2)(layers.Dense(units, activation="relu")(x))
        return keras.Model(rhythm, layers.Dense(2, activation="softmax")(x))

    def batch(self, inputs: Rhythms, rows: np.ndarray, copies: np.ndarray) -> np.ndarray:
        low, high = self._ranges.astype(np.float32)
        scaled = np.nan_to_num((inputs.values[rows] - low) / np.maximum(high - low, _LEAST_RANGE)).clip(0, 1)
        return scaled.transpose(0, 2, 3, 1, 4).reshape(len(rows), SIDE, COLUMNS, len(CHANNELS))

    def learning_rate(self, epoch: int) -> float:
        return float(self._point["rate"])

    def weights(self) -> dict[str, np.ndarray]:
        frozen = np.array(self._point["backbone"] == "frozen")
        return super().weights() | {"ranges": self._ranges, "usual": self._usual, "frozen": frozen}

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        self._ranges = weights["ranges"].reshape(2, 2, 1, 1, len(METRICS))
        self._usual = weights["usual"].reshape(2, SIDE, 1, len(METRICS))
        self._point = self._point | {"backbone": "frozen" if weights["frozen"] else "fine-tuned"}
        super().restore(weights)

    def judge(self, window: ZoneWindow) -> Judge:
        values = _rhythm_of(window)
        usual = stand_ins(values, self._usual)

        def probabilities(shown: Shown) -> np.ndarray:
            graph = np.broadcast_to(shown.graph, (len(shown.ball), 2, SIDE, PHASES, len(METRICS)))
            varied = np.where(graph[:, :, :, PHASE_OF_COLUMN], values, usual)
            return self.predict(Rhythms(varied), np.arange(len(varied)))

        return probabilities
