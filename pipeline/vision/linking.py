"""Spots are linked into chains in which each step goes on as the last one went. A bounce or a touch ends a chain.

Places and steps are complex numbers here, which are quicker than arrays, in the pixels of a shot's first picture.
A chain is worth the chances of its spots, less these costs.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from pipeline.vision.balls import Spot
from pipeline.vision.camera import moved
from pipeline.vision.scene import Scene

_SPOT_COST = 0.12  # so faint spots only bridge gaps
_MISSED_PICTURE_COST = 0.08
_RESIZING_COST = 0.6  # for a ball that becomes e times as large
_FIRST_STEP_COST, _FIRST_STEP_COST_A_DIAMETER = 0.1, 0.06
_MISFIT_COST = 0.25
_UNEVEN_COST = 0.15  # video whose rate was changed has steps of twice or half the length
_MOST_COST = 0.55  # of one step
_LEAST_WORTH = 0.2

_LONGEST_STEP, _LONGEST_FIRST_STEP = 4, 2  # pictures; a ball may pass behind someone, or fade against the sky
# A step may miss by these shares of the ball's diameter and of its speed, and so many pixels.
_DIAMETER_SHARE, _SPEED_SHARE, _SLACK_PX = 0.25, 0.25, 1.2
_CHAINS_A_SPOT = 3


@dataclass(eq=False, slots=True)
class _Link:
    """A link is the end of a chain."""

    number: int
    spot: Spot
    place: complex
    zoom: float
    """A pixel of its picture is so many pixels of the shot's first."""
    worth: float
    previous: "_Link | None" = None
    step: complex | None = None
    """The chain came here by so much a picture."""


def chains(scene: Scene, shot: range) -> Iterator[list[tuple[int, Spot]]]:
    """Yield each chain's spots with the numbers of their moments. The best chains take their spots first."""
    taken: set[Spot] = set()
    for end in sorted(_links(scene, shot), key=lambda link: -link.worth):
        chain = []
        link: _Link | None = end
        while link and link.spot not in taken:
            chain.append((link.number, link.spot))
            link = link.previous
        if chain and end.worth - (link.worth if link else 0) >= _LEAST_WORTH:
            taken.update(spot for _, spot in chain)
            yield chain[::-1]


def _links(scene: Scene, shot: range) -> Iterator[_Link]:
    recent: list[_Link] = []
    for number in shot:
        recent = [link for link in recent if number - link.number <= _LONGEST_STEP and link.worth > 0]
        to_shot = scene.moments[number].viewpoint.to_shot
        zoom, fresh = math.hypot(*to_shot[0, :2]), []
        for spot in scene.moments[number].spots:
            alone = _Link(number, spot, complex(*moved(spot.place, to_shot)), zoom, spot.flying - _SPOT_COST)
            longer = filter(None, (_extended(earlier, alone) for earlier in recent))
            fresh += [alone, *sorted(longer, key=lambda link: -link.worth)[:_CHAINS_A_SPOT]]
        recent += fresh
        yield from fresh


def _extended(earlier: _Link, alone: _Link) -> _Link | None:
    """Return the chain that ends in `earlier`, with one more spot, unless a ball cannot make that step."""
    pictures, diameter = alone.number - earlier.number, alone.spot.size * alone.zoom
    step = (alone.place - earlier.place) / pictures
    if earlier.step is not None:
        allowed = _DIAMETER_SHARE * diameter / pictures + _SPEED_SHARE * abs(earlier.step) + _SLACK_PX * alone.zoom
        even, doubled, halved = (abs(step - times * earlier.step) / allowed for times in (1, 1 + 1 / pictures, 0.5))
        cost = min(_MISFIT_COST * even**2, _MISFIT_COST * min(doubled, halved) ** 2 + _UNEVEN_COST)
    elif pictures <= _LONGEST_FIRST_STEP:
        cost = _FIRST_STEP_COST + _FIRST_STEP_COST_A_DIAMETER * abs(step) / diameter
    else:
        return None
    cost += _RESIZING_COST * math.log(alone.spot.size / earlier.spot.size) ** 2 + _MISSED_PICTURE_COST * (pictures - 1)
    if cost > _MOST_COST:
        return None
    return _Link(alone.number, alone.spot, alone.place, alone.zoom, earlier.worth + alone.worth - cost, earlier, step)
