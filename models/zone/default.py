"""`zone` and its baseline `zone-ball`: experts on the ball, the teams' shape and the pass graphs."""

from collections.abc import Iterator, Mapping
from itertools import compress

import numpy as np

from models.examples import Examples
from models.experts import Forest, Linear
from models.panel import Panel, Seat, Views
from models.zone.examples import rules_for
from models.zone.features import ball_features, graph_features, player_means, shape_features
from models.zone.masks import Judge, Shown, stand_ins, usual_by_rank
from models.zone.windows import ZoneWindow, computed, places_of
from pipeline.cache import FeatureCache, Features, stacked
from pipeline.progress import Progress
from pipeline.soccer.match import SIDE
from pipeline.soccer.metrics import METRICS
from pipeline.store.project import Project

_FEATURES_VERSION = 1
_FREEDOM = (0.003, 0.03, 0.3)
_SHAPES = {"ball": (15,), "shape": (28,), "players": (2, SIDE, 1, len(METRICS))}


class BallModel(Panel):
    seats: tuple[Seat, ...] = (Seat("ball", Linear, _FREEDOM),)
    reads = True, False, False
    evaluations = 600
    _usual: dict[str, np.ndarray]

    def parts(self, window: ZoneWindow) -> dict[str, np.ndarray]:
        return {"ball": ball_features(window)}

    def views(self, parts: Views) -> Views:
        """From n windows' parts."""
        return parts

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> Views:
        rules = rules_for(project, self.settings)
        places = places_of(project, rules, examples.ids)
        cache = FeatureCache(project.root, "zone", _FEATURES_VERSION, self.reads, rules.window_s, rules.marking_m)

        def compute(rows: list[int]) -> Iterator[tuple[int, Features]]:
            return computed(self.parts, project.root, rules, {row: places[row] for row in rows}, progress)

        parts = cache.gather([place.key for place in places], compute)
        return parts | self.views(parts)

    def inputs_of(self, found: list[Features]) -> Views:
        parts = stacked(found)
        return parts | self.views(parts)

    def refit(self, inputs: Views, examples: Examples, progress: Progress) -> None:
        super().refit(inputs, examples, progress)
        rows = examples.labelled
        self._usual = {name: inputs[name][rows].mean(axis=0) for name in ("ball", "shape") if name in inputs}
        if "players" in inputs:
            self._usual["players"] = usual_by_rank(inputs["players"][rows])

    def weights(self) -> dict[str, np.ndarray]:
        return super().weights() | {f"usual {name}": values for name, values in self._usual.items()}

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        super().restore(weights)
        shapes = compress(_SHAPES.items(), self.reads)
        self._usual = {name: weights[f"usual {name}"].reshape(shape) for name, shape in shapes}
        self.predict(self.inputs_of([self._usual]), np.arange(1))  # arrays of the wrong size fail here

    def judge(self, window: ZoneWindow) -> Judge:
        parts = self.parts(window)
        usual = {n: stand_ins(x, self._usual[n]) if n == "players" else self._usual[n] for n, x in parts.items()}

        def probabilities(shown: Shown) -> np.ndarray:
            masks = {"ball": shown.ball[:, None], "shape": shown.shape[:, None], "players": shown.graph}
            varied = {name: np.where(masks[name], x, usual[name]) for name, x in parts.items()}
            return self.predict(varied | self.views(varied), np.arange(len(shown.ball)))

        return probabilities


class ZoneModel(BallModel):
    reads = True, True, True
    seats = (
        *BallModel.seats,
        Seat("play", Linear, _FREEDOM),
        Seat("graph", Linear, _FREEDOM),
        Seat("all", Forest, (5,)),
    )

    def parts(self, window: ZoneWindow) -> dict[str, np.ndarray]:
        return super().parts(window) | {"shape": shape_features(window), "players": player_means(window.rhythm)}

    def views(self, parts: Views) -> Views:
        play, graph = np.hstack([parts["ball"], parts["shape"]]), graph_features(parts["players"])
        return {"play": play, "graph": graph, "all": np.hstack([play, graph])}
