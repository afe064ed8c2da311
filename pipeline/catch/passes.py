"""Passes say how balls are thrown, and three of them come as presets."""

import math
from dataclasses import dataclass, replace

SOUND_M_S = 343.0
_FURTHEST_M = 55  # from the microphone to the athlete
LONGEST_SOUND_DELAY_S = _FURTHEST_M / SOUND_M_S
QUADRANTS = ("high left", "high right", "low left", "low right")
"""The quadrants lie around the chest, and are named by the athlete's own left and right."""
_LEFT_QUADRANTS = ("high left", "low left")
_HIGH_QUADRANTS = ("high left", "high right")


def quadrant_signs(quadrant: str) -> tuple[int, int]:
    """Return 1 for the athlete's left or -1 for their right, and then 1 for high or -1 for low."""
    return (1 if quadrant in _LEFT_QUADRANTS else -1), (1 if quadrant in _HIGH_QUADRANTS else -1)


@dataclass(frozen=True, slots=True)
class Pass:
    """A pass says how one ball is thrown: its direction, speed, spin and distance."""

    name: str = ""
    azimuth_deg: float = 0.0
    """A positive azimuth is to the machine's right."""
    elevation_deg: float = 15.0
    speed_m_s: float = 20.0
    spin_rpm: float = 500.0
    distance_m: float = 20.0
    quadrant: str = ""
    release_s: float | None = None
    """It says when it left the machine, in its recording."""

    @property
    def flight_s(self) -> float:
        return self.distance_m / (self.speed_m_s * math.cos(math.radians(self.elevation_deg)))

    @property
    def sound_delay_s(self) -> float:
        return self.distance_m / SOUND_M_S

    def towards(self, quadrant: str, aside_m: float, up_m: float) -> "Pass":
        """Turn a pass from the chest to a quadrant. The athlete faces the machine, so their left is its right."""
        leftward, upward = quadrant_signs(quadrant)
        aside_m, up_m = aside_m * leftward, up_m * upward
        return replace(
            self,
            azimuth_deg=round(self.azimuth_deg + math.degrees(math.atan2(aside_m, self.distance_m)), 1),
            elevation_deg=round(self.elevation_deg + math.degrees(math.atan2(up_m, self.distance_m)), 1),
            quadrant=quadrant,
        )

    def __str__(self) -> str:
        return ", ".join(filter(None, (f"{self.distance_m:g} m", f"{self.speed_m_s:g} m/s", self.quadrant)))


DEFAULT_PRESETS = (
    Pass("Short", elevation_deg=11, speed_m_s=16, spin_rpm=400, distance_m=10, azimuth_deg=0),
    Pass("Medium", elevation_deg=15, speed_m_s=20, spin_rpm=500, distance_m=20, azimuth_deg=0),
    Pass("Long", elevation_deg=20, speed_m_s=23, spin_rpm=600, distance_m=35, azimuth_deg=0),
)
