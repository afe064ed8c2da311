"""This module paints the places in which simulated throws are filmed."""

import cv2
import numpy as np

PLACES = {
    "trees": ((235, 205, 160), (50, 95, 45), (70, 150, 80)),
    "stand": ((225, 215, 205), (125, 115, 110), (60, 135, 70)),
    "hall": ((170, 180, 190), (150, 120, 90), (95, 140, 180)),
    "dusk": ((140, 140, 215), (70, 55, 55), (50, 100, 55)),
}
"""Each place has the colours of its sky, backdrop and ground, as BGR."""
_WOODED = ("trees", "dusk")
_SHAPES = 45
_LINE_COLOUR = (225, 230, 225)
_MOTTLE_PATCHES, _MOTTLE_LEVELS = (70, 60), 14  # down and across the picture, and how far they differ in brightness


def paint_backdrop(size: tuple[int, int], place: str, far_edge: int, rng: np.random.Generator) -> np.ndarray:
    """Return (height, width, 3) BGR, in which the ground reaches up to the row `far_edge`."""
    width, height = size
    sky, backdrop, ground = PLACES[place]
    picture = np.full((height, width, 3), sky, np.uint8)
    for _ in range(_SHAPES):
        x, tall, half = (round(v) for v in rng.uniform((0, 0, 0.02 * width), (width, 0.35 * height, 0.08 * width)))
        shade = (np.array(backdrop) * rng.uniform(0.7, 1.3)).tolist()
        if place in _WOODED:
            cv2.ellipse(picture, (x, far_edge), (half, tall), 0, 0, 360, shade, -1, cv2.LINE_AA)
        else:
            cv2.rectangle(picture, (x - half, far_edge - tall), (x + half, far_edge), shade, -1)
    picture[far_edge:] = ground
    slope = round(height * rng.uniform(-0.03, 0.03))
    for share in (0.15, 0.35, 0.85):
        y = round(far_edge + share * (height - far_edge))
        cv2.line(picture, (0, y - slope), (width, y + slope), _LINE_COLOUR, max(height // 250, 1), cv2.LINE_AA)
    mottle = cv2.resize(rng.integers(0, _MOTTLE_LEVELS, _MOTTLE_PATCHES, np.uint8), size)
    return cv2.subtract(picture, cv2.cvtColor(mottle, cv2.COLOR_GRAY2BGR))
