"""A script tells one simulated throw. Seconds count from the release, and metres from the athlete's feet, y up."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pipeline.catch.attempts import DEFAULT_SUBCLASSES, Outcome
from pipeline.catch.passes import Pass, quadrant_signs

CHEST_M = 1.35
BALL_RADIUS_M = 0.11
_GRAVITY = 9.81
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
_ROLL_S = 0.6  # a loose ball's sideways speed dies away over about this long
_REACHES_M = (0.1, 0.5)  # this and the next three are ranges to draw from
_HOPS_S = (0.3, 0.48)
_FLIGHT_SHARES = (0.95, 1.08)
_LATE_DROPS_S = (0.6, 1.3)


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
    """It says when the ball leaves the hands for good."""
    squirt_m_s: tuple[float, float]
    """A lost ball leaves the hands with this speed, sideways and upwards."""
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

    def chest(self, time_s: float) -> np.ndarray:
        since = time_s - self.touch_s
        run = _RUN_M * np.tanh(since / RUN_S) * self.side if self.style == "run" else 0
        lift = max(_JUMP_M - _GRAVITY / 2 * since**2, 0) if self.style == "jump" else 0
        return np.array([run + _SWAY_M * np.sin(_SWAY_RAD_S * time_s + self.seed), CHEST_M + lift])

    def hands(self, time_s: float) -> np.ndarray:
        """They reach out for the ball, and bring it in."""
        times = self.touch_s + np.array([-0.6, -0.1, 0.05, 0.6])
        out, held = np.interp(time_s, times, [0, 1, 1, 0.15]), np.interp(time_s, times[:2], [-0.35, 0])
        return self.chest(time_s) + out * np.array(self.reach_m) + (0, held)

    def ball(self, time_s: float) -> tuple[np.ndarray, float] | None:
        """Return where it appears and how large, or None before the release."""
        if time_s < 0:
            return None
        if time_s < self.touch_s:
            left = 1 - time_s / self.touch_s
            arc = np.array([np.sign(self.squirt_m_s[0]) * 0.9 * left, 5.5 * left * (1 - left) - 1.6 * left**3])
            return self.hands(self.touch_s) + arc, BALL_RADIUS_M / (1 - 0.8 * left)
        if self.lost_s is not None and time_s >= self.lost_s:
            return self._loose(time_s - self.lost_s), BALL_RADIUS_M
        hop = sum(max(_GRAVITY / 2 * (time_s - a) * (b - time_s), 0) for a, b in pairwise(self.touches_s))
        return self.hands(time_s) + np.array([0.3 * hop, hop]), BALL_RADIUS_M

    @property
    def bounces_s(self) -> list[tuple[float, float]]:
        """Return when the ball hits the ground, and how fast."""
        if self.lost_s is None:
            return []
        rising = self.squirt_m_s[1]
        speed = float(np.sqrt(rising**2 + 2 * _GRAVITY * (self.hands(self.lost_s)[1] - BALL_RADIUS_M)))
        bounces = [(self.lost_s + (rising + speed) / _GRAVITY, speed)]
        for _ in range(2):
            time_s, speed = bounces[-1]
            bounces.append((time_s + 2 * _REBOUND * speed / _GRAVITY, _REBOUND * speed))
        return bounces

    def _loose(self, since_s: float) -> np.ndarray:
        assert self.lost_s is not None
        x, y = self.hands(self.lost_s)
        start_s, rising = 0.0, self.squirt_m_s[1]
        for time_s, speed in self.bounces_s:
            if since_s >= time_s - self.lost_s:
                start_s, rising, y = time_s - self.lost_s, _REBOUND * speed, BALL_RADIUS_M
        y += rising * (since_s - start_s) - _GRAVITY / 2 * (since_s - start_s) ** 2
        return np.array([x + self.squirt_m_s[0] * _ROLL_S * (1 - np.exp(-since_s / _ROLL_S)), max(y, BALL_RADIUS_M)])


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
    squirt = (
        float(rng.choice([-1, 1]) * rng.uniform(1.2, 3)),
        float(rng.uniform(-2.5, -0.5 if story == "late drop" else 1)),
    )
    return Script(
        thrown, style, story, (aside, up), tuple(touches_s.tolist()), lost_s, squirt, int(rng.integers(2**31))
    )
