"""A model remembers what its training data was like, so that it can say when an attempt is nothing like it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np
from scipy.spatial.distance import cdist

from models.experts import LEAST_SPREAD, standardised

_MOST_REMEMBERED = 400
_USUAL_SHARE = 0.98
"""This share of the training attempts lies within the limit. Each view so doubts one ordinary attempt in fifty."""


@dataclass(frozen=True, eq=False)
class Familiar:
    """This holds one view of some training attempts, and how far from the nearest of them an attempt may lie."""

    centre: np.ndarray
    spread: np.ndarray
    remembered: np.ndarray
    """These (attempts, features) are standardised."""
    limit: np.ndarray

    def __post_init__(self) -> None:
        attempts, features = self.remembered.shape
        if not (attempts and self.centre.shape == self.spread.shape == (features,) and self.limit.shape == ()):
            raise ValueError("the arrays do not fit each other")

    @classmethod
    def fit(cls, x: np.ndarray, groups: np.ndarray, seed: int) -> "Familiar | None":
        """Attempts of one group look alike, so the limit is measured between groups. With one group there is none."""
        centre, spread = x.mean(axis=0), x.std(axis=0) + LEAST_SPREAD
        scaled = standardised(x, centre, spread)
        kept = np.random.default_rng(seed).permutation(len(x))[:_MOST_REMEMBERED]
        if len(set(groups[kept])) < 2:
            return None
        distances = np.where(groups[:, None] == groups[kept], np.inf, cdist(scaled, scaled[kept]))
        limit = np.quantile(distances.min(axis=1), _USUAL_SHARE)
        return cls(centre, spread, scaled[kept].astype(np.float32), np.array(limit))

    def is_strange(self, x: np.ndarray) -> np.ndarray:
        """Return (rows,) whether each lies beyond the limit. A row that lacks the view does not."""
        return cdist(standardised(x, self.centre, self.spread), self.remembered).min(axis=1) > self.limit

    def arrays(self, view: str) -> dict[str, np.ndarray]:
        return {f"familiar {view}/{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def restore(cls, view: str, weights: Mapping[str, np.ndarray]) -> "Familiar | None":
        if f"familiar {view}/limit" not in weights:
            return None
        return cls(*(weights[f"familiar {view}/{field.name}"] for field in fields(cls)))
