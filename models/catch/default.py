"""`catch` blends experts on the contact's sound and on the motion around it. It needs no TensorFlow and no download."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from models.blend import BlendOfExperts, ExpertSpec, expert_arrays, restore_expert
from models.catch import motion_features as motion
from models.catch.attempt_windows import window_keys
from models.catch.cached_windows import computed, readable_windows
from models.catch.masks import Judge, Shown
from models.catch.sound_features import BACKGROUND_PERCENTILE, sound_features
from models.examples import Examples
from models.experts import Expert, Forest, Linear
from pipeline.cache import FeatureCache, Features, stacked
from pipeline.catch.window_pictures import window_pictures
from pipeline.catch.windows import Window
from pipeline.media import mel
from pipeline.progress import Progress
from pipeline.store.project import Project

_FEATURES_VERSION = 1
_FEWEST_OF_A_SUBCLASS = 4
_SILENT_DB = -95
_FREEDOM = (0.003, 0.03)
"""A regression tries these inverse strengths of regularisation."""
_LEAF_SIZE = 2


def _levels_db(window: Window) -> np.ndarray:
    return mel.band_levels_db(window.sound(mel.RATE))


def _heard(levels_db: np.ndarray) -> np.ndarray:
    features = sound_features(levels_db)
    return features if levels_db.max() > _SILENT_DB else np.full_like(features, np.nan)


def _changes(windows: Sequence[Window]) -> Iterator[tuple[int, np.ndarray]]:
    for row, pictures in window_pictures(windows, motion.OFFSETS_S, motion.SIDE, square=False, pixels="gray"):
        yield row, motion.changes(pictures)


def _change(window: Window) -> np.ndarray:
    [(_, change)] = _changes([window])
    return change


def _features(windows: Sequence[Window]) -> Iterator[tuple[int, Features]]:
    for row, change in _changes(windows):
        yield row, {"motion": motion.motion_features(change), "sound": _heard(_levels_db(windows[row]))}


def feature_cache(project: Project) -> FeatureCache:
    return FeatureCache(project.root, "catch", _FEATURES_VERSION)


class CatchModel(BlendOfExperts):
    """The model blends a regression and a forest on each of motion and sound, and has a forest for each subclass."""

    expert_specs = (
        ExpertSpec("motion", Linear, _FREEDOM),
        ExpertSpec("motion", Forest, (_LEAF_SIZE,)),
        ExpertSpec("sound", Linear, _FREEDOM),
        ExpertSpec("sound", Forest, (_LEAF_SIZE,)),
    )
    optional_view = "sound"
    _subclasses: Mapping[str, Expert] = {}

    def inputs(self, project: Project, examples: Examples, progress: Progress) -> Features:
        def compute(rows: list[int]) -> Iterator[tuple[int, Features]]:
            windows = readable_windows(project, examples, rows)
            return computed(_features, windows, progress, "Studying the attempts", threaded=True)

        return feature_cache(project).gather(window_keys(project, examples.ids, examples.frames), compute)

    def inputs_of(self, window: Window) -> Features:
        return stacked([features for _, features in _features([window])])

    def refit(self, inputs: Features, examples: Examples, progress: Progress) -> None:
        super().refit(inputs, examples, progress)
        rows = [row for row in examples.labelled.tolist() if examples.subclasses and examples.subclasses[row]]
        experts = {}
        for name in sorted({name for row in rows for name in examples.subclasses[row]}):
            labels = np.array([name in examples.subclasses[row] for row in rows], int)
            if np.bincount(labels, minlength=2).min() >= _FEWEST_OF_A_SUBCLASS:
                experts[name] = Forest.fit(inputs["motion"][rows], labels, _LEAF_SIZE, self.seed)
        self._subclasses = experts

    def predict_subclasses(self, inputs: Features, rows: np.ndarray) -> list[tuple[str, ...]]:
        found = {name: expert.log_odds(inputs["motion"][rows]) > 0 for name, expert in self._subclasses.items()}
        return [tuple(name for name, has in found.items() if has[n]) for n in range(len(rows))]

    def weights(self) -> dict[str, np.ndarray]:
        arrays = super().weights() | {"subclasses": np.array(list(self._subclasses), str)}
        for number, expert in enumerate(self._subclasses.values()):
            arrays |= expert_arrays(f"subclass {number}", expert)
        return arrays

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        super().restore(weights)
        names = enumerate(weights["subclasses"].tolist())
        self._subclasses = {str(name): restore_expert(f"subclass {n}", Forest, weights) for n, name in names}

    def judge(self, window: Window, other: Window | None = None) -> Judge:
        change, levels = _change(window), _levels_db(window)
        other_change = motion.laid_over(_change(other), change) if other else np.float32(0)
        other_levels = _levels_db(other) if other else np.percentile(levels, BACKGROUND_PERCENTILE, axis=0)
        seen: dict[bytes, np.ndarray] = {}

        def sees(shown: Shown) -> np.ndarray:
            if (key := shown.picture.tobytes() + shown.regions.tobytes()) not in seen:
                kept = shown.pixels(motion.OFFSETS_S[1:], *change.shape[1:])
                seen[key] = motion.motion_features(np.where(kept, change, other_change))
            return seen[key]

        def probabilities(variants: list[Shown]) -> np.ndarray:
            sounds = [
                _heard(np.where(each.sound_steps(len(levels))[:, None], levels, other_levels)) for each in variants
            ]
            views = {"sound": np.stack(sounds), "motion": np.stack([sees(each) for each in variants])}
            return self.predict(views, np.arange(len(variants)))

        return probabilities
