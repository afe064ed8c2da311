"""A script tells one simulated throw.

Seconds count from the release. Places are in metres from the athlete's feet: x to their left, y up, and z towards the
machine.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from pipeline.catch.attempts import DEFAULT_SUBCLASSES, Outcome
from pipeline.catch.passes import Pass, quadrant_signs

CHEST_M = 1.35
BALL_RADIUS_M = 0.11
_GRAVITY = 9.81
_MACHINE_HEIGHT_M = 1.0
_HANDS_AHEAD_M = (0.2, 0.25, 0.45)  # of the chest: with the ball held, waiting for it, and reaching for it
_STORIES = {"clean": 0.44, "bobble": 0.16, "drop": 0.18, "bobble and drop": 0.08, "late drop": 0.14}
"""Each story is told with this chance."""
_BOBBLES = ("bobble", "bobble and drop")
_DROPS = ("drop", "bobble and drop", "late drop")
RUN_S = 0.9
"""A running athlete is at speed for about this long either side of the touch."""
_RUN_M = 1.1  # either side of where the ball arrives
_JUMP_M = 0.45
_SWAY_M, _SWAY_RAD_S = 0.02, 2.1
_REBOUND = 0.45  # the share of its speed that a ball keeps when it bounces
_ROLL_S = 0.6  # once it has landed, a loose ball's speed along the ground dies away over about this long
_TOSS_CHANCE = 0.35  # that the athlete tosses a caught ball back
_TOSS_M_S = ((-1.5, 3.5, 6.0), (1.5, 5.5, 9.0))  # the least and the greatest velocity of a toss
_REACHES_M = (0.1, 0.5)  # this and the next four are ranges to draw from
_HOPS_S = (0.3, 0.48)
_FLIGHT_SHARES = (0.95, 1.08)
_LATE_DROPS_S = (0.6, 1.3)
_HOLDS_BEFORE_TOSS_S = (1.0, 1.6)


@dataclass(frozen=True)
class Script:
    """A script says where the athlete and the ball are at each moment, and how the throw ends."""

    thrown: Pass
    style: str
    story: str
    reach_m: tuple[float, float]
    """It says where the ball arrives, from the chest."""
    touches_s: tuple[float, ...]
    """The first touch is followed by one for each bobble."""
    lost_s: float | None
    """It says when a dropped ball leaves the hands for good."""
    tossed_s: float | None
    """It says when the athlete tosses a caught ball back."""
    leaving_m_s: tuple[float, float, float]
    """A lost or tossed ball leaves the hands with this velocity."""
    seed: int

    @property
    def outcome(self) -> Outcome:
        return Outcome.CATCH if self.lost_s is None else Outcome.DROP

    @property
    def touch_s(self) -> float:
        return self.touches_s[0]

    @property
    def side(self) -> float:
        """Return 1 if the ball arrives on the athlete's left, and -1 if on their right."""
        aside_m, _ = self.reach_m
        return np.sign(aside_m)

    @property
    def let_go_s(self) -> float | None:
        """Return when the ball is lost or tossed back, or None if the athlete keeps it."""
        return self.tossed_s if self.lost_s is None else self.lost_s

    def pace(self, time_s: float) -> float:
        """Return how fast the athlete moves, from 0 for standing to 1 for running."""
        return 1 - float(np.tanh((time_s - self.touch_s) / RUN_S)) ** 2 if self.style == "run" else 0

    def chest(self, time_s: float) -> np.ndarray:
        since = time_s - self.touch_s
        run = _RUN_M * np.tanh(since / RUN_S) * self.side if self.style == "run" else 0
        lift = max(_JUMP_M - _GRAVITY / 2 * since**2, 0) if self.style == "jump" else 0
        return np.array([run + _SWAY_M * np.sin(_SWAY_RAD_S * time_s + self.seed), CHEST_M + lift, 0])

    def hands(self, time_s: float) -> np.ndarray:
        """They reach out for the ball, and bring it in."""
        held_m, waiting_m, reaching_m = _HANDS_AHEAD_M
        times = self.touch_s + np.array([-0.6, -0.1, 0.05, 0.6])
        out, lowered_m = np.interp(time_s, times, [0, 1, 1, 0.15]), np.interp(time_s, times[:2], [0.35, 0])
        ahead_m = np.interp(time_s, times, [waiting_m, reaching_m, reaching_m, held_m])
        aside_m, up_m = self.reach_m
        return self.chest(time_s) + np.array([out * aside_m, out * up_m - lowered_m, ahead_m])

    def ball(self, time_s: float) -> np.ndarray | None:
        """Return where it is, or None before the release."""
        if time_s < 0:
            return None
        if time_s < self.touch_s:
            machine = np.array([0, _MACHINE_HEIGHT_M, self.thrown.distance_m])
            straight = machine + (self.hands(self.touch_s) - machine) * time_s / self.touch_s
            return straight + np.array([0, _rise_m(time_s, 0, self.touch_s), 0])
        if self.let_go_s is not None and time_s >= self.let_go_s:
            return self._loose(time_s, self.let_go_s)
        hop_m = sum(_rise_m(time_s, *hop_s) for hop_s in pairwise(self.touches_s))
        return self.hands(time_s) + np.array([0.3 * hop_m, hop_m, 0])

    def is_in_flight(self, time_s: float) -> bool:
        """Say whether the ball is in the air and in nobody's hands."""
        if 0 <= time_s < self.touches_s[-1]:
            return True
        return self.let_go_s is not None and self.let_go_s <= time_s < self.bounces_s[-1][0]

    @cached_property
    def bounces_s(self) -> list[tuple[float, float]]:
        """Return when the ball hits the ground, and how fast."""
        if self.let_go_s is None:
            return []
        rising = self.leaving_m_s[1]
        speed = float(np.sqrt(rising**2 + 2 * _GRAVITY * (self.hands(self.let_go_s)[1] - BALL_RADIUS_M)))
        bounces = [(self.let_go_s + (rising + speed) / _GRAVITY, speed)]
        for _ in range(2):
            time_s, speed = bounces[-1]
            bounces.append((time_s + 2 * _REBOUND * speed / _GRAVITY, _REBOUND * speed))
        return bounces

    def _loose(self, time_s: float, let_go_s: float) -> np.ndarray:
        landings_s = [landing_s for landing_s, _ in self.bounces_s]
        falling_s, landed_s = min(time_s, landings_s[0]) - let_go_s, max(time_s - landings_s[0], 0)
        rolling_s = _ROLL_S * (1 - np.exp(-landed_s / _ROLL_S))
        place = self.hands(let_go_s) + np.array(self.leaving_m_s) * (falling_s + rolling_s)
        if landed_s:
            place[1] = BALL_RADIUS_M + sum(_rise_m(time_s, *hop_s) for hop_s in pairwise(landings_s))
        else:
            place[1] -= _GRAVITY / 2 * falling_s**2
        return place


