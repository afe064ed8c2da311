"""Scores of held-out predictions, each with its count, its interval and a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 2000
FEW_ITEMS = 30
FEW_GROUPS = 5


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    """95 % interval, from resampling whole groups."""
    baseline: float
    """What a model that knows nothing gets."""

    @property
    def bare(self) -> str:
        return "undefined" if np.isnan(self.value) else f"{self.value:.2f}"

    def __str__(self) -> str:
        return self.bare if np.isnan(self.value) else f"{self.bare} ({self.low:.2f}–{self.high:.2f})"


@dataclass(frozen=True)
class ClassScores:
    count: int
    precision: Estimate
    recall: Estimate
    f1: Estimate


@dataclass(frozen=True)
class Scores:
    confusion: list[list[int]]
    """[label][predicted]"""
    groups: int
    balanced_accuracy: Estimate
    accuracy: Estimate
    classes: tuple[ClassScores, ClassScores]
    """By label. Their baseline is a coin."""

    @property
    def count(self) -> int:
        return sum(scores.count for scores in self.classes)

    def caution(self, group_name: str) -> str | None:
        """Why the scores are too weak to trust, if they are."""
        if self.groups < FEW_GROUPS:
            return f"Too weak to trust: the score rests on {self.groups} held-out {group_name}."
        if (fewest := min(scores.count for scores in self.classes)) < FEW_ITEMS:
            return f"Too weak to trust: the rarer class has only {fewest} held-out examples."
        if not self.balanced_accuracy.low > 0.5:
            return "Not shown to beat a coin: the interval of balanced accuracy includes 0.50."
        # A few groups can agree by chance, which narrows the interval. So the count of examples is checked too.
        coin_spread = np.sqrt(sum(1 / scores.count for scores in self.classes)) / 4
        if self.balanced_accuracy.value < 0.5 + 1.96 * coin_spread:
            return f"Not shown to beat a coin: on {self.count:,} examples, one could score this by luck."
        return None


def score(labels: np.ndarray, predicted: np.ndarray, groups: Sequence[str]) -> Scores:
    _, group_of = np.unique(groups, return_inverse=True)
    by_group = np.zeros((group_of.max() + 1, 4))
    np.add.at(by_group, (group_of, 2 * labels.astype(int) + predicted), 1)
    # Groups with equal counts are interchangeable, which makes 25,000 of them as quick as 25.
    kinds, uses = np.unique(by_group, axis=0, return_counts=True)
    resampled = np.random.default_rng(0).multinomial(len(by_group), uses / uses.sum(), RESAMPLES) @ kinds
    confusion = np.vstack([by_group.sum(axis=0), resampled]).reshape(-1, 2, 2)
    right, actual, called = confusion.diagonal(axis1=1, axis2=2), confusion.sum(axis=2), confusion.sum(axis=1)
    with np.errstate(invalid="ignore"):
        recall, precision, f1 = right / actual, right / called, 2 * right / (actual + called)
    share = actual[0] / actual[0].sum()
    drop, catch = (
        ClassScores(
            int(actual[0, label]),
            _estimate(precision[:, label], share[label], called[0, label]),
            _estimate(recall[:, label], 0.5, actual[0, label]),
            _estimate(f1[:, label], share[label] / (share[label] + 0.5), actual[0, label]),
        )
        for label in (0, 1)
    )
    return Scores(
        confusion[0].astype(int).tolist(),
        len(by_group),
        _estimate(recall.mean(axis=1), 0.5, 2 * actual[0].min()),
        _estimate(right.sum(axis=1) / actual.sum(axis=1), share.max(), actual[0].sum()),
        (drop, catch),
    )


def _estimate(values: np.ndarray, baseline: float, count: float) -> Estimate:
    """`values` is the score itself, then its resamples. It rests on `count` examples."""
    low, high = (np.nan, np.nan) if np.isnan(values[0]) else np.nanpercentile(values, (2.5, 97.5))
    if values[0] in (0, 1):  # every resample is the same, so the exact binomial bound stands in
        margin = 1 - 0.025 ** (1 / max(count, 1))
        low, high = max(values[0] - margin, 0), min(values[0] + margin, 1)
    return Estimate(float(values[0]), float(low), float(high), float(baseline))


def class_weights(labels: np.ndarray) -> np.ndarray:
    """(items,) weights with a mean of 1, under which both classes count the same."""
    return (len(labels) / (2 * np.maximum(np.bincount(labels, minlength=2), 1)))[labels]


def balanced_fit(labels: np.ndarray, probabilities: np.ndarray) -> tuple[float, float]:
    """Cross-entropy and accuracy, with both classes counting the same."""
    weights = class_weights(labels)
    of_truth = np.clip(np.where(labels == 1, probabilities, 1 - probabilities), 1e-7, 1)
    right = (probabilities >= 0.5) == labels
    return float(np.average(-np.log(of_truth), weights=weights)), float(np.average(right, weights=weights))
