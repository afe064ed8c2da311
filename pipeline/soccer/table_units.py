"""A plain tracking table says nothing of its units, so the user can state them."""

from dataclasses import dataclass, field

from pipeline.soccer.match import Pitch

UNITS_M = {"m": 1.0, "cm": 0.01, "yd": 0.9144, "ft": 0.3048}
TIME_UNITS_S = {"s": 1.0, "ms": 0.001, "min": 60.0}
GRIDS = ((1.0, 1.0), (100.0, 100.0), (120.0, 80.0))
"""Data is usually published on one of these grids."""
ORIGINS = ("centre", "corner")
PITCH_LIMITS_M = (10, 200)


@dataclass(frozen=True)
class TableUnits:
    """The units say what the numbers in a table's `x`, `y` and `time_s` stand for."""

    pitch: Pitch = field(default_factory=Pitch)
    origin: str = "centre"
    unit: str = "m"
    grid: tuple[float, float] | None = None
    """This is the pitch's length and width in the table's own numbers, such as 120 × 80.

    It takes the place of `unit`.
    """
    swap_axes: bool = False
    """This says whether `y` runs from goal to goal."""
    tick_s: float | None = None
    """This is the seconds that 1 in `time_s` stands for. With None, that is judged from how fast the play is."""
