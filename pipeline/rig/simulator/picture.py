"""This module draws the simulated camera's view of a throw."""

import cv2
import numpy as np

from pipeline.rig.simulator.script import RUN_S, Script

BACKGROUNDS = {
    "trees": ((235, 205, 160), (50, 95, 45), (70, 150, 80)),
    "stand": ((225, 215, 205), (125, 115, 110), (60, 135, 70)),
    "hall": ((170, 180, 190), (150, 120, 90), (95, 140, 180)),
    "dusk": ((140, 140, 215), (70, 55, 55), (50, 100, 55)),
}
"""Each background has the colours of its sky, backdrop and ground, as BGR."""
_SHIRTS = ((40, 40, 200), (190, 90, 30), (240, 240, 240), (30, 190, 240), (45, 45, 45))
_SKIN, _TROUSERS, _LEATHER = (120, 155, 205), (215, 215, 215), (35, 70, 135)
_BACKDROP_SHAPES = 45
_SHIFT = 4  # bits of sub-pixel precision


class Scenery:
    """The scenery is a random background, in front of which an athlete and a ball are drawn."""

    def __init__(self, size: tuple[int, int], background: str, rng: np.random.Generator) -> None:
        self.background = background
        width, height = size
        sky, backdrop, ground = BACKGROUNDS[background]
        picture = np.full((height, width, 3), sky, np.uint8)
        horizon = round(height * rng.uniform(0.55, 0.65))
        for _ in range(_BACKDROP_SHAPES):
            x, top, half = (
                round(v) for v in rng.uniform((0, 0.25 * height, 0.02 * width), (width, horizon, 0.08 * width))
            )
            shade = (np.array(backdrop) * rng.uniform(0.7, 1.3)).tolist()
            if background in ("trees", "dusk"):
                cv2.ellipse(picture, (x, horizon), (half, horizon - top), 0, 0, 360, shade, -1, cv2.LINE_AA)
            else:
                cv2.rectangle(picture, (x - half, top), (x + half, horizon), shade, -1)
        picture[horizon:] = ground
        for share in (0.1, 0.3, 0.85):
            y = round(horizon + share * (height - horizon))
            cv2.line(picture, (0, y), (width, y + 4), (225, 230, 225), 2, cv2.LINE_AA)
        cv2.putText(
            picture, "SIMULATED", (width - 108, height - 12), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (255,) * 3, 1, cv2.LINE_AA
        )
        grain = rng.integers(0, 4, (3, height, width, 1), np.uint8).repeat(3, axis=3)
        self._grainy = [cv2.add(picture, each) for each in grain]
        self._shirt = _SHIRTS[rng.integers(len(_SHIRTS))]
        self._scale = height * rng.uniform(0.2, 0.25)
        self._feet = np.array([width * rng.uniform(0.42, 0.58), height * rng.uniform(0.82, 0.88)])

    def _at(self, metres: np.ndarray) -> tuple[int, int]:
        x, y = ((self._feet + metres * (self._scale, -self._scale)) * 2**_SHIFT).round().astype(int).tolist()
        return x, y

    def draw(self, script: Script, time_s: float, frame: int) -> np.ndarray:
        """Draw one moment of the throw, as (height, width, 3) BGR."""
        picture = self._grainy[frame % len(self._grainy)].copy()

        def limb(a: np.ndarray, b: np.ndarray, thickness_m: float, colour: tuple[int, ...]) -> None:
            thickness = max(round(thickness_m * self._scale), 1)
            cv2.line(picture, self._at(a), self._at(b), colour, thickness, cv2.LINE_AA, _SHIFT)

        chest, hands, side_on = script.chest(time_s), script.hands(time_s), script.side
        hips = chest - (0, 0.45)
        pace = 1 / np.cosh((time_s - script.touch_s) / RUN_S) ** 2 if script.style == "run" else 0
        for side in (-1, 1):
            foot = hips + np.array([side * (0.17 + 0.3 * pace * np.sin(11 * time_s)), -0.87])
            limb(hips + np.array([side * 0.09, 0]), foot, 0.15, _TROUSERS)
        limb(hips + np.array([0, 0.1]), chest, 0.4, self._shirt)
        limb(head := chest + np.array([0, 0.36]), head, 0.25, _SKIN)
        for side in (-1, 1):
            shoulder, hand = chest + np.array([side * 0.22, 0.1]), hands + np.array([side * 0.1, 0])
            if script.style == "one-handed" and side != side_on:
                hand = shoulder + np.array([side * 0.2, -0.55])
            elbow = (shoulder + hand) / 2 + (side * 0.1, -0.1)
            limb(shoulder, elbow, 0.12, self._shirt)
            limb(elbow, hand, 0.09, _SKIN)
        if ball := script.ball(time_s):
            centre, radius_m = ball
            turn = 40 * np.sin(script.seed + 3 * centre.sum())
            axes = tuple(round(radius_m * share * self._scale * 2**_SHIFT) for share in (1.35, 0.9))
            cv2.ellipse(picture, self._at(centre), axes, turn, 0, 360, _LEATHER, -1, cv2.LINE_AA, _SHIFT)
            cv2.ellipse(picture, self._at(centre), (axes[0] // 2, 0), turn, 0, 360, (240,) * 3, 1, cv2.LINE_AA, _SHIFT)
        return picture
