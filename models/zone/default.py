"""`zone` and its baseline `zone-ball` are made of experts on the ball, the teams' shape and the pass graphs."""

from collections.abc import Iterator, Mapping
from itertools import compress

import numpy as np

from models.blend import BlendOfExperts, ExpertSpec
from models.examples import Examples
from models.experts import Forest, Linear
from models.zone.examples import rules_for
from models.zone.features import FEATURE_NAMES, ball_features, graph_features, player_means, shape_features
from models.zone.masks import Judge, Reads, Shown, stand_ins, usual_by_rank
from models.zone.windows import ZoneWindow, computed, window_starts
from pipeline.cache import FeatureCache, Features, stacked
from pipeline.progress import Progress
from pipeline.soccer.match import SIDE
from pipeline.soccer.metrics import METRICS
from pipeline.store.project import Project

_FEATURES_VERSION = 1
_FREEDOM = (0.003, 0.03, 0.3)
"""A regression tries these inverse strengths of regularisation."""
_LEAF_SIZE = 5
_SHAPES = {
    "ball": (len(FEATURE_NAMES["ball"]),),
    "shape": (len(FEATURE_NAMES["shape"]),),
    "players": (2, SIDE, 1, len(METRICS)),
}


class BallModel(BlendOfExperts):
    """The ball model is a logistic regression on the ball's position and speed."""

    expert_specs: tuple[ExpertSpec, ...] = (ExpertSpec("ball", Linear, _FREEDOM),)
    reads = Reads(ball=True, shape=False, graph=False)
    evaluations = 600
    _usual: dict[str, np.ndarray]

    def parts(self, window: ZoneWindow) -> dict[str, np.ndarray]:
        return {"ball": ball_features(window)}

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> Features:
        rules = rules_for(project, self.settings)
        starts = window_starts(project, rules, examples.ids)
        cache = FeatureCache(project.root, "zone", _FEATURES_VERSION, self.reads, rules.window_s, rules.marking_m)

        def compute(rows: list[int]) -> Iterator[tuple[int, Features]]:
            return computed(self.parts, project, rules, {row: starts[row] for row in rows}, progress)

        return self.inputs_of(cache.gather([start.key for start in starts], compute))

    def inputs_of(self, parts: Features) -> Features:
        """Return the stacked parts of n windows, with the views that are made of them."""
        return parts

    def named_features(self, inputs: Features) -> dict[str, np.ndarray]:
        views = [view for view in FEATURE_NAMES if view in inputs]
        return {
            name: column for view in views for name, column in zip(FEATURE_NAMES[view], inputs[view].T, strict=True)
        }

    def _fit(self, inputs: Features, examples: Examples, rows: np.ndarray, progress: Progress) -> None:
        super()._fit(inputs, examples, rows, progress)
        self._usual = {name: inputs[name][rows].mean(axis=0) for name in ("ball", "shape") if name in inputs}
        if "players" in inputs:
            self._usual["players"] = usual_by_rank(inputs["players"][rows])

    def weights(self) -> dict[str, np.ndarray]:
        return super().weights() | {f"usual {name}": values for name, values in self._usual.items()}

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        super().restore(weights)
        shapes = compress(_SHAPES.items(), self.reads)
        self._usual = {name: weights[f"usual {name}"].reshape(shape) for name, shape in shapes}
        self.predict(self.inputs_of(stacked([self._usual])), np.arange(1))  # arrays of the wrong size fail here

    def judge(self, window: ZoneWindow) -> Judge:
        parts = self.parts(window)
        usual = {n: stand_ins(x, self._usual[n]) if n == "players" else self._usual[n] for n, x in parts.items()}

        def probabilities(shown: Shown) -> np.ndarray:
            masks = {"ball": shown.ball[:, None], "shape": shown.shape[:, None], "players": shown.graph}
            varied = {name: np.where(masks[name], x, usual[name]) for name, x in parts.items()}
            return self.predict(self.inputs_of(varied), np.arange(len(shown.ball)))

        return probabilities


class ZoneModel(BallModel):
    """The zone model blends the ball's expert with experts on the teams' shape and on the pass graphs."""

    reads = Reads(ball=True, shape=True, graph=True)
    expert_specs = (
        *BallModel.expert_specs,
        ExpertSpec("play", Linear, _FREEDOM),
        ExpertSpec("graph", Linear, _FREEDOM),
        ExpertSpec("all", Forest, (_LEAF_SIZE,)),
    )

    def parts(self, window: ZoneWindow) -> dict[str, np.ndarray]:
        return super().parts(window) | {"shape": shape_features(window), "players": player_means(window.rhythm)}

    def inputs_of(self, parts: Features) -> Features:
        play, graph = np.hstack([parts["ball"], parts["shape"]]), graph_features(parts["players"])
        return parts | {"play": play, "graph": graph, "all": np.hstack([play, graph])}
