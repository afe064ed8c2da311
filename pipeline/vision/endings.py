"""A free flight ends where the ball stops looking free, or leaves the path that gravity gives it."""

import numpy as np
from scipy.special import expit

from pipeline.vision.flights import GRAVITY_DIAMETERS_S2, Flight
from pipeline.vision.scene import Scene

# These are the log odds of an ending with no sign of one, and what each sign adds. They are rounded from a logistic
# regression on the spots of real catches.
_WITHOUT_SIGNS, _HELD_AFTERWARDS, _TURN, _TOUCH = -5.1, 4.4, 4.6, 3.2
_NEXT_PICTURES = np.array([0.45, 0.35, 0.2])  # how much each of the next three says of whether the ball is held

_SPOTS_EITHER_SIDE = 2
# A change of velocity is measured against the speed before it, and so much for the unsteadiness of a spot.
_UNSTEADY_DIAMETERS, _UNSTEADY_PX = 0.15, 1.0
_SLIGHT_TURN, _SHARP_TURN = 0.22, 0.75
_TURN_OF_A_LOST_BALL = 0.8  # at a flight's last spot, the ball has turned sharply or was just lost from sight
_TURN_OF_A_HIDDEN_BALL = 0.45  # before a gap, it may be in the hands, with something else linked on afterwards


def ending_chances(scene: Scene, flight: Flight) -> np.ndarray:
    """Return, for each spot, the chance that a flight which was free until then ends there."""
    touches = np.array([spot.touch for spot in flight.spots])
    signs = _HELD_AFTERWARDS * _held_afterwards(flight) + _TURN * _turns(scene, flight) + _TOUCH * touches
    return expit(_WITHOUT_SIGNS + signs)


def _held_afterwards(flight: Flight) -> np.ndarray:
    """Return how little the ball flies in the pictures after each spot, from 0 to 1."""
    at = np.subtract(flight.numbers, flight.numbers[0])
    flying = np.zeros(at[-1] + 1 + len(_NEXT_PICTURES))
    flying[at] = [spot.flying for spot in flight.spots]
    return 1 - flying[at[:, None] + 1 + np.arange(len(_NEXT_PICTURES))] @ _NEXT_PICTURES


def _turns(scene: Scene, flight: Flight) -> np.ndarray:
    """Return how sharply the ball turns or slows at each spot, from 0 to 1."""
    if len(flight) == 1:
        return np.array([_TURN_OF_A_LOST_BALL])
    numbers, places = np.array(flight.numbers), flight.places_from(scene, flight.numbers[0])
    here = np.arange(len(flight))
    earlier, later = np.maximum(here - _SPOTS_EITHER_SIDE, 0), np.minimum(here + _SPOTS_EITHER_SIDE, here[-1])
    coming = (places - places[earlier]) / np.maximum(numbers - numbers[earlier], 1)[:, None]
    going = (places[later] - places) / np.maximum(numbers[later] - numbers, 1)[:, None]
    coming[0] = going[0]

    # Uneven video makes some steps twice as long, so the ball came no faster than in the shorter of its last two.
    speeds = np.r_[np.inf, np.hypot(*np.diff(places, axis=0).T) / np.diff(numbers)]
    came_at = np.minimum(speeds, np.r_[np.inf, speeds[:-1]])
    coming, going = _no_faster(coming, came_at), _no_faster(going, came_at)

    picture_s = np.ptp(flight.times_s(scene)) / np.ptp(numbers)
    gravitys_part = GRAVITY_DIAMETERS_S2 * flight.size * picture_s**2 * (numbers[later] - numbers[earlier]) / 2
    change = going - coming
    change[:, 1] -= change[:, 1].clip(0, gravitys_part)
    shares = np.hypot(*change.T) / (np.hypot(*coming.T) + _UNSTEADY_DIAMETERS * flight.size + _UNSTEADY_PX)
    turns = np.interp(shares[:-1], (_SLIGHT_TURN, _SHARP_TURN), (0, 1))
    vanishes = np.diff(numbers) > 1
    return np.r_[np.maximum(turns, vanishes * _TURN_OF_A_HIDDEN_BALL), _TURN_OF_A_LOST_BALL]


def _no_faster(steps: np.ndarray, speeds: np.ndarray) -> np.ndarray:
    lengths = np.maximum(np.hypot(*steps.T), np.finfo(float).eps)
    return steps * np.minimum(speeds / lengths, 1)[:, None]
