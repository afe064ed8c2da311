"""Who can reach a ball? Distances are in body heights, so that they mean the same near and far."""

import numpy as np

from pipeline.vision.tracks import Box, Point

# Each pair is as `worth` takes it. They were chosen on real catches.
_REACH = (0.45, 0.15)  # from the person's box to the ball; a box often leaves out the arms
_TOO_SMALL, _TOO_LARGE = (0.025, 0.05), (0.45, 0.27)  # the ball's diameter: such a ball is far behind or in front
_AT_THE_FEET = (0.08, 0.3)  # above the soles; a ball down there is rolled or kicked

_CHEST = 0.3  # below the top of the box


def body_height(person: Box) -> float:
    """Return how many pixels tall they are, also while they dive."""
    return max(person.width, person.height)


def chest(person: Box) -> Point:
    return Point(person.x, person.top + _CHEST * person.height)


def worth(value: float, nothing_and_all: tuple[float, float]) -> float:
    """Return what a sign is worth from 0 to 1, given the values at which it is worth nothing and all."""
    nothing, everything = nothing_and_all
    return float(np.clip((value - nothing) / (everything - nothing), 0, 1))


def receiver_of(people: list[Box], ball: Point, diameter: float | None = None) -> tuple[Box | None, float]:
    """Return who is best placed to touch a ball, and how well from 0 to 1."""

    def fit(person: Box) -> float:
        within_reach = worth(person.distance_to(ball) / body_height(person), _REACH)
        is_diving = person.width > person.height
        above_the_feet = 1 if is_diving else worth((person.bottom - ball.y) / person.height, _AT_THE_FEET)
        return within_reach * above_the_feet * (size_fit(person, diameter) if diameter else 1)

    def preference(person: Box) -> float:
        return fit(person) / (1 + np.hypot(*np.subtract(chest(person), ball)) / body_height(person))

    best = max(people, key=preference, default=None)
    return (best, fit(best)) if best and fit(best) > 0 else (None, 0)


def size_fit(person: Box, diameter: float) -> float:
    """Return from 0 to 1 whether a ball of that size can be as far from the camera as the person is."""
    share = diameter / body_height(person)
    return worth(share, _TOO_SMALL) * worth(share, _TOO_LARGE)
