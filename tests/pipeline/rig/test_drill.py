import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.catch.passes import QUADRANTS, Pass
from pipeline.rig.drill import Drill, DrillPlan, plan_throws
from pipeline.rig.presets import presets, save_presets


@given(st.integers(1, 90), st.integers(1, 4), st.integers(1, 6), st.integers(0, 99))
def test_each_athlete_gets_each_quadrant_equally_often(throws, athletes, turn, seed):
    plan = DrillPlan(Pass(), throws, 8, "ABCD"[:athletes], turn, QUADRANTS)
    dealt = Counter((athlete, thrown.quadrant) for athlete, thrown in plan_throws(plan, np.random.default_rng(seed)))
    assert dealt.total() == throws
    assert all(np.ptp([dealt[athlete, quadrant] for quadrant in QUADRANTS]) <= 1 for athlete in plan.athletes)


def test_the_order_of_quadrants_cannot_be_learnt():
    first, second = ([p.quadrant for _, p in Drill(DrillPlan(Pass(), 40, 8, quadrants=QUADRANTS)).throws] for _ in "12")
    assert first != second and first[:20] != first[20:]


@pytest.mark.parametrize("distance_m", [5, 35])
def test_passes_arrive_in_their_quadrant_within_reach_at_any_distance(distance_m):
    aimed = Pass(azimuth_deg=10, distance_m=distance_m)
    for _, thrown in plan_throws(DrillPlan(aimed, 40, 8, quadrants=QUADRANTS), np.random.default_rng(0)):
        left_m = distance_m * math.tan(math.radians(thrown.azimuth_deg - aimed.azimuth_deg))
        up_m = distance_m * math.tan(math.radians(thrown.elevation_deg - aimed.elevation_deg))
        assert thrown.quadrant == f"{'high' if up_m > 0 else 'low'} {'left' if left_m > 0 else 'right'}"
        assert 0.2 < abs(left_m) < 0.64 and 0.2 < abs(up_m) < 0.64


def test_athletes_take_turns_and_only_a_change_waits_for_ready():
    drill, seen = Drill(DrillPlan(Pass(), 5, 8, ["A", "B"], turn=2)), []
    while not drill.finished:
        seen.append((drill.coming.athlete, drill.awaits_ready))
        drill.count_throw()
    assert seen == [("A", False), ("A", False), ("B", True), ("B", False), ("A", True)]


def test_a_project_keeps_its_presets(project):
    assert [each.name for each in presets(project)] == ["Short", "Medium", "Long"]
    save_presets(project, [Pass("Fade", 12, distance_m=25)])
    assert presets(project) == [Pass("Fade", 12, distance_m=25)]
