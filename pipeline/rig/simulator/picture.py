"""This module draws the simulated camera's view of a throw, and says what each picture truly shows."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.rig.simulator.backdrop import paint_backdrop
from pipeline.rig.simulator.people import LIMB_ENDS, LIMB_WIDTHS_M, Bystander, athlete_pose, draw_kit
from pipeline.rig.simulator.script import BALL_RADIUS_M, Script
from pipeline.rig.simulator.shapes import Ball, Figure, Limb
from pipeline.rig.simulator.staging import Staging
from pipeline.rig.simulator.view import View
from pipeline.vision.tracks import Box

_OVAL, _ROUND = (1.35, 0.85), (1.0, 1.0)  # the two radii, as shares of `BALL_RADIUS_M`
_BALLS = (
    (_OVAL, (35, 70, 135)),
    (_OVAL, (30, 50, 95)),
    (_OVAL, (235, 235, 235)),
    (_ROUND, (245, 245, 245)),
    (_ROUND, (40, 220, 235)),
    (_ROUND, (30, 110, 235)),
)
_EXPOSURES_S = (1 / 1000, 1 / 150)  # this and the next three are ranges to draw from
_BYSTANDERS_BEHIND_M = (1, 9)
_LYING_BALLS_BEHIND_M = (-1, 6)
_WALKING_M_S = (0.7, 1.3)
_WALKING_CHANCE, _CARRYING_CHANCE = 0.5, 0.35
_CLEARANCE_M = 1.6  # at the touch, nobody else appears nearer to the athlete, so it is plain whom the ball reaches
_LARGEST_BALL_SHARE = 0.25  # of the picture's height; a larger one is passing the lens, and is left out
_GRAINS, _GRAIN_LEVELS = 3, 4


@dataclass(frozen=True)
class Truth:
    """The truth says what one picture shows."""

    people: list[Box]
    """The athlete comes first. A box may reach past the picture's edge."""
    ball: Box | None
    """The thrown ball has no box while its centre is outside the picture or behind somebody."""
    is_in_flight: bool
    spare_balls: list[Box]