def _rise_m(time_s: float, start_s: float, end_s: float) -> float:
    """Return how far a ball in free flight is above the straight line between the two ends of that flight."""
    return max(_GRAVITY / 2 * (time_s - start_s) * (end_s - time_s), 0)


def write_script(thrown: Pass, rng: np.random.Generator, story: str = "") -> Script:
    story = story or str(rng.choice(list(_STORIES), p=list(_STORIES.values())))
    style = str(rng.choice(DEFAULT_SUBCLASSES))
    signs = rng.choice([-1, 1], 2)
    if thrown.quadrant:
        signs = np.array(quadrant_signs(thrown.quadrant))
    aside, up = (signs * rng.uniform(*_REACHES_M, 2)).tolist()
    bobbles = rng.integers(1, 3)
    hops = rng.uniform(*_HOPS_S, bobbles if story in _BOBBLES else 0)
    touches_s = thrown.flight_s * rng.uniform(*_FLIGHT_SHARES) + np.r_[0, np.cumsum(hops)]
    late_s = touches_s[0] + rng.uniform(*_LATE_DROPS_S)
    lost_s = None
    if story in _DROPS:
        lost_s = float(late_s if story == "late drop" else touches_s[-1])
    sideways = rng.choice([-1, 1]) * rng.uniform(1.2, 3)
    upwards = rng.uniform(-2.5, -0.5 if story == "late drop" else 1)
    seed = int(rng.integers(2**31))
    leaving = np.array([sideways, upwards, rng.uniform(0.3, 2)])
    tossed_s = None
    if lost_s is None and rng.random() < _TOSS_CHANCE:
        tossed_s, leaving = float(touches_s[-1] + rng.uniform(*_HOLDS_BEFORE_TOSS_S)), rng.uniform(*_TOSS_M_S)
    return Script(
        thrown, style, story, (aside, up), tuple(touches_s.tolist()), lost_s, tossed_s, tuple(leaving.tolist()), seed
    )
