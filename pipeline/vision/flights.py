"""A flight is a ball's free path through the pictures of one shot."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.vision.balls import Spot
from pipeline.vision.camera import moved
from pipeline.vision.linking import chains
from pipeline.vision.scene import Scene

_USUAL_SIZE_PX = 12

GRAVITY_DIAMETERS_S2 = 35
"""This is how a ball of about 25 cm gathers speed in the picture, where perspective hides some of its fall."""
_GRAVITY_SPAN_S = 0.18  # either side of a spot
_FEWEST_TO_JUDGE = 4
_SLOW = 4.0  # diameters a second; a slower ball must be seen to fall
_LEAST_GRAVITY_SHARE = 0.35
_DOUBTED_SHARE = 0.15


@dataclass(frozen=True, eq=False)
class Flight:
    """A flight holds the spots of one ball. It may run on for a little while the hands close on the ball."""

    numbers: list[int]
    """These are the increasing numbers of the moments in which the ball was seen."""
    spots: list[Spot]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, part: slice) -> "Flight":
        return Flight(self.numbers[part], self.spots[part])

    @classmethod
    def of_one(cls, number: int, place: np.ndarray, size: float = _USUAL_SIZE_PX) -> "Flight":
        """Return the flight of a ball that is known to be at one place, and nothing more."""
        return cls([number], [Spot(place, size, flying=1, touch=0)])

    def through(self, number: int, place: np.ndarray) -> "Flight":
        """Return it with the ball known to be at `place` in one moment."""
        [known] = Flight.of_one(number, place, self.size).spots
        spots = dict(zip(self.numbers, self.spots, strict=True))
        spots[number] = replace(spots.get(number, known), place=place, flying=1)
        return Flight(sorted(spots), [spots[each] for each in sorted(spots)])

    @property
    def flying(self) -> float:
        """Return in how many pictures the ball can be expected to be truly in flight."""
        return sum(spot.flying for spot in self.spots)

    @property
    def size(self) -> float:
        """Return the ball's usual diameter in pixels."""
        return float(np.median([spot.size for spot in self.spots]))

    def times_s(self, scene: Scene) -> np.ndarray:
        return np.array([scene.moments[number].time_s for number in self.numbers])

    def places_from(self, scene: Scene, number: int) -> np.ndarray:
        """Return the (n, 2) places as the camera of one moment would see them."""
        viewpoint = scene.moments[number].viewpoint
        seen = zip(self.numbers, self.spots, strict=True)
        return np.array([moved(spot.place, scene.moments[at].viewpoint.to(viewpoint)) for at, spot in seen])

    def last_step(self, scene: Scene) -> np.ndarray:
        """Return the (2,) pixels a picture by which the ball came to its last spot. A lone spot stands still."""
        if len(self) == 1:
            return np.zeros(2)
        before, last = self[-2:].places_from(scene, self.numbers[-1])
        return (last - before) / (self.numbers[-1] - self.numbers[-2])


def find_flights(scene: Scene) -> list[Flight]:
    """Return the flights in the order of their starts."""
    found = [chain for shot in scene.shots for chain in chains(scene, shot)]
    flights = [Flight([number for number, _ in chain], [spot for _, spot in chain]) for chain in found]
    return sorted((_obeying_gravity(scene, flight) for flight in flights), key=lambda flight: flight.numbers[0])


def _obeying_gravity(scene: Scene, flight: Flight) -> Flight:
    """Doubt the spots at which it hardly moves and does not fall, such as a lying ball or a walker's head."""
    times_s = flight.times_s(scene)
    places, spots = flight.places_from(scene, flight.numbers[0]) / flight.size, []
    firsts, ends = times_s.searchsorted(times_s - _GRAVITY_SPAN_S), times_s.searchsorted(times_s + _GRAVITY_SPAN_S)
    for spot, time_s, first, end in zip(flight.spots, times_s, firsts, ends, strict=True):
        around, since_s = places[first:end], times_s[first:end] - time_s
        is_free = len(around) < _FEWEST_TO_JUDGE or np.hypot(*np.ptp(around, axis=0)) >= _SLOW * np.ptp(since_s)
        if not is_free:
            is_free = 2 * np.polyfit(since_s, around[:, 1], 2)[0] >= _LEAST_GRAVITY_SHARE * GRAVITY_DIAMETERS_S2
        spots.append(spot if is_free else replace(spot, flying=spot.flying * _DOUBTED_SHARE))
    return Flight(flight.numbers, spots)
