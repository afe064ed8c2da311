"""How a plain tracking table measures the pitch."""

from dataclasses import dataclass, field

from pipeline.soccer.match import Pitch

UNITS_M = {"m": 1.0, "cm": 0.01, "yd": 0.9144, "ft": 0.3048}
ORIGINS = ("centre", "corner")
PITCH_LIMITS_M = (10, 200)


@dataclass(frozen=True)
class Survey:
    pitch: Pitch = field(default_factory=Pitch)
    origin: str = "centre"
    unit: str = "m"
