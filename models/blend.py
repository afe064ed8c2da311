"""Late fusion weighs experts on separate views of an example by how they do on groups that they have not seen."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from models.examples import Examples
from models.experts import Expert, Forest, Linear
from models.learner import Epoch, Learner
from models.scores import COIN_SCORE, balanced_fit, score
from models.splits import Split, inner_folds
from pipeline.cache import Features
from pipeline.errors import SidelineError
from pipeline.progress import Progress

_INNER_FOLDS = 4
_SHRINK = 2.0
"""This is the strength of the penalty that pulls the blend's weights towards zero."""
_FEWEST_THAT_LACK_A_VIEW = 10
"""With so many of each class, skill without the optional view is measured on the examples that really lack it."""
_CLEARLY_ABOVE_A_COIN = 0.6
"""With fewer, it is measured by hiding the view. Really silent video comes from other cameras, hence the margin."""
_PROBABILITY_LIMITS = (0.001, 0.999)


@dataclass(frozen=True)
class ExpertSpec:
    """An expert's spec says which kind of expert is fitted on which view of the examples."""

    view: str
    kind: type[Linear] | type[Forest]
    grid: tuple[float, ...]
    """These values of its one setting are tried."""

    @property
    def name(self) -> str:
        return f"{self.view} {self.kind.__name__.lower()}"


@contextmanager
def _small_fits() -> Iterator[None]:
    """On matrices this small, threads only wait for each other, and checking arguments takes as long as fitting."""
    from sklearn import config_context

    with threadpool_limits(1), config_context(assume_finite=True, skip_parameter_validation=True):
        yield


