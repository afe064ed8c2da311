"""Splits divide examples by whole groups, with each class in every part."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from models.examples import Examples
from pipeline.errors import SidelineError

PAPER_SHARES = (0.649, 0.122, 0.229)
"""The catch paper gives these shares to training, validation and test."""
_ROUND_SHARES = (0.55, 0.15, 0.3)
"""A round of the soccer paper's evaluation has these shares."""
MIN_OF_EACH_CLASS = 5
_TRIES = 400
_FEW_TRIES = 3  # or every round would find the same, best-balanced division


@dataclass(frozen=True)
class Split:
    """A split is one division of the examples, as row numbers."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray

    @property
    def seen(self) -> np.ndarray:
        """These rows are all that a model may look at."""
        return np.union1d(self.train, self.validation)


def shortfall(examples: Examples, class_names: Sequence[str], parts: int = 3) -> str | None:
    """Say what is missing before the examples can be divided into `parts`, or None."""
    missing = []
    for label in (1, 0):
        rows = np.flatnonzero(examples.labels == label)
        groups = len({examples.groups[row] for row in rows})
        name = class_names[label]
        if len(rows) < MIN_OF_EACH_CLASS:
            missing.append(f"{MIN_OF_EACH_CLASS - len(rows)} more labelled “{name}” (there are {len(rows)})")
        elif groups < parts:
            missing.append(f"“{name}” in at least {parts} separate {examples.group_name} (it is in {groups})")
    return f"Training needs {' and '.join(missing)}." if missing else None


def single_split(examples: Examples, seed: int) -> list[Split]:
    return [Split(*divide(examples, examples.labelled, PAPER_SHARES, np.random.default_rng(seed)))]


def k_fold(examples: Examples, folds: int, seed: int) -> list[Split]:
    """Every labelled example is in exactly one test part."""
    rng = np.random.default_rng(seed)
    tests = divide(examples, examples.labelled, [1] * folds, rng)
    rests = [np.setdiff1d(examples.labelled, test) for test in tests]
    inner = [divide(examples, rest, PAPER_SHARES[:2], rng) for rest in rests]
    return [Split(train, validation, test) for (train, validation), test in zip(inner, tests, strict=True)]


def repeated_splits(examples: Examples, rounds: int, seed: int) -> list[Split]:
    """Split as the soccer paper does: 30 % is held out, drawn afresh for each round."""
    rng = np.random.default_rng(seed)
    return [Split(*divide(examples, examples.labelled, _ROUND_SHARES, rng, _FEW_TRIES)) for _ in range(rounds)]


def inner_folds(examples: Examples, rows: np.ndarray, most: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return rows to fit and rows to judge by, within `rows`, in as many folds as the groups allow."""
    for folds in range(most, 2, -1):
        with suppress(SidelineError):
            parts = divide(examples, rows, [1] * folds, np.random.default_rng(seed), _FEW_TRIES)
            break
    else:
        parts = divide(examples, rows, [1, 1], np.random.default_rng(seed))
    return [(np.setdiff1d(rows, part), part) for part in parts]


def divide(
    examples: Examples, rows: np.ndarray, shares: Sequence[float], rng: np.random.Generator, tries: int = _TRIES
) -> list[np.ndarray]:
    """Return, of many random divisions by group, the one nearest to giving each part its share of each class."""
    _, group_of = np.unique([examples.groups[row] for row in rows], return_inverse=True)
    counts = np.zeros((group_of.max() + 1, 2))
    np.add.at(counts, (group_of, examples.labels[rows]), 1)
    wanted = np.array(shares) / sum(shares)
    best, least_error = None, np.inf
    for tried in range(_TRIES):
        if tried >= tries and best is not None:
            break
        part_of = _deal(counts, wanted, rng)
        got = np.stack([np.bincount(part_of, column, len(wanted)) for column in counts.T], axis=1)
        if got.all() and (error := np.abs(got / counts.sum(axis=0) - wanted[:, None]).sum()) < least_error:
            best, least_error = part_of, error
    if best is None:
        raise SidelineError(f"Both classes must be spread over more {examples.group_name} before some can be held out")
    return [rows[best[group_of] == part] for part in range(len(wanted))]


def _deal(counts: np.ndarray, wanted: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return a part for each group: a random order, cut at the shares."""
    order = rng.permutation(len(counts))
    sizes = counts[order].sum(axis=1)
    parts = np.searchsorted(np.cumsum(wanted)[:-1], (np.cumsum(sizes) - sizes / 2) / sizes.sum())
    part_of = np.empty(len(counts), int)
    part_of[order] = parts
    for column in counts.T:  # a rare class is dealt out by hand
        holders = order[column[order] > 0]
        if len(np.unique(part_of[holders])) < len(wanted) <= len(holders):
            part_of[holders[: len(wanted)]] = np.arange(len(wanted))
    return part_of
