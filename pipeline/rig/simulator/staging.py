"""A staging says where a simulated throw is filmed from, and what is there to mislead a search for it."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from pipeline.rig.simulator.backdrop import PLACES

_SHAKE_CHANCE = 0.5
_NEAR_MICROPHONE_CHANCE = 0.35
_SPEECH_CHANCE = 0.5
_MOST_BYSTANDERS = 3
_MOST_LYING_BALLS = 3


class Angle(StrEnum):
    """An angle says from where the camera sees the athlete."""

    MACHINE = "machine"
    OBLIQUE = "oblique"
    SIDE = "side"
    BEHIND = "behind"


@dataclass(frozen=True)
class Staging:
    """By default the athlete is alone, and the camera and the microphone stand still by the machine."""

    place: str = "trees"
    """This is one of `PLACES`."""
    angle: Angle = Angle.MACHINE
    shakes: bool = False
    bystanders: int = 0
    """Each of them stands or walks, and may carry a ball."""
    lying_balls: int = 0
    has_speech: bool = False
    microphone_is_near: bool = False
    """A near microphone stands beside the athlete."""


def draw_staging(rng: np.random.Generator) -> Staging:
    """Return a staging in which everything is left to chance."""
    return Staging(
        place=str(rng.choice(list(PLACES))),
        angle=list(Angle)[rng.integers(len(Angle))],
        shakes=rng.random() < _SHAKE_CHANCE,
        bystanders=int(rng.integers(_MOST_BYSTANDERS + 1)),
        lying_balls=int(rng.integers(_MOST_LYING_BALLS + 1)),
        has_speech=rng.random() < _SPEECH_CHANCE,
        microphone_is_near=rng.random() < _NEAR_MICROPHONE_CHANCE,
    )
