"""People can say where the throws arrive: by marking the receiver's area, or just by confirming key frames."""

from dataclasses import replace

import numpy as np

from pipeline.catch.arrivals import Arrival
from pipeline.catch.reach import body_height, chest
from pipeline.catch.throws import Confirmed
from pipeline.vision.scene import Scene
from pipeline.vision.tracks import Box, Point

_SAME_THROW_S = 0.25
_SAME_PLACE = 0.6  # in body heights
_FEWEST_TO_DOUBT_OTHERS = 3
_DOUBT = 0.4  # an arrival keeps this share of its strength, far from where so many throws were confirmed


def in_area(scene: Scene, arrivals: list[Arrival], area: Box) -> list[Arrival]:
    """Keep the arrivals whose ball, or whose athlete's chest, is in an area of the upright picture."""

    def is_inside(arrival: Arrival) -> bool:
        places = [arrival.place, chest(arrival.person)] if arrival.person else [arrival.place]
        return any(area.distance_to(scene.upright(place)) == 0 for place in places)

    return list(filter(is_inside, arrivals))


def with_confirmed(
    scene: Scene, arrivals: list[Arrival], confirmed: tuple[Confirmed, ...]
) -> tuple[list[Arrival], list[Arrival]]:
    """Return all the arrivals, stronger or weaker by how near they are to confirmed ones, and then those alone."""
    times_s = np.array([scene.moments[arrival.number].time_s for arrival in arrivals])
    matched: set[Arrival] = set()
    places = []
    for each in confirmed:
        is_near = np.abs(times_s - scene.moments[scene.number_showing(each.frame)].time_s) <= _SAME_THROW_S
        arrival = max((arrivals[at] for at in np.flatnonzero(is_near)), key=lambda near: near.strength, default=None)
        if arrival:
            matched.add(arrival)
        if each.place:
            places.append(scene.scaled(each.place))
        elif arrival:
            places.append(arrival.place)
    weighed = {arrival: replace(arrival, strength=_strength(arrival, places)) for arrival in arrivals}
    return list(weighed.values()), [weighed[arrival] for arrival in matched]


def _strength(arrival: Arrival, places: list[Point]) -> float:
    if not places or arrival.person is None:
        return arrival.strength
    if np.hypot(*np.subtract(places, arrival.place).T).min() <= _SAME_PLACE * body_height(arrival.person):
        return 1 - (1 - arrival.strength) ** 2  # as if it had been seen twice
    return arrival.strength * (_DOUBT if len(places) >= _FEWEST_TO_DOUBT_OTHERS else 1)
