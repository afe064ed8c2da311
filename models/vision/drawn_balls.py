"""Balls of every kind are drawn into real video, since the real clips show only a few.

Time counts in pictures from the middle one, and places are pixels. The ranges here are meant to be wider than life.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from models.vision.augmentation import log_uniform
from models.vision.clips import Flight

_SPRITE_PX = 48
_DIAMETER_M = 0.22
_GRAVITY_M_S2 = 9.81
_PICTURES_A_SECOND = (30, 30, 30, 25, 24, 15, 15, 10)
_FASTEST_PX = 70
_REACH = 6
"""A path is known for so many pictures either side of the middle."""
_COLOURS = ((240, 240, 240), (240, 240, 240), (235, 140, 30), (225, 220, 60), (120, 65, 35), (150, 85, 60))


@dataclass(frozen=True, eq=False)
class Look:
    """A look says how a ball appears: round, oval or flat, in any colours, spinning and blurred."""

    sprite: np.ndarray
    """This is a (side, side, 4) disc, whose colours are multiplied by its opacity in the last channel."""
    flatness: float
    angle_deg: float
    spin_deg: float
    exposure: float
    """The shutter is open for this share of the time between pictures."""
    softness_px: float


def random_look(rng: Generator) -> Look:
    colour = rng.uniform(0, 255, 3) if rng.random() < 0.3 else rng.choice(_COLOURS) + rng.normal(0, 15, 3)
    skin = np.full((_SPRITE_PX, _SPRITE_PX, 3), colour, np.float32)
    pattern = (rng.uniform(0, 255, 3) * rng.choice([0.2, 1])).tolist()
    for _ in range(rng.choice([0, 2, 4, 7])):
        centre, axes = rng.integers(0, _SPRITE_PX, 2).tolist(), rng.integers(2, (8, 22)).tolist()
        cv2.ellipse(skin, centre, axes, rng.uniform(0, 180), 0, 360, pattern, -1)
    down, across = np.mgrid[-1 : 1 : _SPRITE_PX * 1j, -1 : 1 : _SPRITE_PX * 1j]
    light = rng.uniform(0.55, 1.1) * (1 - rng.uniform(0, 0.5) * down + rng.normal(0, 0.15) * across)
    opacity = (np.hypot(down, across) < 1) * (1 if rng.random() < 0.8 else rng.uniform(0.5, 1))
    sprite = np.dstack([(skin * light[..., None]).clip(0, 255) * opacity[..., None], opacity])
    flatness = rng.choice([1, rng.uniform(1.2, 1.9), rng.uniform(2, 4.5)], p=[0.55, 0.33, 0.12])
    return Look(
        sprite.astype(np.float32),
        float(flatness),
        angle_deg=rng.normal(0, 25),
        spin_deg=rng.normal(0, 12 / flatness**2),
        exposure=rng.uniform(0, 0.25) if rng.random() < 0.55 else rng.uniform(0.25, 1),
        softness_px=rng.uniform(0.4, 1.2),
    )


@dataclass(frozen=True, eq=False)
class Path:
    """A path says where a drawn ball is at each time, and which stretches of that are free flight."""

    circles: np.ndarray
    """These are its x, y and diameter at `TIMES`."""
    flights: list[Flight]
    hidden: np.ndarray
    """At each of `TIMES`, hands or a body cover this share of it."""

    def circle_at(self, time: float) -> np.ndarray:
        return np.array([np.interp(time, TIMES, column) for column in self.circles.T])

    def backwards(self) -> "Path":
        return Path(self.circles[::-1], [flight.backwards() for flight in self.flights], self.hidden[::-1])


_STEPS_A_PICTURE = 4
TIMES = np.linspace(-_REACH, _REACH, 2 * _REACH * _STEPS_A_PICTURE + 1)


def _flight(circles: np.ndarray, first: int, last: int, is_thrown: bool = False, is_touched: bool = False) -> Flight:
    return Flight(first, circles[::_STEPS_A_PICTURE][first + _REACH : last + _REACH + 1], is_thrown, is_touched)


def random_path(rng: Generator, place: np.ndarray, diameter: float, story: str) -> Path:
    """Return a path through `place`, where a ball "flies" on, or is "carried", "caught", "dropped" or "bounced"."""
    picture_s, pixels_a_metre = 1 / rng.choice(_PICTURES_A_SECOND), diameter / _DIAMETER_M
    gravity = np.array([0, _GRAVITY_M_S2 * picture_s**2 * pixels_a_metre * rng.uniform(0.5, 1.1)])
    speed = min(log_uniform(rng, 1.2, 22) * picture_s * pixels_a_metre, _FASTEST_PX)
    heading = rng.uniform(0, 2 * np.pi) if rng.random() < 0.5 else rng.uniform(-0.4, np.pi + 0.4)  # mostly falling
    velocity = speed * np.array([np.cos(heading), np.sin(heading)])
    event = float(np.clip(rng.normal(0, 1.8), -4.4, 4.4))
    since = (TIMES - event)[:, None]
    before, after = np.minimum(since, 0), np.maximum(since, 0)
    growth = rng.normal(0, 0.035)
    hidden, key = np.zeros(len(TIMES)), round(event)

    arriving = place + velocity * before + gravity / 2 * before**2
    if story == "carried":
        pace = rng.normal(0, (0.9, 0.3)) * picture_s * pixels_a_metre * rng.choice([0, 1])
        return Path(np.hstack([place + pace * since, np.full_like(since, diameter)]), [], hidden)
    if story == "flies":
        places = place + velocity * since + gravity / 2 * since**2
        circles = np.hstack([places, diameter * np.exp(growth * since)])
        return Path(circles, [_flight(circles, -_REACH, _REACH)], hidden)
    sizes = diameter * np.exp(growth * before)
    if story == "caught":
        give = log_uniform(rng, 0.1, 2.5 if speed < diameter * 0.7 else 0.7)  # the hands stop it over so many pictures
        carried = rng.normal((0, 0.6), 0.9) * picture_s * pixels_a_metre
        places = arriving + velocity * give * (1 - np.exp(-after / give)) + carried * after * (1 - np.exp(-after / 2))
        circles = np.hstack([places, sizes])
        hidden = np.clip((since[:, 0] + 0.5) / rng.uniform(0.5, 3), 0, 1) * rng.choice([0.15, 0.3, 0.6, 1])
        return Path(circles, [_flight(circles, -_REACH, key, is_touched=True)], hidden)
    if story == "dropped":
        leaving = velocity * rng.uniform(-0.3, 0.4) + rng.normal(0, 1.5, 2) * picture_s * pixels_a_metre
    else:
        leaving = velocity * rng.uniform(0.4, 0.8) * rng.permutation([1, -1])
    circles = np.hstack([arriving + leaving * after + gravity / 2 * after**2, sizes])
    flights = [_flight(circles, -_REACH, key, is_touched=story == "dropped"), _flight(circles, key + 1, _REACH)]
    return Path(circles, flights, hidden)


def draw_ball(picture: np.ndarray, look: Look, path: Path, time: float, hidden_from: np.ndarray) -> None:
    """Draw the ball into a picture. `hidden_from` is the unit direction of the side that gets covered first."""
    x, y, diameter = path.circle_at(time)
    smear = (path.circle_at(time + look.exposure / 2) - path.circle_at(time - look.exposure / 2))[:2]
    length = diameter * np.sqrt(look.flatness)
    half = int((length + np.abs(smear).max()) / 2 + 4)
    left, top = round(x) - half, round(y) - half
    height, width, _ = picture.shape
    rows, columns = slice(max(top, 0), min(top + 2 * half, height)), slice(max(left, 0), min(left + 2 * half, width))
    if rows.start >= rows.stop or columns.start >= columns.stop:
        return

    side = max(round(length), 2)
    sprite = cv2.resize(look.sprite, (side, max(round(side / look.flatness), 1)), interpolation=cv2.INTER_AREA)
    middle = (np.array(sprite.shape[1::-1]) - 1) / 2
    placing = cv2.getRotationMatrix2D(middle.tolist(), look.angle_deg + look.spin_deg * time, length / side)
    placing[:, 2] += (x - left, y - top) - middle
    patch = cv2.warpAffine(sprite, placing, (2 * half, 2 * half))
    if hidden := np.interp(time, TIMES, path.hidden):
        down, across = np.ogrid[-half:half, -half:half]
        depth = length * (0.5 - hidden) - (across * hidden_from[0] + down * hidden_from[1])
        patch *= depth.clip(0, 1)[..., None].astype(np.float32)
    if (reach := int(np.abs(smear).max() / 2 + 0.5)) > 0:
        streak = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
        start, end = np.round([reach - smear / 2, reach + smear / 2]).astype(int).tolist()
        cv2.line(streak, start, end, 1)
        patch = cv2.filter2D(patch, -1, streak / streak.sum())
    patch = cv2.GaussianBlur(patch, (0, 0), look.softness_px)
    patch = patch[rows.start - top : rows.stop - top, columns.start - left : columns.stop - left]
    picture[rows, columns] = (picture[rows, columns] * (1 - patch[..., 3:]) + patch[..., :3]).clip(0, 255)
