"""Experts are small classifiers whose whole state is plain arrays, so that a model file never needs pickle."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

_TREES = 120
_MOST_ROWS_A_TREE = 1500
_DEEPEST = 24
_FEATURE_SHARE = 0.15
"""A tree tries this share of the features at each split."""
_WORTH_THREADS = 200_000
"""A forest uses every core on a table with more values than this."""
_SHARE_LIMITS = (0.02, 0.98)  # keep a unanimous forest's log odds finite
LEAST_SPREAD = 1e-6  # lets a constant feature be divided by its spread
_MOST_DEVIATIONS = 5
_MOST_ITERATIONS = 300


def standardised(x: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return ((x - centre) / spread).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


@dataclass(frozen=True, eq=False)
class Linear:
    """A linear expert is a logistic regression on standardised features, with both classes counting the same."""

    centre: np.ndarray
    spread: np.ndarray
    slopes: np.ndarray
    """The last is the intercept."""

    @classmethod
    def fit(cls, x: np.ndarray, labels: np.ndarray, freedom: float, seed: int) -> "Linear":
        from sklearn.linear_model import LogisticRegression

        centre, spread = x.mean(axis=0), x.std(axis=0) + LEAST_SPREAD
        model = LogisticRegression(alpha=1 / freedom, class_weight="balanced", max_iter=_MOST_ITERATIONS)
        model.fit(standardised(x, centre, spread), labels)
        return cls(centre, spread, np.r_[model.coef_[0], model.intercept_])

    def log_odds(self, x: np.ndarray) -> np.ndarray:
        return standardised(x, self.centre, self.spread) @ self.slopes[:-1] + self.slopes[-1]


@dataclass(frozen=True, eq=False)
class Forest:
    """A forest holds extremely randomised trees, laid end to end. A leaf is its own child."""

    roots: np.ndarray
    children: np.ndarray
    """The array is (nodes, 2), with the left child first."""
    feature: np.ndarray
    threshold: np.ndarray
    share: np.ndarray
    """Each node has this share of label 1."""

    def __post_init__(self) -> None:
        nodes = len(self.share)
        sizes_fit = self.children.shape == (nodes, 2) and self.feature.shape == self.threshold.shape == (nodes,)
        if not (sizes_fit and all(0 <= each.min() <= each.max() < nodes for each in (self.roots, self.children))):
            raise ValueError("the arrays are not those of trees")

    @classmethod
    def fit(cls, x: np.ndarray, labels: np.ndarray, leaf: float, seed: int) -> "Forest":
        from sklearn.ensemble import ExtraTreesClassifier

        sample = {"bootstrap": True, "max_samples": _MOST_ROWS_A_TREE} if len(x) > 2 * _MOST_ROWS_A_TREE else {}
        model = ExtraTreesClassifier(
            _TREES,
            max_depth=_DEEPEST,
            min_samples_leaf=int(leaf),
            max_features=_FEATURE_SHARE,
            class_weight="balanced",
            random_state=seed,
            n_jobs=-1 if x.size > _WORTH_THREADS else 1,
            **sample,
        )
        trees = [estimator.tree_ for estimator in model.fit(x, labels).estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum(sizes) - sizes
        children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
        children = np.where(children < 0, np.arange(len(children))[:, None], children + roots.repeat(sizes)[:, None])
        return cls(
            roots,
            children.astype(np.int32),
            np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.value[:, 0, 1] for tree in trees]).astype(np.float32),
        )

    def log_odds(self, x: np.ndarray) -> np.ndarray:
        nodes, rows = np.tile(self.roots, len(x)), np.arange(len(x)).repeat(len(self.roots))
        going = np.arange(len(nodes))
        for _ in range(_DEEPEST):
            at = nodes[going]
            goes_right = x[rows[going], self.feature[at]] > self.threshold[at]
            # In the flattened array, a node's right child follows its left one.
            nodes[going] = to = self.children.take(2 * at + goes_right)
            going = going[to != at]
            if not len(going):
                break
        by_tree = self.share[nodes].reshape(len(x), len(self.roots))
        return logit(by_tree.mean(axis=1, dtype=float).clip(*_SHARE_LIMITS))


Expert = Linear | Forest
