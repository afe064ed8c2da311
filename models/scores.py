"""Held-out predictions are scored here, and each score has its count, its interval and a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pipeline.intervals import Z_95, wilson_interval

RESAMPLES = 2000
FEW_ITEMS = 30
FEW_GROUPS = 5
COIN_SCORE = 0.5
"""A coin gets this recall, balanced accuracy and AUC."""
_TAIL = 0.025
"""A 95 % interval leaves out this share on each side."""
_LEAST_PROBABILITY = 1e-7  # keeps a logarithm finite


@dataclass(frozen=True)
class Estimate:
    """An estimate is a score, with its interval and its baseline."""

    value: float
    low: float
    high: float
    """`low` and `high` are the 95 % interval, which allows for examples of one group being alike."""
    baseline: float
    """This is what a model that knows nothing gets."""

    @property
    def bare(self) -> str:
        return "undefined" if np.isnan(self.value) else f"{self.value:.2f}"

    def __str__(self) -> str:
        return self.bare if np.isnan(self.value) else f"{self.bare} ({self.low:.2f}–{self.high:.2f})"


@dataclass(frozen=True)
class ClassScores:
    """A class's scores say how well one of the two classes is called."""

    count: int
    precision: Estimate
    recall: Estimate
    f1: Estimate


@dataclass(frozen=True)
class Scores:
    """Scores say how good a set of calls is."""

    confusion: list[list[int]]
    """The counts are indexed by label, then by what was predicted."""
    groups: int
    balanced_accuracy: Estimate
    accuracy: Estimate
    classes: tuple[ClassScores, ClassScores]
    """They are in the order of the labels. Their baseline is a coin."""

    @property
    def count(self) -> int:
        return sum(scores.count for scores in self.classes)

    @property
    def beats_coin(self) -> bool:
        return self.balanced_accuracy.low > COIN_SCORE

    def caution(self, group_name: str) -> str | None:
        """Say why the scores are too weak to trust, if they are."""
        if self.groups < FEW_GROUPS:
            return f"Too weak to trust: fewer than {FEW_GROUPS} {group_name} were held out."
        if (fewest := min(scores.count for scores in self.classes)) < FEW_ITEMS:
            return f"Too weak to trust: the rarer class has only {fewest} held-out examples."
        if not self.beats_coin:
            return "Not shown to beat a coin: the interval of balanced accuracy includes 0.50."
        return None


@dataclass(frozen=True)
class ChanceScores:
    """Chance scores judge the probabilities themselves, which no threshold changes."""

    auc: Estimate
    """The AUC is how often an example of label 1 gets a higher probability than one of label 0."""
    brier: Estimate
    """The Brier score is the mean squared error of the probabilities.

    Its baseline gives every example the share of label 1.
    """


class Fit(NamedTuple):
    """A fit is the cross-entropy and accuracy of some probabilities, with both classes counting the same."""

    loss: float
    accuracy: float