class BlendOfExperts(Learner[Features]):
    """A blend is a weighted sum of several small classifiers' log odds.

    Its inputs are views by name, each (examples, features), with a row of NaN where an example lacks the view.
    Its probabilities are calibrated, and its threshold is the share of label 1, which balances the classes.
    """

    expert_specs: tuple[ExpertSpec, ...]
    optional_view = ""
    """Some examples lack this view. They are judged by weights of their own."""

    has_features = True

    def named_features(self, inputs: Features) -> dict[str, np.ndarray]:
        """The columns of each view are numbered, unless a model knows better names."""
        views = dict.fromkeys(spec.view for spec in self.expert_specs)
        return {f"{view}_{number}": column for view in views for number, column in enumerate(inputs[view].T)}

    def fit(self, inputs: Features, examples: Examples, split: Split, progress: Progress) -> None:
        with _small_fits():
            self._fit(inputs, examples, split.seen, progress)

    def refit(self, inputs: Features, examples: Examples, progress: Progress) -> None:
        with _small_fits():
            self._fit(inputs, examples, examples.labelled, progress)

    def _fit(self, inputs: Features, examples: Examples, rows: np.ndarray, progress: Progress) -> None:
        folds, labels = inner_folds(examples, rows, _INNER_FOLDS, self.seed), examples.labels
        self.threshold = float(labels[rows].mean())
        self._experts: dict[ExpertSpec, Expert] = {}
        unseen, chosen = np.zeros((len(rows), 0)), []
        for spec in progress.over(self.expert_specs, "Fitting expert"):
            x = inputs[spec.view]
            has = ~np.isnan(x[:, 0])
            if any(len(np.unique(labels[fit[has[fit]]])) < 2 for fit, _ in folds):
                continue
            tried = np.zeros((len(spec.grid), len(examples)))
            for odds, setting in zip(tried, spec.grid, strict=True):
                for fit, judge in folds:
                    fit, judge = fit[has[fit]], judge[has[judge]]
                    odds[judge] = spec.kind.fit(x[fit], labels[fit], setting, self.seed).log_odds(x[judge])
            usable = rows[has[rows]]
            best = int(np.argmin([balanced_fit(labels[usable], expit(odds[usable])).loss for odds in tried]))
            self._experts[spec] = spec.kind.fit(x[usable], labels[usable], spec.grid[best], self.seed)
            if len(spec.grid) > 1:
                chosen.append(f"{spec.name} {spec.grid[best]:g}")
            unseen = np.c_[unseen, tried[best, rows]]
            self._weigh(inputs, labels, rows, unseen, progress)
        if not self._experts:
            raise SidelineError(f"Both classes must be spread over more {examples.group_name}")
        self.chosen = ", ".join(chosen)
        self._skilled = self._skill(inputs, examples, rows, unseen)

    def _skill(self, inputs: Features, examples: Examples, rows: np.ndarray, unseen: np.ndarray) -> np.ndarray:
        """Return whether it beats a coin on groups that its experts did not see: with the optional view and without."""
        labels, groups, lacks = examples.labels[rows], np.array(examples.groups)[rows], self._lacks(inputs, rows)

        def least_accuracy(judged: np.ndarray, lacking: bool) -> float:
            probabilities = self._probabilities(unseen[judged], np.full(judged.sum(), lacking))
            return score(labels[judged], probabilities >= self.threshold, groups[judged].tolist()).balanced_accuracy.low

        everything = np.ones(len(rows), bool)
        if not any(spec.view == self.optional_view for spec in self._experts):
            return np.full(2, least_accuracy(everything, lacking=True) > COIN_SCORE)
        if np.bincount(labels[lacks], minlength=2).min() >= _FEWEST_THAT_LACK_A_VIEW:
            without = least_accuracy(lacks, lacking=True) > COIN_SCORE
        else:
            without = least_accuracy(everything, lacking=True) > _CLEARLY_ABOVE_A_COIN
        return np.array([least_accuracy(~lacks, lacking=False) > COIN_SCORE, without])

    def beats_chance(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        return self._skilled[self._lacks(inputs, rows).astype(int)]

    def _weigh(
        self, inputs: Features, labels: np.ndarray, rows: np.ndarray, unseen: np.ndarray, progress: Progress
    ) -> None:
        """Each expert that joins is a point on the learning curves."""
        lacks, kept = self._lacks(inputs, rows), [spec.view != self.optional_view for spec in self._experts]
        without = _blend(np.where(kept, unseen, 0), labels[rows])
        self._blends = np.stack([without if all(kept) else _blend(unseen[~lacks], labels[rows][~lacks]), without])
        fits = [self._probabilities(odds, lacks) for odds in (self._log_odds(inputs, rows), unseen)]
        seen, held = (balanced_fit(labels[rows], expit(logit(each) - logit(self.threshold))) for each in fits)
        progress.deliver(Epoch.of(len(self._experts), training=seen, validation=held))

    def _lacks(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        return np.isnan(inputs[self.optional_view][rows, 0]) if self.optional_view else np.zeros(len(rows), bool)

    def _log_odds(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        views = {spec.view: inputs[spec.view][rows] for spec in self._experts}
        odds = []
        for spec, expert in self._experts.items():
            view = views[spec.view]
            lacks_it = np.isnan(view[:, 0])
            odds.append(np.where(lacks_it, 0, expert.log_odds(np.nan_to_num(view))))
        return np.stack(odds, axis=1)

    def _probabilities(self, odds: np.ndarray, lacks: np.ndarray) -> np.ndarray:
        blends = self._blends[lacks.astype(int)]
        weights, intercepts = blends[:, :-1], blends[:, -1]
        return expit((odds * weights).sum(axis=1) + intercepts).clip(*_PROBABILITY_LIMITS)

    def predict(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        return self._probabilities(self._log_odds(inputs, rows), self._lacks(inputs, rows))

    def weights(self) -> dict[str, np.ndarray]:
        arrays = {"threshold": np.array(self.threshold), "blends": self._blends, "skilled": self._skilled}
        for spec, expert in self._experts.items():
            arrays |= expert_arrays(spec.name, expert)
        return arrays

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        self.threshold, self._blends = float(weights["threshold"]), weights["blends"]
        present = [spec for spec in self.expert_specs if any(name.startswith(f"{spec.name}/") for name in weights)]
        self._experts = {spec: restore_expert(spec.name, spec.kind, weights) for spec in present}
        if not present or self._blends.shape != (2, len(present) + 1):
            raise ValueError("the blend does not fit the experts")
        self._skilled = weights["skilled"].astype(bool).reshape(2)


def expert_arrays(name: str, expert: Expert) -> dict[str, np.ndarray]:
    return {f"{name}/{field.name}": getattr(expert, field.name) for field in fields(expert)}


def restore_expert(name: str, kind: type[Linear] | type[Forest], weights: Mapping[str, np.ndarray]) -> Expert:
    return kind(*(weights[f"{name}/{field.name}"] for field in fields(kind)))


def _blend(odds: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return logistic weights, then an intercept.

    No weight is negative: an expert who is worse than chance is ignored.
    """
    from scipy.optimize import minimize

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        weights = values[:-1]
        total = odds @ weights + values[-1]
        error = expit(total) - labels
        cost = (np.logaddexp(0, total) - labels * total).sum() + _SHRINK * weights @ weights / 2
        return cost, np.r_[odds.T @ error + _SHRINK * weights, error.sum()]

    bounds = [(0, None)] * odds.shape[1] + [(None, None)]
    return minimize(loss, np.zeros(odds.shape[1] + 1), jac=True, bounds=bounds).x
