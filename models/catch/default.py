"""`catch` blends experts on sound, on the ball's flight and on motion. It needs no TensorFlow and no download."""

from collections.abc import Mapping

import numpy as np

from models.blend import BlendOfExperts, ExpertSpec, expert_arrays, restore_expert
from models.catch import views
from models.catch.familiarity import Familiar
from models.catch.masks import Judge, Shown
from models.catch.surroundings import MOVEMENTS, frames_watched
from models.catch.views import HeadStart, Seen
from models.examples import Examples
from models.experts import Expert, Forest, Linear
from models.options import Settings
from models.splits import Split
from pipeline.cache import Features, stacked
from pipeline.catch.windows import Window
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.store.runs import Unlike

_FEWEST_OF_A_SUBCLASS = 4
_FREEDOM = (0.003, 0.03)
"""A regression tries these inverse strengths of regularisation."""
_LEAF_SIZE = 2
_COMPARED_VIEWS = ("motion", "sound")
_NEARLY_ALWAYS = 0.95
"""What was seen in this share of the training attempts is expected of any other."""
_WHOLE_PICTURE_SHARE = 0.1
"""The views of the whole picture take about this share of the time, where the athlete is followed too."""


class CatchModel(BlendOfExperts):
    """The model blends a regression and a forest on each view, and has a forest for each subclass."""

    expert_specs = (
        ExpertSpec("motion", Linear, _FREEDOM),
        ExpertSpec("motion", Forest, (_LEAF_SIZE,)),
        ExpertSpec("sound", Linear, _FREEDOM),
        ExpertSpec("sound", Forest, (_LEAF_SIZE,)),
        ExpertSpec("flight", Linear, _FREEDOM),
        ExpertSpec("flight", Forest, (_LEAF_SIZE,)),
        ExpertSpec("crop", Linear, _FREEDOM),
        ExpertSpec("crop", Forest, (_LEAF_SIZE,)),
    )
    optional_view = "sound"
    portable_views = ("flight", "crop")
    tied_view = "motion"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._subclasses: Mapping[str, Expert] = {}
        self._familiar: Mapping[str, Familiar] = {}
        self._expected = Seen.NOBODY

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> Features:
        """Following the athlete is slow, so it is left out for a model or for footage that has no use for it."""
        is_of_use = self.uses_portable_views if self.is_fitted else views.shows_athletes(project, examples)
        if not is_of_use:
            return views.of_whole_pictures(project, examples, progress)
        whole = views.of_whole_pictures(project, examples, progress.part(0, _WHOLE_PICTURE_SHARE))
        return whole | views.of_athletes(project, examples, progress.part(_WHOLE_PICTURE_SHARE, 1))

    def inputs_of(self, window: Window, head_start: HeadStart | None = None) -> Features:
        return stacked([views.of_window(window, self.uses_portable_views, head_start or HeadStart())])

    def look_ahead(self, window: Window, head_start: HeadStart) -> None:
        """Do now what can be done for a window whose end is still being recorded."""
        head_start.read(window)
        if self.uses_portable_views:
            head_start.watcher.look_ahead(window.source, window.size, frames_watched(window))

    def fit(self, inputs: Features, examples: Examples, split: Split, progress: Progress) -> None:
        super().fit(inputs, examples, split, progress)
        self._learn_what_is_usual(inputs, examples, split.seen)

    def _learn_what_is_usual(self, inputs: Features, examples: Examples, rows: np.ndarray) -> None:
        groups, familiar = np.array(examples.groups), {}
        for view in _COMPARED_VIEWS:
            some = rows[~np.isnan(inputs[view][rows, 0])]
            if len(some) and (found := Familiar.fit(inputs[view][some], groups[some], self.seed)):
                familiar[view] = found
        self._familiar, seen = familiar, self._seen(inputs, rows)
        self._expected = max(level for level in Seen if np.mean(seen >= level) >= _NEARLY_ALWAYS)

    def _seen(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        return inputs["seen"][rows] if self.uses_portable_views else np.full(len(rows), Seen.NOBODY)

    def unlike(self, inputs: Features, rows: np.ndarray) -> list[Unlike | None]:
        """A ball that is seen to reach an athlete is familiar wherever it was filmed."""

        def reason(seen: int, is_strange: bool) -> Unlike | None:
            if seen < self._expected:
                return Unlike.NO_ATHLETE if seen == Seen.NOBODY else Unlike.NO_BALL
            return Unlike.FOOTAGE if is_strange and seen < Seen.ATHLETE_AND_BALL else None

        are_strange = np.zeros(len(rows), bool)
        for view, familiar in self._familiar.items():
            are_strange |= familiar.is_strange(inputs[view][rows])
        return list(map(reason, self._seen(inputs, rows).tolist(), are_strange.tolist()))

    def refit(self, inputs: Features, examples: Examples, progress: Progress) -> None:
        super().refit(inputs, examples, progress)
        self._learn_what_is_usual(inputs, examples, examples.labelled)
        rows = [row for row in examples.labelled.tolist() if examples.subclasses and examples.subclasses[row]]
        experts = {}
        for name in sorted({name for row in rows for name in examples.subclasses[row]}):
            labels = np.array([name in examples.subclasses[row] for row in rows], int)
            if np.bincount(labels, minlength=2).min() >= _FEWEST_OF_A_SUBCLASS:
                experts[name] = Forest.fit(self._view_for(name, inputs)[rows], labels, _LEAF_SIZE, self.seed)
        self._subclasses = experts

    def _view_for(self, subclass: str, inputs: Features) -> np.ndarray:
        """A shaking camera or a passer-by looks like running in the whole picture, but not in the athlete's track."""
        is_tracked = self.uses_portable_views and subclass in MOVEMENTS
        return inputs["movements" if is_tracked else "motion"]

    def predict_subclasses(self, inputs: Features, rows: np.ndarray) -> list[tuple[str, ...]]:
        found = {
            name: expert.log_odds(self._view_for(name, inputs)[rows]) > 0 for name, expert in self._subclasses.items()
        }
        return [tuple(name for name, has in found.items() if has[n]) for n in range(len(rows))]

    def weights(self) -> dict[str, np.ndarray]:
        arrays = super().weights() | {"subclasses": np.array(list(self._subclasses), str)}
        for number, expert in enumerate(self._subclasses.values()):
            arrays |= expert_arrays(f"subclass {number}", expert)
        for view, familiar in self._familiar.items():
            arrays |= familiar.arrays(view)
        return arrays | {"expected": np.array(self._expected)}

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        super().restore(weights)
        names = enumerate(weights["subclasses"].tolist())
        self._subclasses = {str(name): restore_expert(f"subclass {n}", Forest, weights) for n, name in names}
        # Models of formats 1 and 2 remember nothing of their training data.
        self._familiar = {view: found for view in _COMPARED_VIEWS if (found := Familiar.restore(view, weights))}
        self._expected = Seen(int(weights.get("expected", Seen.NOBODY)))

    def judge(self, window: Window, other: Window | None = None) -> Judge:
        swaps = [views.motion_swap(window, other), views.sound_swap(window, other)]
        if self.uses_portable_views:
            swaps.append(views.athlete_swap(window, other))

        def probabilities(variants: list[Shown]) -> np.ndarray:
            features = [{name: values for swap in swaps for name, values in swap(each).items()} for each in variants]
            return self.predict(stacked(features), np.arange(len(variants)))

        return probabilities
