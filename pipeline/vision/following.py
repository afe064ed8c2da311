"""One person is followed through a scene, forwards and backwards from a moment in which they are known."""

import numpy as np

from pipeline.vision.scene import Scene
from pipeline.vision.tracks import Box, Track

_MOST_MISFIT = 0.6  # in body heights; with more, it is somebody else
_SIZE_MISFIT = 0.8  # a box of e times the height counts as much as one that is so many body heights away
_LONGEST_LOSS_S = 0.7


def follow_person(scene: Scene, number: int, person: Box, before_s: float, after_s: float) -> Track:
    """Return their track in the scene's pixels, with the numbers of moments in place of frames."""
    shot = scene.shot_of(number)
    earlier = _follow(scene, person, range(number, shot.start - 1, -1), before_s)
    later = _follow(scene, person, range(number, shot.stop), after_s)
    boxes = dict(sorted((earlier | later or {number: person}).items()))
    return Track(np.array(list(boxes)), np.array(list(boxes.values())))


def misfit(one: Box, other: Box) -> float:
    """Return how unlike two boxes are, in body heights. A person who dives or bends keeps their longer side."""
    length, other_length = max(one.width, one.height), max(other.width, other.height)
    apart = np.hypot(one.x - other.x, one.y - other.y) / max(length, other_length)
    return float(apart + _SIZE_MISFIT * abs(np.log(length / other_length)))


def _follow(scene: Scene, person: Box, numbers: range, longest_s: float) -> dict[int, Box]:
    start = last_seen = scene.moments[numbers.start]
    boxes = {}
    for number in numbers:
        moment = scene.moments[number]
        if abs(moment.time_s - start.time_s) > longest_s:
            break
        if moment.people is None:
            continue
        expected = person.moved(last_seen.viewpoint.to(moment.viewpoint))
        misfits = [misfit(expected, box) for box in moment.people]
        if min(misfits, default=np.inf) <= _MOST_MISFIT:
            boxes[number] = person = moment.people[int(np.argmin(misfits))]
            last_seen = moment
        elif abs(moment.time_s - last_seen.time_s) > _LONGEST_LOSS_S:
            break
    return boxes
