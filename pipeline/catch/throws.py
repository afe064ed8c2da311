"""A throw is a ball's flight that reaches a person or passes close to one, as it was seen and heard in a recording."""

from dataclasses import dataclass
from enum import StrEnum

from pipeline.catch.passes import Pass
from pipeline.vision.tracks import Box, Point, Track


class Fate(StrEnum):
    """A fate says what the picture shows of the ball after the touch. It needs no training."""

    HELD = "held"
    LOST = "lost"
    UNSURE = "unsure"


@dataclass(frozen=True, eq=False)
class Throw:
    """A throw holds what was found out about one attempt. Places are in upright pixels."""

    frame: int
    """This is the first touch or, for an untouched ball, its closest approach."""
    strength: float
    """It says from 0 to 1 how sure it is that there is a throw at this frame."""
    place: Point | None = None
    """The ball is here in that frame. A throw that was only heard has no place."""
    flights: tuple[Track, ...] = ()
    """The flight that arrives is followed by any that the ball makes after the touch."""
    athlete: Track | None = None
    fate: Fate = Fate.UNSURE
    quadrant: str = ""
    """It says where the ball arrived against the body, as one of `ARRIVALS`. It is empty where that was not seen."""
    movements: tuple[str, ...] = ()
    """These are the subclasses that the athlete's track shows: "jump", "run" or both, or else "stand"."""


@dataclass(frozen=True)
class Confirmed:
    """This is a key frame that a person has confirmed, with the ball's place if that is known."""

    frame: int
    place: Point | None = None


@dataclass(frozen=True)
class Hints:
    """Hints are what is known about a recording's throws before they are looked for."""

    thrown: Pass | None = None
    """A take from the rig knows its pass."""
    receiver_area: Box | None = None
    """Only a ball that arrives here is a throw."""
    confirmed: tuple[Confirmed, ...] = ()
    """These show where the recording's throws arrive, and how long their sound travels."""
