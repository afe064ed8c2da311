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
from models.options import Settings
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
_FEWEST_WITH_PORTABLE_VIEWS = 8
"""Portable views are used if so many of each class have them."""
_SHRINK_BESIDE_PORTABLE_VIEWS = 50.0
"""A tied view then keeps a weight only if it tells much that they do not."""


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
    portable_views: tuple[str, ...] = ()
    """An example has all of these views or none. They carry over to new places, where `tied_view` may mislead.

    Examples that have them are judged by weights of their own again. Those are fitted where the examples were filmed,
    which flatters the tied view, so it is held back there.
    """
    tied_view = ""

    has_features = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._experts: dict[ExpertSpec, Expert] = {}

    @property
    def is_fitted(self) -> bool:
        return bool(self._experts)

    def named_features(self, inputs: Features) -> dict[str, np.ndarray]:
        """The columns of each view are numbered, unless a model knows better names."""
        views = dict.fromkeys(spec.view for spec in self.expert_specs if spec.view in inputs)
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
        self._experts = {}
        unseen, chosen = np.zeros((len(rows), 0)), []
        is_portable = _has_enough(labels[rows][self._has_portable(inputs, rows)], _FEWEST_WITH_PORTABLE_VIEWS)
        specs = [spec for spec in self.expert_specs if is_portable or spec.view not in self.portable_views]
        for spec in progress.over(specs, "Fitting expert"):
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

    @property
    def uses_portable_views(self) -> bool:
        return any(spec.view in self.portable_views for spec in self._experts)

    def _skill(self, inputs: Features, examples: Examples, rows: np.ndarray, unseen: np.ndarray) -> np.ndarray:
        """Return for each set of weights whether it beats a coin on groups that its experts did not see."""
        labels, groups, lacks = examples.labels[rows], np.array(examples.groups)[rows], self._lacks(inputs, rows)

        def least_accuracy(judged: np.ndarray, case: int) -> float:
            probabilities = self._probabilities(unseen[judged], np.full(judged.sum(), case))
            return score(labels[judged], probabilities >= self.threshold, groups[judged].tolist()).balanced_accuracy.low

        def with_and_without(among: np.ndarray, portable: bool) -> list[bool]:
            complete, lacking = _case(lacks=False, portable=portable), _case(lacks=True, portable=portable)
            if not any(spec.view == self.optional_view for spec in self._experts):
                return [least_accuracy(among, lacking) > COIN_SCORE] * 2
            if _has_enough(labels[among & lacks], _FEWEST_THAT_LACK_A_VIEW):
                without = least_accuracy(among & lacks, lacking) > COIN_SCORE
            else:
                without = least_accuracy(among, lacking) > _CLEARLY_ABOVE_A_COIN
            if not _has_enough(labels[among & ~lacks], 1):
                return [without, without]
            return [least_accuracy(among & ~lacks, complete) > COIN_SCORE, without]

        skills = with_and_without(np.ones(len(rows), bool), portable=False)
        if self.uses_portable_views:
            skills += with_and_without(self._has_portable(inputs, rows), portable=True)
        return np.array(skills)

    def beats_chance(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        return self._skilled[self._cases(inputs, rows)]

    def _weigh(
        self, inputs: Features, labels: np.ndarray, rows: np.ndarray, unseen: np.ndarray, progress: Progress
    ) -> None:
        """Each expert that joins is a point on the learning curves."""
        views, lacks = np.array([spec.view for spec in self._experts]), self._lacks(inputs, rows)
        is_optional = views == self.optional_view

        def with_and_without(among: np.ndarray, kept: np.ndarray, shrinks: np.ndarray) -> list[np.ndarray]:
            without = _blend(np.where(kept & ~is_optional, unseen, 0)[among], labels[rows][among], shrinks)
            complete = among & ~lacks
            if not (is_optional.any() and _has_enough(labels[rows][complete], 1)):
                return [without, without]
            return [_blend(np.where(kept, unseen, 0)[complete], labels[rows][complete], shrinks), without]

        every_row, every_view = np.ones(len(rows), bool), np.ones(len(views), bool)
        blends = with_and_without(every_row, ~np.isin(views, self.portable_views), np.full(len(views), _SHRINK))
        if self.uses_portable_views:
            shrinks = np.where(views == self.tied_view, _SHRINK_BESIDE_PORTABLE_VIEWS, _SHRINK)
            blends += with_and_without(self._has_portable(inputs, rows), every_view, shrinks)
        self._blends, cases = np.stack(blends), self._cases(inputs, rows)
        fits = [self._probabilities(odds, cases) for odds in (self._log_odds(inputs, rows), unseen)]
        seen, held = (balanced_fit(labels[rows], expit(logit(each) - logit(self.threshold))) for each in fits)
        progress.deliver(Epoch.of(len(self._experts), training=seen, validation=held))

    def _lacks(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        return np.isnan(inputs[self.optional_view][rows, 0]) if self.optional_view else np.zeros(len(rows), bool)

    def _has_portable(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        """Inputs may leave out the portable views altogether."""
        view = next((view for view in self.portable_views if view in inputs), None)
        return ~np.isnan(inputs[view][rows, 0]) if view else np.zeros(len(rows), bool)

    def _cases(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        """Return (rows,) which set of weights judges each."""
        portable = self._has_portable(inputs, rows) & self.uses_portable_views
        return np.array(list(map(_case, self._lacks(inputs, rows).tolist(), portable.tolist())), int)

    def _log_odds(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        views = {spec.view: inputs[spec.view][rows] for spec in self._experts}
        odds = []
        for spec, expert in self._experts.items():
            view = views[spec.view]
            lacks_it = np.isnan(view[:, 0])
            odds.append(np.where(lacks_it, 0, expert.log_odds(np.nan_to_num(view))))
        return np.stack(odds, axis=1)

    def _probabilities(self, odds: np.ndarray, cases: np.ndarray) -> np.ndarray:
        blends = self._blends[cases]
        weights, intercepts = blends[:, :-1], blends[:, -1]
        return expit((odds * weights).sum(axis=1) + intercepts).clip(*_PROBABILITY_LIMITS)

    def predict(self, inputs: Features, rows: np.ndarray) -> np.ndarray:
        return self._probabilities(self._log_odds(inputs, rows), self._cases(inputs, rows))

    def weights(self) -> dict[str, np.ndarray]:
        arrays = {"threshold": np.array(self.threshold), "blends": self._blends, "skilled": self._skilled}
        for spec, expert in self._experts.items():
            arrays |= expert_arrays(spec.name, expert)
        return arrays

    def restore(self, weights: Mapping[str, np.ndarray]) -> None:
        self.threshold, self._blends = float(weights["threshold"]), weights["blends"]
        present = [spec for spec in self.expert_specs if any(name.startswith(f"{spec.name}/") for name in weights)]
        self._experts = {spec: restore_expert(spec.name, spec.kind, weights) for spec in present}
        cases = _case(lacks=True, portable=self.uses_portable_views) + 1
        if not present or self._blends.shape != (cases, len(present) + 1):
            raise ValueError("the blend does not fit the experts")
        self._skilled = weights["skilled"].astype(bool).reshape(cases)


def _case(lacks: bool, portable: bool) -> int:
    """Return which set of weights is for examples that lack the optional view or not, and have the portable ones."""
    return (2 if portable else 0) + (1 if lacks else 0)


def _has_enough(labels: np.ndarray, of_each_class: int) -> bool:
    return bool(np.bincount(labels, minlength=2).min() >= of_each_class)


def expert_arrays(name: str, expert: Expert) -> dict[str, np.ndarray]:
    return {f"{name}/{field.name}": getattr(expert, field.name) for field in fields(expert)}


def restore_expert(name: str, kind: type[Linear] | type[Forest], weights: Mapping[str, np.ndarray]) -> Expert:
    return kind(*(weights[f"{name}/{field.name}"] for field in fields(kind)))


def _blend(odds: np.ndarray, labels: np.ndarray, shrinks: np.ndarray) -> np.ndarray:
    """Return logistic weights, then an intercept.

    No weight is negative: an expert who is worse than chance is ignored.
    """
    from scipy.optimize import minimize

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        weights = values[:-1]
        total = odds @ weights + values[-1]
        error = expit(total) - labels
        cost = (np.logaddexp(0, total) - labels * total).sum() + shrinks * weights @ weights / 2
        return cost, np.r_[odds.T @ error + shrinks * weights, error.sum()]

    bounds = [(0, None)] * odds.shape[1] + [(None, None)]
    return minimize(loss, np.zeros(odds.shape[1] + 1), jac=True, bounds=bounds).x
