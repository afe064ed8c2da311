"""An arrival is a flight that reaches a person or passes close to one.

Distances are in body heights, so that they mean the same near and far. The constants were chosen on real catches.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pipeline.vision.flights import Flight
from pipeline.vision.scene import Scene
from pipeline.vision.tracks import Box, Point

# Each pair below is the value at which a sign is worth nothing, and the value at which it is worth all.
_REACH = (0.45, 0.15)  # from the person's box to the ball; a box often leaves out the arms
_PASSING_REACH = (0.5, 0.2)
_TOO_SMALL, _TOO_LARGE = (0.025, 0.05), (0.5, 0.3)  # the ball's diameter: such a ball is far behind or in front
_AT_THE_FEET = (0.02, 0.2)  # above the soles; a ball down there is rolled or kicked
_TOUCH_CHANCE = (0.05, 0.4)
_SEEN_PICTURES = (0.2, 2.0)  # the sum of the chances that the ball was flying, up to the touch

_LEAST_TOUCH_CHANCE = 0.12
_WITHOUT_A_PERSON = 0.3  # the network misses some people, so a sound may still bear such an arrival out
_PLAIN_END = 0.45  # a flight that ends at a person is worth this much, even where no touch is recognised
_PLAIN_PASS = 0.7
_APPROACH = 0.5  # a passing ball comes from at least so much further away, and goes on half as far
_CHEST = 0.3  # below the top of the box
_TOUCHES_APART_S = 0.25
_PICTURES_TO_SEE_AN_END = 2
_LEAST_STRENGTH = 0.1


@dataclass(frozen=True, eq=False)
class Arrival:
    """An arrival is in the pixels of its scene. The last spot of `approach` is the touch or the closest approach."""

    approach: Flight
    flight: Flight
    """The whole flight starts with the approach, and may go on."""
    person: Box | None
    is_touch: bool
    strength: float

    @property
    def number(self) -> int:
        return self.approach.numbers[-1]

    @property
    def place(self) -> Point:
        return Point(*self.approach.spots[-1].place.tolist())


def body_height(person: Box) -> float:
    """Return how many pixels tall they are, also while they dive."""
    return max(person.width, person.height)


def chest(person: Box) -> Point:
    return Point(person.x, person.top + _CHEST * person.height)


def worth(value: float, nothing_and_all: tuple[float, float]) -> float:
    """Return what a sign is worth, from 0 to 1."""
    nothing, everything = nothing_and_all
    return float(np.clip((value - nothing) / (everything - nothing), 0, 1))


def find_arrivals(scene: Scene, flight: Flight) -> list[Arrival]:
    """Return every touch of a flight. One that nobody plainly touches may pass someone instead."""
    arrivals = [arrival for arrival in _touches(scene, flight) if arrival.strength >= _LEAST_STRENGTH]
    if not _is_cut_off(scene, flight):
        passing = max(_passes(scene, flight), key=lambda arrival: arrival.strength, default=None)
        if passing and passing.strength > max((arrival.strength for arrival in arrivals), default=_LEAST_STRENGTH) * 2:
            return [passing]
    return arrivals


def receiver_of(people: list[Box], ball: Point, diameter: float | None = None) -> tuple[Box | None, float]:
    """Return who is best placed to touch a ball, and how well from 0 to 1."""

    def fit(person: Box) -> float:
        within_reach = worth(person.distance_to(ball) / body_height(person), _REACH)
        above_the_feet = worth((person.bottom - ball.y) / person.height, _AT_THE_FEET)
        return within_reach * above_the_feet * (_size_fit(person, diameter) if diameter else 1)

    def preference(person: Box) -> float:
        return fit(person) / (1 + np.hypot(*np.subtract(chest(person), ball)) / body_height(person))

    best = max(people, key=preference, default=None)
    return (best, fit(best)) if best and fit(best) > 0 else (None, 0)


def _size_fit(person: Box, diameter: float) -> float:
    share = diameter / body_height(person)
    return worth(share, _TOO_SMALL) * worth(share, _TOO_LARGE)


def _is_cut_off(scene: Scene, flight: Flight) -> bool:
    """Return whether the shot ends too soon to show what became of the ball."""
    return flight.numbers[-1] + _PICTURES_TO_SEE_AN_END >= scene.shot_of(flight.numbers[-1]).stop


def _seen(approach: Flight) -> float:
    return worth(approach.flying, _SEEN_PICTURES)


def _touches(scene: Scene, flight: Flight) -> Iterator[Arrival]:
    times_s = np.array([scene.moments[number].time_s for number in flight.numbers])
    chances = np.array([spot.touch for spot in flight.spots])
    for at in range(len(flight)):
        is_around = np.abs(times_s - times_s[at]) <= _TOUCHES_APART_S
        is_peak = chances[at] >= _LEAST_TOUCH_CHANCE and chances[at] == chances[is_around].max()
        is_last = at == len(flight) - 1 and chances[is_around].max() < _LEAST_TOUCH_CHANCE
        if not (is_peak or is_last):
            continue
        approach = flight[: at + 1]
        ends_here = is_around[-1] and not _is_cut_off(scene, flight)
        suddenness = max(worth(chances[at], _TOUCH_CHANCE), _PLAIN_END if ends_here else 0)
        place = Point(*flight.spots[at].place.tolist())
        person, fit = receiver_of(scene.people_at(flight.numbers[at]), place, flight.spots[at].size)
        yield Arrival(approach, flight, person, True, _seen(approach) * suddenness * max(fit, _WITHOUT_A_PERSON))


def _passes(scene: Scene, flight: Flight) -> Iterator[Arrival]:
    for at in range(1, len(flight) - 1):
        number = flight.numbers[at]
        for person in scene.people_at(number):
            place = Point(*flight.spots[at].place.tolist())
            fit = worth(person.distance_to(place) / body_height(person), _PASSING_REACH)
            fit *= _size_fit(person, flight.spots[at].size)
            if fit == 0:
                continue
            places = flight.places_from(scene, number)
            distances = np.hypot(*(places - chest(person)).T) / body_height(person)
            comes, goes = distances[0] - distances[at], distances[-1] - distances[at]
            if distances.argmin() == at and comes >= _APPROACH and goes >= _APPROACH / 2:
                approach = flight[: at + 1]
                yield Arrival(approach, flight, person, False, _PLAIN_PASS * _seen(approach) * fit)
