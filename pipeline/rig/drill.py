"""A drill says who gets which pass, in which order."""

from collections.abc import Sequence
from dataclasses import dataclass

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


def plan_throws(plan: DrillPlan, rng: np.random.Generator) -> list[tuple[str, Pass]]:
    """Each athlete gets each quadrant equally often, to within one, in a random order."""
    order = [plan.athletes[n // plan.turn % len(plan.athletes)] for n in range(plan.throws)]
    if not plan.quadrants:
        return [(athlete, plan.aimed) for athlete in order]
    dealt = {
        athlete: iter(rng.permutation(np.resize(rng.permutation(plan.quadrants), order.count(athlete))).tolist())
        for athlete in dict.fromkeys(order)
    }
    offsets_m = rng.uniform(_NEAREST_SHARE * plan.reach_m, plan.reach_m, (plan.throws, 2)).tolist()
    return [(a, plan.aimed.towards(next(dealt[a]), *offset)) for a, offset in zip(order, offsets_m, strict=True)]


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
    def coming(self) -> tuple[str, Pass]:
        return self.throws[self.done]

    def count_throw(self) -> None:
        self.done += 1
        self.awaits_ready = not self.finished and self.coming[0] != self.throws[self.done - 1][0]
