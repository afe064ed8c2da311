"""An arrival is a flight that reaches a person or passes close to one.

Distances are in body heights. The constants were chosen on real catches.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pipeline.catch.reach import body_height, chest, receiver_of, size_fit, worth
from pipeline.vision.camera import moved
from pipeline.vision.endings import ending_chances
from pipeline.vision.flights import Flight
from pipeline.vision.scene import Scene
from pipeline.vision.tracks import Box, Point

# Each pair is as `worth` takes it.
_SEEN_PICTURES = (0.3, 1.9)  # the sum of the cubed chances that the ball was flying, in its recent pictures
_CAME = (0.06, 0.3)  # how far it came in those
_CAME_FROM_OUTSIDE = (-0.04, 0.12)  # of the person's box; a ball that comes from the camera may never leave it
_PASSING_REACH = (0.5, 0.2)

_LEAST_STRENGTH = 0.1
_RECENT_PICTURES, _WHOLE_WAY_PICTURES = 10, 30
_USUAL_DIAMETER = 0.125
_SURELY_FLYING = 0.5
_PICTURES_TO_SEE_AN_END = 2

# These are for a touch.
_SAME_TOUCH_S = 0.11
_LONGEST_APPROACH_S = 5.0
_WITHOUT_A_PERSON = 0.25  # the network misses some people, so a sound may still bear such an arrival out
_FAST = 0.7  # diameters a picture
_MUCH_OF_A_STEP = 0.45
_MOST_CARRIED_PICTURES = 3

# These are for a ball that passes untouched.
_PLAIN_PASS = 0.7  # this is the most that its strength can be, since the picture shows no depth
_STRONGER_THAN_A_TOUCH = 2
_APPROACH = 0.5  # it comes from at least so much further away, and goes on half as far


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


def find_arrivals(scene: Scene, flight: Flight) -> list[Arrival]:
    """Return every touch of a flight. One that nobody plainly touches may pass someone instead."""
    flight = _carried_on(scene, flight)
    arrivals = list(_touches(scene, flight))
    if not _is_cut_off(scene, flight.numbers[-1]):
        passing = max(_passes(scene, flight), key=lambda arrival: arrival.strength, default=None)
        best_touch = max((arrival.strength for arrival in arrivals), default=_LEAST_STRENGTH)
        if passing and passing.strength > _STRONGER_THAN_A_TOUCH * best_touch:
            return [passing]
    return arrivals


def _is_cut_off(scene: Scene, number: int) -> bool:
    """Return whether the shot ends too soon to show what became of the ball after a moment."""
    return number + _PICTURES_TO_SEE_AN_END >= scene.shot_of(number).stop


def _credibility(scene: Scene, approach: Flight, person: Box | None) -> float:
    """A true flight is seen in several pictures and comes a long way. A hand or a foot does neither."""
    recent = approach[-_RECENT_PICTURES:]
    chances = np.array([spot.flying for spot in recent.spots])
    places = recent.places_from(scene, recent.numbers[-1])
    height = body_height(person) if person else recent.size / _USUAL_DIAMETER
    came = (np.hypot(*(places - places[-1]).T) * chances).max() / height
    credibility = worth(float((chances**3).sum()), _SEEN_PICTURES) * worth(came, _CAME)
    if person is None:
        return credibility
    longer = approach[-_WHOLE_WAY_PICTURES:]
    seen = zip(longer.places_from(scene, longer.numbers[-1]), longer.spots, strict=True)
    outside = max(person.distance_to(Point(*place)) * spot.flying for place, spot in seen) / height
    return credibility * worth(outside, _CAME_FROM_OUTSIDE)


def _touches(scene: Scene, flight: Flight) -> Iterator[Arrival]:
    """Yield the likeliest first touch, then the likeliest in what is left of the flight, and so on."""
    times_s = flight.times_s(scene)
    endings = ending_chances(scene, flight)
    start = 0
    while start < len(flight):
        stop = int(times_s.searchsorted(times_s[start] + _LONGEST_APPROACH_S))
        touches = [_touch(scene, flight, flight[start : at + 1], endings[at]) for at in range(start, stop)]
        chances = np.array([touch.strength for touch in touches])
        is_first = chances * np.r_[1, np.cumprod(1 - chances)[:-1]]
        is_about = np.abs(times_s[start:stop, None] - times_s[start:stop]) <= _SAME_TOUCH_S
        together = is_about @ is_first
        best = int((is_first * is_about[together.argmax()]).argmax())
        if together.max() < _LEAST_STRENGTH:
            start = stop
            continue
        if best + 1 < len(touches) and chances[best + 1] > 0 and _flies_on(scene, flight, start + best):
            best += 1
        yield replace(touches[best], approach=flight[: start + best + 1], strength=float(together.max()))
        start = int(times_s.searchsorted(times_s[start + best] + _SAME_TOUCH_S, side="right"))


def _flies_on(scene: Scene, flight: Flight, at: int) -> bool:
    """Return whether a fast ball makes much of one more step, so that it has not quite arrived."""
    step, next_step = flight[: at + 1].last_step(scene), flight[: at + 2].last_step(scene)
    return bool(np.hypot(*step) >= _FAST * flight.size and next_step @ step >= _MUCH_OF_A_STEP * (step @ step))


def _touch(scene: Scene, flight: Flight, approach: Flight, ending: float) -> Arrival:
    """Its strength is the chance of a touch at the end of `approach`, if there was none earlier."""
    number, recent = approach.numbers[-1], approach[-_RECENT_PICTURES:]
    if _is_cut_off(scene, number) or recent.flying < _SEEN_PICTURES[0]:
        return Arrival(approach, flight, None, is_touch=True, strength=0)
    person, fit = receiver_of(scene.people_at(number), Point(*approach.spots[-1].place), recent.size)
    is_lost_from_sight = number == flight.numbers[-1]
    strength = _credibility(scene, approach, person) * ending * max(fit, _WITHOUT_A_PERSON * is_lost_from_sight)
    return Arrival(approach, flight, person, is_touch=True, strength=strength)


def _carried_on(scene: Scene, flight: Flight) -> Flight:
    """A fast ball is a faint streak that is easily lost. If it was about to reach someone, it is taken to do so."""
    last, number, step = flight.spots[-1], flight.numbers[-1], flight.last_step(scene)
    _, fit = receiver_of(scene.people_at(number), Point(*last.place), last.size)
    if fit == 1 or last.flying < _SURELY_FLYING or np.hypot(*step) < _FAST * last.size:
        return flight
    for later in range(number + 1, min(number + 1 + _MOST_CARRIED_PICTURES, scene.shot_of(number).stop)):
        to_later = scene.moments[number].viewpoint.to(scene.moments[later].viewpoint)
        place = moved(last.place + step * (later - number), to_later)
        _, fit = receiver_of(scene.people_at(later), Point(*place), last.size)
        if fit == 1:
            return Flight([*flight.numbers, later], [*flight.spots, replace(last, place=place, flying=_SURELY_FLYING)])
    return flight


def _passes(scene: Scene, flight: Flight) -> Iterator[Arrival]:
    for at, (number, spot) in enumerate(zip(flight.numbers, flight.spots, strict=True)):
        if spot.flying < _SURELY_FLYING:
            continue
        for person in scene.people_at(number):
            fit = worth(person.distance_to(Point(*spot.place)) / body_height(person), _PASSING_REACH)
            fit *= size_fit(person, spot.size)
            if fit > 0 and _is_closest(scene, flight, at, person):
                approach = flight[: at + 1]
                strength = _PLAIN_PASS * _credibility(scene, approach, person) * fit
                yield Arrival(approach, flight, person, is_touch=False, strength=strength)


def _is_closest(scene: Scene, flight: Flight, at: int, person: Box) -> bool:
    """Return whether the ball comes towards someone's chest until this spot, and then goes away again."""
    first = max(at - _WHOLE_WAY_PICTURES, 0)
    places = flight[first : at + _WHOLE_WAY_PICTURES].places_from(scene, flight.numbers[at])
    distances = np.hypot(*(places - chest(person)).T) / body_height(person)
    comes, goes = distances[[0, -1]] - distances.min()
    return bool(first + distances.argmin() == at and comes >= _APPROACH and goes >= _APPROACH / 2)
