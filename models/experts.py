"""Experts are small classifiers whose whole state is plain arrays, so that a model file never needs pickle."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

_TREES = 120
_MOST_ROWS_A_TREE = 1500
_DEEPEST = 24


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

        centre, spread = x.mean(axis=0), x.std(axis=0) + 1e-6
        model = LogisticRegression(C=freedom, class_weight="balanced", max_iter=300)
        model.fit(((x - centre) / spread).clip(-5, 5), labels)
        return cls(centre, spread, np.r_[model.coef_[0], model.intercept_])

    def log_odds(self, x: np.ndarray) -> np.ndarray:
        return ((x - self.centre) / self.spread).clip(-5, 5) @ self.slopes[:-1] + self.slopes[-1]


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
            max_features=0.15,
            class_weight="balanced",
            random_state=seed,
            n_jobs=-1 if x.size > 200_000 else 1,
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
            nodes[going] = to = self.children.take(2 * at + (x[rows[going], self.feature[at]] > self.threshold[at]))
            if not len(going := going[to != at]):
                break
        return logit(self.share[nodes].reshape(len(x), len(self.roots)).mean(axis=1, dtype=float).clip(0.02, 0.98))


Expert = Linear | Forest
