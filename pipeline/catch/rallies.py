"""One throw gives many arrivals: its bobbles, its bounces and the toss back. Here they are told from the next throw."""

from collections.abc import Collection

import numpy as np

from pipeline.catch.arrivals import Arrival
from pipeline.catch.reach import body_height
from pipeline.vision.following import misfit
from pipeline.vision.scene import Scene
from pipeline.vision.tracks import Point

PLAIN = 0.3
"""From this strength, the picture alone shows a throw."""
_SAME_ARRIVAL_S = 0.35
_CLEARLY_STRONGER = 1.5
_BOBBLE_S = 1.5
_TOSS_BACK_S = 5.0
# These are in body heights.
_STARTS_AT = 0.5  # a flight that starts so near someone comes from them
_SAME_PERSON = 0.7
_FAR = 0.8  # a ball that gets so far from someone before it returns to them has been thrown again
_MUCH_FASTER = 1.5  # a toss back is not so many times as fast as the throw
_MUCH_STRONGER = 2.0  # an arrival gives way to a follower that is so many times as sure


def first_arrivals(scene: Scene, arrivals: list[Arrival], confirmed: Collection[Arrival]) -> list[Arrival]:
    """Return the arrivals that are throws of their own, in order of time. A confirmed one always is."""
    kept: list[Arrival] = []
    throw: Arrival | None = None
    for arrival in _apart(scene, arrivals, confirmed):
        if throw and arrival not in confirmed:
            is_sure = throw in confirmed or arrival.strength < _MUCH_STRONGER * throw.strength
            if is_sure and _is_bobble(scene, throw, arrival):
                continue
            if is_sure and _is_toss_back(scene, throw, arrival, surely=throw in confirmed):
                throw = None  # whatever leaves the thrower next is a throw again
                continue
        kept.append(arrival)
        if arrival.strength >= PLAIN or arrival in confirmed:
            throw = arrival
    return kept


def _seconds_between(scene: Scene, earlier: Arrival, later: Arrival) -> float:
    """Nothing follows from one shot into another, so across a cut the time is endless."""
    if later.number not in scene.shot_of(earlier.number):
        return np.inf
    return scene.moments[later.number].time_s - scene.moments[earlier.number].time_s


def _apart(scene: Scene, arrivals: list[Arrival], confirmed: Collection[Arrival]) -> list[Arrival]:
    """Of arrivals at nearly the same time, keep the first, unless a later one is clearly better."""
    kept: list[Arrival] = []
    for arrival in sorted(arrivals, key=lambda arrival: arrival.number):
        if kept and _seconds_between(scene, kept[-1], arrival) <= _SAME_ARRIVAL_S:
            is_better = arrival.strength > _CLEARLY_STRONGER * kept[-1].strength
            if (arrival in confirmed, is_better) > (kept[-1] in confirmed, False):
                kept[-1] = arrival
        else:
            kept.append(arrival)
    return kept


def _distances_from(scene: Scene, throw: Arrival, later: Arrival) -> list[float]:
    """Return how far the later ball is from the throw's athlete, along its way from when they touched it."""
    assert throw.person
    since = later.approach[int(np.searchsorted(later.approach.numbers, throw.number)) :]
    places = since.places_from(scene, throw.number)
    return [throw.person.distance_to(Point(*place)) / body_height(throw.person) for place in places]


def _is_same_person(scene: Scene, throw: Arrival, later: Arrival) -> bool:
    assert throw.person
    to_throw = scene.moments[later.number].viewpoint.to(scene.moments[throw.number].viewpoint)
    return later.person is not None and misfit(throw.person, later.person.moved(to_throw)) <= _SAME_PERSON


def _is_bobble(scene: Scene, throw: Arrival, later: Arrival) -> bool:
    """A bobble or a bounce stays close to the athlete all the way."""
    if throw.person is None or _seconds_between(scene, throw, later) > _BOBBLE_S:
        return False
    distances = _distances_from(scene, throw, later)
    return distances[0] <= _STARTS_AT and max(distances) < _FAR


def _is_toss_back(scene: Scene, throw: Arrival, later: Arrival, surely: bool) -> bool:
    """A toss back goes from the athlete to someone else. Unless the throw is sure, it may be the other way round."""
    if throw.person is None or _seconds_between(scene, throw, later) > _TOSS_BACK_S:
        return False
    if _distances_from(scene, throw, later)[0] > _STARTS_AT or _is_same_person(scene, throw, later):
        return False
    return surely or _speed(scene, later) < _MUCH_FASTER * _speed(scene, throw)


def _speed(scene: Scene, arrival: Arrival) -> float:
    """Return how many of its own diameters the ball crosses the picture by in a second, without its rise and fall."""
    approach = arrival.approach
    seconds = scene.moments[arrival.number].time_s - scene.moments[approach.numbers[0]].time_s
    across = np.abs(np.diff(approach.places_from(scene, arrival.number)[:, 0])).sum()
    return float(across / approach.size / seconds) if seconds else np.inf
