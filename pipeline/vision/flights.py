"""Spots are linked into flights: chains in which each spot leads to the next, and the next leads back to it."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.vision.balls import Spot
from pipeline.vision.camera import moved
from pipeline.vision.scene import Scene

_LONGEST_STEP = 4  # pictures; a ball may pass behind someone, or fade against the sky
_SPOT_COST = 0.12  # a spot adds its chance less this, so that faint ones only bridge gaps
_MISSED_PICTURE_COST = 0.1
_MISFIT_COST = 0.2
_MOST_MISFIT = 2.0
# A step may miss by these shares of the ball's size and of the step's length, and so many pixels.
_SIZE_SHARE, _STEP_SHARE, _SLACK_PX = 0.4, 0.3, 1.5
_LEAST_WORTH = 0.15
_USUAL_SIZE_PX = 12


@dataclass(frozen=True, eq=False)
class Flight:
    """A flight is a ball's free path through one shot of a scene. It may bounce, or be tipped, on the way."""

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
        return cls([number], [Spot(place, size, flying=1, touch=0, back=np.zeros(2), ahead=np.zeros(2))])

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

    def places_from(self, scene: Scene, number: int) -> np.ndarray:
        """Return the (n, 2) places as the camera of one moment would see them."""
        viewpoint = scene.moments[number].viewpoint
        seen = zip(self.numbers, self.spots, strict=True)
        return np.array([moved(spot.place, scene.moments[at].viewpoint.to(viewpoint)) for at, spot in seen])


@dataclass(eq=False)
class _Link:
    """A link is a spot with the best chain that ends in it."""

    number: int
    spot: Spot
    worth: float
    previous: "_Link | None" = None
    step: np.ndarray | None = None
    """The chain came here with this (2,) step a picture."""
    is_taken: bool = False


def find_flights(scene: Scene) -> list[Flight]:
    """Return the flights in the order of their starts. The best chains take their spots first."""
    links = [link for shot in scene.shots for link in _best_chains(scene, shot)]
    flights = []
    for end in sorted(links, key=lambda link: -link.worth):
        chain: list[_Link] = []
        link: _Link | None = end
        while link and not link.is_taken:
            chain.append(link)
            link = link.previous
        if chain and end.worth - (link.worth if link else 0) >= _LEAST_WORTH:
            for each in chain:
                each.is_taken = True
            flights.append(Flight([each.number for each in chain[::-1]], [each.spot for each in chain[::-1]]))
    return sorted(flights, key=lambda flight: flight.numbers[0])


def _best_chains(scene: Scene, shot: range) -> list[_Link]:
    links: list[_Link] = []
    recent: list[_Link] = []
    for number in shot:
        recent = [link for link in recent if number - link.number <= _LONGEST_STEP]
        viewpoint = scene.moments[number].viewpoint
        to_now = {each: scene.moments[each].viewpoint.to(viewpoint) for each in {link.number for link in recent}}
        fresh = []
        for spot in scene.moments[number].spots:
            own_worth = spot.flying - _SPOT_COST
            best = _Link(number, spot, own_worth)
            for earlier in recent:
                pictures = number - earlier.number
                step = (spot.place - moved(earlier.spot.place, to_now[earlier.number])) / pictures
                worth = earlier.worth + own_worth - _step_cost(earlier, spot, step, pictures)
                if worth > best.worth:
                    best = _Link(number, spot, worth, earlier, step)
            fresh.append(best)
        recent += fresh
        links += fresh
    return links


def _step_cost(earlier: _Link, spot: Spot, step: np.ndarray, pictures: int) -> float:
    """A step should go on as the chain came, or else as the network sees the ball move at both of its ends."""
    miss_px = (np.hypot(*(step - earlier.spot.ahead)) + np.hypot(*(step + spot.back))) / 2
    if earlier.step is not None:
        miss_px = min(miss_px, np.hypot(*(step - earlier.step)))
    allowed_px = _SIZE_SHARE * spot.size / pictures + _STEP_SHARE * np.hypot(*step) + _SLACK_PX
    misfit = float(miss_px / allowed_px)
    if misfit > _MOST_MISFIT:
        return np.inf
    return _MISFIT_COST * misfit**2 * pictures + _MISSED_PICTURE_COST * (pictures - 1)
