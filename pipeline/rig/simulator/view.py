"""A view is the simulated camera: where it stands, how it shakes, and where a place appears in its picture."""

from typing import NamedTuple

import numpy as np

from pipeline.rig.simulator.staging import Angle, Staging


class _Framing(NamedTuple):
    """Each field is a range to draw from."""

    turn_deg: tuple[float, float]
    """The camera stands this far round the athlete from the machine."""
    heights_per_m: tuple[float, float]
    """A metre at the athlete fills this share of the picture's height."""
    off_centre: tuple[float, float]
    """The athlete stands this share of the width away from the middle, to leave room for the flight."""


_FRAMINGS = {
    Angle.MACHINE: _Framing((3, 7), (0.17, 0.25), (-0.08, 0.08)),
    Angle.OBLIQUE: _Framing((30, 55), (0.14, 0.21), (0.08, 0.22)),
    Angle.SIDE: _Framing((80, 100), (0.12, 0.17), (0.15, 0.27)),
    Angle.BEHIND: _Framing((135, 160), (0.15, 0.23), (0.05, 0.2)),
}
_DISTANCES_M = (8, 16)  # of a camera that is not on the machine; this and the next three are ranges to draw from
_HEIGHTS_M = (1.2, 2.2)
_FEET_SHARES = (0.8, 0.88)  # of the picture's height
_SHAKES_HZ = ((0.2, 0.9, 3.0), (0.5, 1.8, 6.0))  # a hand drifts, sways and trembles
_SHAKE_SHARES = np.array([0.02, 0.008, 0.002])  # of the picture's height, at most, for each of those
_FIELD_BEHIND_M = 25  # the ground reaches this far behind the athlete


class View:
    """A view is a level pinhole camera that is aimed at the athlete."""

    def __init__(self, size: tuple[int, int], staging: Staging, pass_m: float, rng: np.random.Generator) -> None:
        width, height = self.size = size
        framing, side = _FRAMINGS[staging.angle], rng.choice([-1, 1])
        turn = side * np.radians(rng.uniform(*framing.turn_deg))
        self.rightwards = np.array([np.cos(turn), 0, -np.sin(turn)])
        self.forwards = np.array([-np.sin(turn), 0, -np.cos(turn)])
        distance_m = pass_m if staging.angle == Angle.MACHINE else rng.uniform(*_DISTANCES_M)
        height_m, pixels_per_m = rng.uniform(*_HEIGHTS_M), height * rng.uniform(*framing.heights_per_m)
        self._distance_m, self._focal_px = distance_m, pixels_per_m * distance_m
        self._position = np.array([0, height_m, 0]) - distance_m * self.forwards
        self._axes = np.array([self.rightwards, [0, -1, 0], self.forwards]).T
        feet = np.array([width * (0.5 + side * rng.uniform(*framing.off_centre)), height * rng.uniform(*_FEET_SHARES)])
        self._vanishing_point = feet - (0, height_m * pixels_per_m)
        self._shakes_rad_s = 2 * np.pi * rng.uniform(*_SHAKES_HZ, (2, len(_SHAKE_SHARES)))
        self._shake_phases = rng.uniform(0, 2 * np.pi, self._shakes_rad_s.shape)
        self._shakes_px = height * _SHAKE_SHARES * (rng.uniform(0.3, 1) if staging.shakes else 0)

    @property
    def margin(self) -> int:
        """Return how many pixels the shake can move the picture, at most."""
        return int(np.ceil(self._shakes_px.sum()))

    @property
    def far_edge(self) -> int:
        """Return the row at which the ground ends."""
        pixels, _ = self.project(_FIELD_BEHIND_M * self.forwards)
        return round(pixels[1])

    def shake(self, time_s: float) -> np.ndarray:
        """Return by how many pixels everything in the picture is moved, right and down."""
        return np.sin(self._shakes_rad_s * time_s + self._shake_phases) @ self._shakes_px

    def project(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the (..., 2) pixels of (..., 3) places in a steady picture, and the pixels that a metre fills there.

        The second is negative behind the camera.
        """
        seen = (places - self._position) @ self._axes
        pixels_per_m = self._focal_px / seen[..., 2]
        return self._vanishing_point + seen[..., :2] * pixels_per_m[..., None], pixels_per_m

    def ground_beside(self, aside_m: float, behind_m: float) -> np.ndarray:
        """Return the place that is `behind_m` beyond the athlete, and looks as if it were `aside_m` to their right."""
        return behind_m * self.forwards + aside_m * (1 + behind_m / self._distance_m) * self.rightwards

    @property
    def width_m(self) -> tuple[float, float]:
        """Return how far the picture reaches to the left of the athlete, which is negative, and to the right."""
        feet_x, metres_per_pixel = self._vanishing_point[0], self._distance_m / self._focal_px
        return -feet_x * metres_per_pixel, (self.size[0] - feet_x) * metres_per_pixel
