"""Why a model judged an attempt as it did: sound against picture, which moments, and which regions."""

from dataclasses import dataclass

import numpy as np

from models.catch.masks import MOMENTS, REGIONS, Explainable, Shown
from models.shapley import attribute
from pipeline.catch.windows import Window

_MOMENT_EVALUATIONS = 200
_REGION_EVALUATIONS = 120


@dataclass(frozen=True, eq=False)
class CatchExplanation:
    """Values are in probability of a catch. `base`, with `sound` and `picture`, adds up to `probability`."""

    probability: float
    base: float
    """For a silent window in which nothing moves."""
    sound: np.ndarray
    """(MOMENTS,)"""
    picture: np.ndarray
    """(MOMENTS,)"""
    regions: np.ndarray
    """REGIONS. With the sound as one further group, they too add up from `base`."""

    @property
    def shares(self) -> dict[str, float]:
        return {"Sound": float(np.abs(self.sound).sum()), "Picture": float(np.abs(self.picture).sum())}

    def __str__(self) -> str:
        sums = f"sound {self.sound.sum():+.0%}, picture {self.picture.sum():+.0%}"
        return f"Catch {self.probability:.0%}: {self.base:.0%} for a still, silent window, {sums}"


def explain_catch(model: Explainable, window: Window) -> CatchExplanation:
    judge, always, everywhere = model.judge(window), np.ones(MOMENTS, bool), np.ones(REGIONS, bool)

    def by_moment(rows: np.ndarray) -> np.ndarray:
        return judge([Shown(row[:MOMENTS], row[MOMENTS:], everywhere) for row in rows])

    def by_region(rows: np.ndarray) -> np.ndarray:
        return judge([Shown(always & row[0], always, row[1:].reshape(REGIONS)) for row in rows])

    base, moments = attribute(by_moment, 2 * MOMENTS, _MOMENT_EVALUATIONS)
    _, regions = attribute(by_region, 1 + everywhere.size, _REGION_EVALUATIONS)
    return CatchExplanation(
        base + moments.sum(), base, moments[:MOMENTS], moments[MOMENTS:], regions[1:].reshape(REGIONS)
    )