class Scenery:
    """The scenery is one throw as it is staged and filmed. Seconds count from the release."""

    def __init__(self, size: tuple[int, int], script: Script, staging: Staging, rng: np.random.Generator) -> None:
        width, height = size
        self._script, self.staging = script, staging
        self._view = view = View(size, staging, script.thrown.distance_m, rng)
        with_margins = (width + 2 * view.margin, height + 2 * view.margin)
        self._backdrop = paint_backdrop(with_margins, staging.place, view.far_edge + view.margin, rng)
        self._grains = rng.integers(0, _GRAIN_LEVELS, (_GRAINS, height, width, 1), np.uint8).repeat(3, axis=3)
        self._ball_shape, self._ball_colour = _BALLS[rng.integers(len(_BALLS))]
        self._exposure_s = rng.uniform(*_EXPOSURES_S)
        self._bystanders = [self._draw_bystander(rng) for _ in range(staging.bystanders)]
        self._kits = [draw_kit(rng) for _ in range(1 + staging.bystanders)]
        self._lying_balls = [
            view.ground_beside(rng.uniform(*view.width_m), rng.uniform(*_LYING_BALLS_BEHIND_M))
            + np.array([0, BALL_RADIUS_M, 0])
            for _ in range(staging.lying_balls)
        ]

    def _draw_bystander(self, rng: np.random.Generator) -> Bystander:
        left_m, right_m = self._view.width_m
        asides_m = np.linspace(min(left_m, -_CLEARANCE_M), max(right_m, _CLEARANCE_M))
        aside_m = rng.choice(asides_m[np.abs(asides_m) >= _CLEARANCE_M])
        place = self._view.ground_beside(aside_m, rng.uniform(*_BYSTANDERS_BEHIND_M))
        is_walking, turn = rng.random() < _WALKING_CHANCE, rng.uniform(0, 2 * np.pi)
        if is_walking:  # across the picture, so that they stay behind the athlete
            facing, speed_m_s = rng.choice([-1, 1]) * self._view.rightwards, rng.uniform(*_WALKING_M_S)
        else:
            facing, speed_m_s = np.array([np.sin(turn), 0, np.cos(turn)]), 0
        return Bystander(place, facing, speed_m_s, rng.random() < _CARRYING_CHANCE)

    def draw(self, time_s: float, frame: int) -> np.ndarray:
        """Draw one moment of the throw, as (height, width, 3) BGR."""
        width, height = self._view.size
        shake = self._view.shake(time_s)
        middle = (np.array(self._backdrop.shape[1::-1]) - 1) / 2
        steady = self._backdrop
        picture = (
            cv2.getRectSubPix(steady, (width, height), (middle - shake).tolist()) if shake.any() else steady.copy()
        )
        shapes: list[Limb | Ball] = [limb for figure in self._figures(time_s, shake) for limb in figure.limbs]
        shapes += self._spare_balls(time_s, shake)
        if thrown := self._thrown_ball(time_s, shake):
            shapes.append(thrown)
        for shape in sorted(shapes, key=lambda shape: shape.nearness):
            shape.paint(picture)
        cv2.putText(
            picture, "SIMULATED", (width - 108, height - 12), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (255,) * 3, 1, cv2.LINE_AA
        )
        return cv2.add(picture, self._grains[frame % _GRAINS], picture)

    def truth(self, time_s: float) -> Truth:
        """Return what `draw` shows at that moment."""
        shake = self._view.shake(time_s)
        figures, thrown = self._figures(time_s, shake), self._thrown_ball(time_s, shake)
        limbs = [limb for figure in figures for limb in figure.limbs]

        def is_seen(ball: Ball) -> bool:
            is_hidden = any(limb.nearness > ball.nearness and limb.covers(ball.centre) for limb in limbs)
            return self._is_in_picture(ball.box) and not is_hidden

        athlete, *others = (figure.box for figure in figures)
        return Truth(
            people=[athlete, *filter(self._is_in_picture, others)],
            ball=thrown.box if thrown and is_seen(thrown) else None,
            is_in_flight=self._script.is_in_flight(time_s),
            spare_balls=[ball.box for ball in self._spare_balls(time_s, shake) if is_seen(ball)],
        )

    def _is_in_picture(self, box: Box) -> bool:
        width, height = self._view.size
        return 0 <= box.x < width and 0 <= box.y < height

    def _figures(self, time_s: float, shake: np.ndarray) -> list[Figure]:
        since_s = time_s - self._script.touch_s
        poses = [athlete_pose(self._script, time_s), *(each.pose(since_s) for each in self._bystanders)]
        ends, pixels_per_m = self._view.project(np.array(poses)[:, LIMB_ENDS])
        nearness = pixels_per_m.mean(axis=-1)
        people = zip(ends + shake, LIMB_WIDTHS_M * nearness, self._kits, nearness, strict=True)
        return [Figure(*person) for person in people]

    def _spare_balls(self, time_s: float, shake: np.ndarray) -> list[Ball]:
        carried = [each.ball(time_s - self._script.touch_s) for each in self._bystanders if each.carries_ball]
        return [self._ball(place, np.zeros(2), shake) for place in self._lying_balls + carried]

    def _thrown_ball(self, time_s: float, shake: np.ndarray) -> Ball | None:
        place, later = self._script.ball(time_s), self._script.ball(time_s + self._exposure_s)
        if place is None or later is None:
            return None
        (start, end), pixels_per_m = self._view.project(np.array([place, later]))
        largest_per_m = _LARGEST_BALL_SHARE * self._view.size[1] / (2 * BALL_RADIUS_M)
        if not all(0 < each < largest_per_m for each in pixels_per_m):
            return None
        return self._ball(place, end - start if self._script.is_in_flight(time_s) else np.zeros(2), shake)

    def _ball(self, place: np.ndarray, blur: np.ndarray, shake: np.ndarray) -> Ball:
        """A ball points the way that it flies, and is drawn out by the pixels that it moves during the exposure."""
        centre, pixels_per_m = self._view.project(place)
        radii = BALL_RADIUS_M * pixels_per_m * np.array(self._ball_shape) + (np.hypot(*blur) / 2, 0)
        turn_deg = float(np.degrees(np.arctan2(blur[1], blur[0])))
        return Ball(centre + shake, radii, turn_deg, self._ball_colour, float(pixels_per_m))
