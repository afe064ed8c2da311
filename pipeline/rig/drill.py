"""A drill says who gets which pass, in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pipeline.catch.passes import QUADRANTS, Pass

MAX_THROWS = 10_000
_NEAREST_SHARE = 0.4  # of the reach, so that every pass is clearly inside its quadrant


@dataclass(frozen=True)
class DrillPlan:
    """A plan is what the operator asks of a drill."""

    aimed: Pass
    """This pass is aimed at the chest."""
    throws: int
    interval_s: float
    athletes: Sequence[str] = ("",)
    turn: int = 5
    """An athlete gets this many throws before the next steps in."""
    quadrants: Sequence[str] = ()
    reach_m: float = 0.6


class PlannedThrow(NamedTuple):
    """A planned throw is one pass of a drill, with the athlete who gets it."""

    athlete: str
    thrown: Pass


def plan_throws(plan: DrillPlan, rng: np.random.Generator) -> list[PlannedThrow]:
    """Each athlete gets each quadrant equally often, to within one, in a random order."""
    order = [plan.athletes[n // plan.turn % len(plan.athletes)] for n in range(plan.throws)]
    if not plan.quadrants:
        return [PlannedThrow(athlete, plan.aimed) for athlete in order]
    dealt = {}
    for athlete in dict.fromkeys(order):
        evenly = np.resize(rng.permutation(plan.quadrants), order.count(athlete))
        dealt[athlete] = iter(rng.permutation(evenly).tolist())
    offsets_m = rng.uniform(_NEAREST_SHARE * plan.reach_m, plan.reach_m, (plan.throws, 2)).tolist()
    return [
        PlannedThrow(athlete, plan.aimed.towards(next(dealt[athlete]), aside_m, up_m))
        for athlete, (aside_m, up_m) in zip(order, offsets_m, strict=True)
    ]


class Drill:
    """A drill holds its throws in their order, and knows how far it has come."""

    def __init__(self, plan: DrillPlan) -> None:
        assert set(plan.quadrants) <= set(QUADRANTS)
        self.throws = plan_throws(plan, np.random.default_rng())
        self.interval_s = plan.interval_s
        self.done = 0
        self.paused = False
        self.awaits_ready = False

    @property
    def finished(self) -> bool:
        return self.done >= len(self.throws)

    @property
    def running(self) -> bool:
        return not (self.finished or self.paused or self.awaits_ready)

    @property
    def coming(self) -> PlannedThrow:
        return self.throws[self.done]

    def count_throw(self) -> None:
        self.done += 1
        self.awaits_ready = not self.finished and self.coming.athlete != self.throws[self.done - 1].athlete