def confusion_cells(labels: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Return each example's position in a flattened confusion matrix, which has a row for each label."""
    return np.ravel_multi_index((labels.astype(int), predicted.astype(int)), (2, 2))


def score(labels: np.ndarray, predicted: np.ndarray, groups: Sequence[str]) -> Scores:
    _, group_of = np.unique(groups, return_inverse=True)
    by_group = np.zeros((group_of.max() + 1, 4))
    np.add.at(by_group, (group_of, confusion_cells(labels, predicted)), 1)
    # Groups with equal counts are interchangeable, which makes 25,000 of them as quick as 25.
    kinds, uses = np.unique(by_group, axis=0, return_counts=True)
    resampled = np.random.default_rng(0).multinomial(len(by_group), uses / uses.sum(), RESAMPLES) @ kinds
    # (label, call, 1 + resamples). With the long axis last, the sums below are several times as quick.
    confusion = np.ascontiguousarray(np.vstack([by_group.sum(axis=0), resampled]).T).reshape(2, 2, -1)
    right, actual, called = confusion[(0, 1), (0, 1)], confusion.sum(axis=1), confusion.sum(axis=0)
    with np.errstate(invalid="ignore"):
        recall, precision, f1 = right / actual, right / called, 2 * right / (actual + called)
    counts = actual[:, 0]
    share = counts / counts.sum()
    estimate = partial(_estimate, groups=len(by_group))
    negative, positive = (
        ClassScores(
            int(counts[label]),
            estimate(precision[label], share[label], called[label, 0]),
            estimate(recall[label], COIN_SCORE, counts[label]),
            estimate(f1[label], share[label] / (share[label] + COIN_SCORE), counts[label]),
        )
        for label in (0, 1)
    )
    return Scores(
        confusion[:, :, 0].astype(int).tolist(),
        len(by_group),
        estimate(recall.mean(axis=0), COIN_SCORE, _balanced_count(counts)),
        estimate(right.sum(axis=0) / actual.sum(axis=0), share.max(), counts.sum()),
        (negative, positive),
    )


def _balanced_count(counts: np.ndarray) -> float:
    """Return how many examples of one class would be as precise as the mean recall of classes with these counts."""
    return 4 * counts.prod() / counts.sum()


def _estimate(values: np.ndarray, baseline: float, count: float, groups: int) -> Estimate:
    """`values` is the score itself, then its resamples. It rests on `count` examples in so many groups."""
    if np.isnan(value := float(values[0])):
        return Estimate(value, value, value, float(baseline))
    # This gives what `np.nanpercentile` does with less overhead, and a season's breakdown needs thousands.
    ordered = np.sort(values[~np.isnan(values)])
    reach = np.interp(np.array([_TAIL, 1 - _TAIL]) * (len(ordered) - 1), np.arange(len(ordered)), ordered) - value
    low, high = (value + _widening(groups) * reach).clip(0, 1)
    return _no_narrower_than_chance(Estimate(value, float(low), float(high), float(baseline)), count)


def _widening(groups: int) -> float:
    """Return by how much a spread that was measured on so few groups understates an interval, by Student's t."""
    from scipy.special import stdtrit  # SciPy would slow the window's start

    return float(stdtrit(groups - 1, 1 - _TAIL) / Z_95 * np.sqrt(groups / (groups - 1))) if groups > 1 else 1


def _no_narrower_than_chance(estimate: Estimate, count: float) -> Estimate:
    """A few groups can agree by luck, so an interval is at least as wide as that of so many separate examples."""
    count = max(count, 1)
    low, high = wilson_interval(estimate.value, count)
    if estimate.value in (0, 1):  # the exact binomial bound
        margin = 1 - _TAIL ** (1 / count)
        low, high = max(estimate.value - margin, 0), min(estimate.value + margin, 1)
    return replace(estimate, low=float(min(low, estimate.low)), high=float(max(high, estimate.high)))


def share_of_label_1(labels: np.ndarray, groups: Sequence[str]) -> Estimate:
    """It is the accuracy of always calling label 1, and has that score's interval."""
    return score(labels, np.ones(len(labels), int), groups).accuracy


def score_chances(labels: np.ndarray, probabilities: np.ndarray, groups: Sequence[str]) -> ChanceScores:
    """Both classes must be present."""
    positive, counts = labels == 1, np.bincount(labels, minlength=2)
    # For each example, the share of the other class that it is rightly ranked against.
    ranked_rightly = np.empty(len(labels))
    ranked_rightly[positive] = _share_below(probabilities[positive], probabilities[~positive])
    ranked_rightly[~positive] = 1 - _share_below(probabilities[~positive], probabilities[positive])
    area = float(ranked_rightly[positive].mean())
    auc = _by_groups(area, (ranked_rightly - area) / counts[labels], groups, baseline=COIN_SCORE)
    if auc.low == auc.high:  # every example ranks alike, as when all get one probability
        auc = _no_narrower_than_chance(auc, _balanced_count(counts))
    errors, share = np.square(probabilities - labels), positive.mean()
    brier = _by_groups(errors.mean(), (errors - errors.mean()) / len(errors), groups, share * (1 - share))
    return ChanceScores(auc, brier)


def _share_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return for each value the share of `others` that are smaller. A tie counts a half."""
    ordered = np.sort(others)
    return (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / (2 * len(others))


def _by_groups(value: float, influences: np.ndarray, groups: Sequence[str], baseline: float) -> Estimate:
    """Give a score its interval from how far each example pulls it, summed by group (Obuchowski 1997).

    Resampling would need the score again for each resample, which takes seconds at a season's size.
    """
    _, group_of = np.unique(groups, return_inverse=True)
    by_group = np.bincount(group_of, influences)
    reach = Z_95 * max(_widening(len(by_group)) * float(np.linalg.norm(by_group)), float(np.linalg.norm(influences)))
    return Estimate(float(value), float(max(value - reach, 0)), float(min(value + reach, 1)), float(baseline))


def class_weights(labels: np.ndarray) -> np.ndarray:
    """Return (items,) weights with a mean of 1, under which both classes count the same."""
    return (len(labels) / (2 * np.maximum(np.bincount(labels, minlength=2), 1)))[labels]


def balanced_fit(labels: np.ndarray, probabilities: np.ndarray) -> Fit:
    weights = class_weights(labels)
    of_truth = np.clip(np.where(labels == 1, probabilities, 1 - probabilities), _LEAST_PROBABILITY, 1)
    right = (probabilities >= 0.5) == labels
    return Fit(float(np.average(-np.log(of_truth), weights=weights)), float(np.average(right, weights=weights)))
