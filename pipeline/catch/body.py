"""The athlete's track says how they moved, and where the ball arrived against their body.

Tracks are as `follow_person` gives them, and distances are in body heights.
"""

import numpy as np

from pipeline.catch.reach import body_height
from pipeline.vision.flights import Flight
from pipeline.vision.scene import Scene
from pipeline.vision.tracks import Track

_CHEST_ABOVE_SOLES = 0.75
_SIDE_ON_A_SECOND = 2.2  # a ball that crosses the picture faster is seen from the side, which hides left and right
_LAST_STRETCH_S = 0.4
_PLAIN_GROWTH = 0.25  # the ball's size must change by this share to show whether it comes or goes

_AROUND_THE_TOUCH_S = 0.45
_FEWEST_BOXES = 3
_RUNNING_A_SECOND = 0.45
_AT_THE_TOUCH_S = 0.18
_IN_THE_AIR_S = 0.3
_JUMP = 0.08


def quadrant(scene: Scene, approach: Flight, athlete: Track) -> str:
    """Return the quadrant by the athlete's own left and right, or only "high" or "low" where those cannot be told."""
    number = approach.numbers[-1]
    box, (ball_x, ball_y) = athlete.box_at(number), approach.spots[-1].place
    standing = float(np.median(athlete.boxes[:, 3]))  # raised arms make the box at the touch taller
    height = "high" if ball_y < box.bottom - _CHEST_ABOVE_SOLES * min(standing, box.height) else "low"

    times_s = approach.times_s(scene)
    is_late = times_s >= times_s[-1] - _LAST_STRETCH_S
    if is_late.sum() < _FEWEST_BOXES:
        return height
    across = np.abs(np.diff(approach.places_from(scene, number)[is_late, 0])).sum()
    across_a_second = across / np.ptp(times_s[is_late])
    growth = np.polyfit(times_s, np.log([spot.size for spot in approach.spots]), 1)[0] * np.ptp(times_s)
    if across_a_second > _SIDE_ON_A_SECOND * body_height(box) or abs(growth) < _PLAIN_GROWTH:
        return height
    faces_the_camera = growth < 0  # they face the ball, which shrinks as it flies away from the camera
    return f"{height} left" if (ball_x > box.x) == faces_the_camera else f"{height} right"


def movements(scene: Scene, number: int, athlete: Track) -> tuple[str, ...]:
    """Return "jump", "run" or both, or else "stand". It is empty if they were seen too briefly to tell."""
    key = scene.moments[number]
    moments = [scene.moments[each] for each in athlete.frames]
    boxes = [
        athlete.box_at(each).moved(at.viewpoint.to(key.viewpoint))
        for each, at in zip(athlete.frames, moments, strict=True)
    ]
    since_s = np.array([moment.time_s for moment in moments]) - key.time_s
    is_around, is_at = np.abs(since_s) <= _AROUND_THE_TOUCH_S, np.abs(since_s) <= _AT_THE_TOUCH_S
    if is_around.sum() < _FEWEST_BOXES or not is_at.any():
        return ()
    height = float(np.median([body_height(box) for box in boxes]))
    middles, tops, soles = np.array([(box.x, box.top, box.bottom) for box in boxes]).T / height

    def rise(edges: np.ndarray) -> float:
        """Measure against the higher of before and after, which allows for running towards the camera."""
        sides = since_s < -_IN_THE_AIR_S, since_s > _IN_THE_AIR_S
        return min((np.median(edges[side]) for side in sides if side.any()), default=0) - np.median(edges[is_at])

    found = []
    if min(rise(soles), rise(tops)) >= _JUMP:  # raised arms or a lifted foot move only one edge
        found.append("jump")
    if abs(np.polyfit(since_s[is_around], middles[is_around], 1)[0]) >= _RUNNING_A_SECOND:
        found.append("run")
    return tuple(found) or ("stand",)
