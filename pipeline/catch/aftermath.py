"""What the ball does after the touch gives a verdict that needs no training. Distances are in body heights."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from pipeline.catch.reach import body_height
from pipeline.catch.throws import Fate
from pipeline.vision.flights import Flight
from pipeline.vision.scene import Scene
from pipeline.vision.tracks import Point, Track

AFTERMATH_S = 2.0
"""A ball that is lost later than this after the touch was put down."""
_LEAST_SEEN_S = 0.15  # with less of the shot left after the touch, nothing can be said
_LEAVES_FROM = 0.45  # a flight that starts further from the athlete is another ball's
_LEAST_FLYING = 1.5  # the sum of a flight's chances; with less, it is the ball in moving hands
_LEAST_EXTENT = 0.15
_SURELY_FLYING = 0.4
_PAUSE_S = 0.2
_GROUND = 0.22  # above the soles
_WAIST = 0.5  # a ball that is last seen falling below this may have slipped through
_LEAST_FALL = 0.15
_FALLING_A_SECOND = 1.0  # hands bring a ball down more slowly than this
_HOLD_S = 0.3  # a ball that goes up and away after so long in the hands is tossed
_TOSS_RISE = 0.08
_AWAY = 0.15  # a flight that ends so far outside the athlete's box has not come back to them
_LEAST_RETOUCH_CHANCE = 0.2


class _Ending(Enum):
    """An ending says how one flight from the athlete's hands ends."""

    IN_THE_HANDS = auto()
    TOSSED = auto()
    ON_THE_GROUND = auto()
    OUT_OF_SIGHT = auto()


@dataclass(frozen=True)
class Aftermath:
    """The aftermath is the ball's own flights after the touch, and what they come to."""

    flights: list[Flight]
    fate: Fate


def aftermath(scene: Scene, number: int, athlete: Track, flights: Sequence[Flight], is_touch: bool) -> Aftermath:
    """Judge the throw that arrives in moment `number`, from the flights that go on after it, in order of time.

    `athlete` is as `follow_person` gives it. `is_touch` says whether the ball was seen to reach their hands.
    """
    key_s = scene.moments[number].time_s
    fate = Fate.HELD if is_touch and scene.end_of_shot_s(number) - key_s >= _LEAST_SEEN_S else Fate.UNSURE
    own: list[Flight] = []
    in_hands_from_s = key_s
    stretches = [stretch for flight in flights for stretch in _free_stretches(scene, flight)]
    for flight in sorted(stretches, key=lambda stretch: stretch.numbers[0]):
        if not _leaves(scene, athlete, flight, own):
            continue
        held_s = scene.moments[flight.numbers[0]].time_s - in_hands_from_s if fate is Fate.HELD else 0
        ending = _ending(scene, flight, athlete, held_s)
        if ending is _Ending.TOSSED:
            break
        own.append(flight)
        if ending is _Ending.ON_THE_GROUND:
            return Aftermath(own, Fate.LOST)
        fate = Fate.HELD if ending is _Ending.IN_THE_HANDS and is_touch else Fate.UNSURE
        in_hands_from_s = scene.moments[flight.numbers[-1]].time_s
    return Aftermath(own, fate)


def _outside(athlete: Track, flight: Flight, at: int) -> float:
    box = athlete.box_at(flight.numbers[at])
    return box.distance_to(Point(*flight.spots[at].place)) / body_height(box)


def _free_stretches(scene: Scene, flight: Flight) -> list[Flight]:
    """A flight can run on through a spell in the hands. Return its parts in which the ball is surely in the air."""
    sure = np.flatnonzero([spot.flying >= _SURELY_FLYING for spot in flight.spots])
    pauses_s = np.diff(flight.times_s(scene)[sure])
    return [
        flight[part[0] : part[-1] + 1] for part in np.split(sure, np.flatnonzero(pauses_s > _PAUSE_S) + 1) if len(part)
    ]


def _leaves(scene: Scene, athlete: Track, flight: Flight, earlier: list[Flight]) -> bool:
    """Return whether the flight starts at the athlete, while their ball is not in the air already."""
    extent = np.hypot(*np.ptp(flight.places_from(scene, flight.numbers[0]), axis=0))
    if flight.flying < _LEAST_FLYING or extent < _LEAST_EXTENT * body_height(athlete.box_at(flight.numbers[0])):
        return False
    is_free = not earlier or flight.numbers[0] >= earlier[-1].numbers[-1]
    return is_free and _outside(athlete, flight, 0) <= _LEAVES_FROM


def _ending(scene: Scene, flight: Flight, athlete: Track, held_s: float) -> _Ending:
    start = flight.numbers[0]
    box = athlete.box_at(start)
    times_s = flight.times_s(scene)
    heights = (box.bottom - flight.places_from(scene, start)[:, 1]) / body_height(box)
    is_back = _outside(athlete, flight, -1) <= _AWAY
    if held_s >= _HOLD_S and heights.max() - heights[0] >= _TOSS_RISE:
        return _Ending.TOSSED

    fallen = np.maximum.accumulate(heights) - heights
    is_falling = -np.gradient(heights, times_s) >= _FALLING_A_SECOND
    if is_falling.any() and ((heights <= _GROUND) & (fallen >= _LEAST_FALL)).any():
        return _Ending.ON_THE_GROUND
    is_touched_again = max(spot.touch for spot in flight.spots[-3:]) >= _LEAST_RETOUCH_CHANCE
    if is_back and (is_touched_again or heights[-1] >= _WAIST or not is_falling[-1]):
        return _Ending.IN_THE_HANDS
    return _Ending.OUT_OF_SIGHT
