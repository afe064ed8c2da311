"""Calibration says whether a run's chances come true, and what other thresholds would give."""

from dataclasses import dataclass

import numpy as np

from models.report import Report
from models.scores import Estimate, share_of_label_1

_MOST_BINS = 8
_FEWEST_IN_A_BIN = 10
_SHIFT_STEP = 0.02


@dataclass(frozen=True)
class CalibrationBin:
    """A bin holds held-out examples that were given about the same chance."""

    count: int
    chance: float
    """This is the mean of the probabilities that they were given."""
    observed: Estimate
    """This is the share of them that have label 1."""
    items: list[str]


@dataclass(frozen=True, eq=False)
class ThresholdCurves:
    """The curves give the scores with every round's threshold moved by the same amount.

    At a shift of 0 they are the headline's.
    """

    shifts: np.ndarray
    recalls: tuple[np.ndarray, np.ndarray]
    """The recalls are in the order of the labels."""

    @property
    def balanced_accuracy(self) -> np.ndarray:
        return np.mean(self.recalls, axis=0)

    def by_name(self, classes: tuple[str, str]) -> dict[str, list[float]]:
        recalls = {f"Recall of {classes[label]}": self.recalls[label].tolist() for label in (1, 0)}
        return recalls | {"Balanced accuracy": self.balanced_accuracy.tolist()}


def calibration_bins(report: Report) -> list[CalibrationBin]:
    """Return equally full bins, from the lowest chances to the highest."""
    rows = sorted(report.held_out, key=report.held_out.__getitem__)
    count = min(_MOST_BINS, max(len(rows) // _FEWEST_IN_A_BIN, 2))
    return [
        CalibrationBin(
            count=len(part),
            chance=float(np.mean([report.held_out[row] for row in part])),
            observed=share_of_label_1(report.examples.labels[part], [report.groups[row] for row in part]),
            items=[report.ids[row] for row in part],
        )
        for part in np.array_split(rows, count)
    ]


def threshold_curves(report: Report) -> ThresholdCurves:
    rows = list(report.held_out)
    probabilities = np.array([report.held_out[row] for row in rows])
    thresholds, labels = np.array([report.thresholds[row] for row in rows]), report.examples.labels[rows]
    # From where everything is called label 1 to where nothing is, in whole steps so that 0 is among them.
    steps = np.arange(np.floor(-thresholds.max() / _SHIFT_STEP), np.ceil((1 - thresholds.min()) / _SHIFT_STEP) + 1)
    shifts = steps * _SHIFT_STEP
    called = probabilities[:, None] >= thresholds[:, None] + shifts
    return ThresholdCurves(shifts, ((~called[labels == 0]).mean(axis=0), called[labels == 1].mean(axis=0)))
