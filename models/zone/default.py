"""`zone` and its baseline `zone-ball`: experts on the ball, the teams' shape and the pass graphs."""

from collections.abc import Mapping
from itertools import compress

import numpy as np

from models.examples import Examples
from models.experts import Forest, Linear
from models.panel import Panel, Seat, Views
from models.zone.features import ball_features, graph_features, player_means, shape_features
from models.zone.masks import Judge, Shown, stand_ins, usual_by_rank
from models.zone.windows import ZoneWindow, zone_windows
from pipeline.progress import Progress
from pipeline.soccer.match import SIDE
from pipeline.soccer.metrics import METRICS
from pipeline.store.project import Project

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
        return self.inputs_of(
            [self.parts(each) for each in zone_windows(project, self.settings, examples.ids, progress)]
        )

    def inputs_of(self, found: list[dict[str, np.ndarray]]) -> Views:
        parts = {name: np.stack([each[name] for each in found]) for name in found[0]}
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
