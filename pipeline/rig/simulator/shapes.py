"""These are the shapes of people and balls as they appear in the simulated picture, in pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.rig.simulator.people import Colour
from pipeline.vision.tracks import Box

_SHIFT = 4  # bits of sub-pixel precision
_MARK_COLOUR = (150, 150, 150)


def _fixed(pixels: np.ndarray) -> list:
    return (pixels * 2**_SHIFT).round().astype(int).tolist()


@dataclass(frozen=True, eq=False)
class Limb:
    """A limb is a line with round ends."""

    ends: list[list[int]]
    width: int
    colour: Colour
    nearness: float
    """It is the number of pixels that a metre fills there, so what is nearer has more."""

    def paint(self, picture: np.ndarray) -> None:
        start, end = self.ends
        cv2.line(picture, start, end, self.colour, self.width, cv2.LINE_AA, _SHIFT)

    def covers(self, point: np.ndarray) -> bool:
        start, end = np.array(self.ends) / 2**_SHIFT
        along = end - start
        share = np.clip((point - start) @ along / max(along @ along, 1), 0, 1)
        return bool(np.linalg.norm(start + share * along - point) <= self.width / 2)


@dataclass(frozen=True, eq=False)
class Figure:
    """A figure is one person's limbs."""

    ends: np.ndarray
    """These are (limbs, 2, 2) pixels."""
    widths: np.ndarray
    kit: list[Colour]
    nearness: np.ndarray

    @property
    def limbs(self) -> list[Limb]:
        widths = np.maximum(self.widths.round(), 1).astype(int).tolist()
        return [Limb(*limb) for limb in zip(_fixed(self.ends), widths, self.kit, self.nearness.tolist(), strict=True)]

    @property
    def box(self) -> Box:
        radii = self.widths[:, None, None] / 2
        least, most = (self.ends - radii).min(axis=(0, 1)), (self.ends + radii).max(axis=(0, 1))
        return Box(*((least + most) / 2).tolist(), *(most - least).tolist())


@dataclass(frozen=True, eq=False)
class Ball:
    """A ball is an ellipse with a mark on it."""

    centre: np.ndarray
    radii: np.ndarray
    """The long radius comes first."""
    turn_deg: float
    colour: Colour
    nearness: float

    def paint(self, picture: np.ndarray) -> None:
        centre = _fixed(self.centre)
        for radii, colour in ((self.radii, self.colour), (self.radii * (0.5, 0.1), _MARK_COLOUR)):
            cv2.ellipse(picture, centre, _fixed(radii), self.turn_deg, 0, 360, colour, -1, cv2.LINE_AA, _SHIFT)

    @property
    def box(self) -> Box:
        turn = np.radians(self.turn_deg)
        width = 2 * np.hypot(*(self.radii * (np.cos(turn), np.sin(turn))))
        height = 2 * np.hypot(*(self.radii * (np.sin(turn), np.cos(turn))))
        x, y = self.centre.tolist()
        return Box(x, y, float(width), float(height))
