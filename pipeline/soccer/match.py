"""A match is held as arrays, in metres from the centre spot. Its teams are 0 and 1, the home team first."""

from dataclasses import dataclass, field

import numpy as np

from pipeline.texts import folded

NOBODY = -1
SIDE = 11
MAX_PLAYERS = 30
"""This is the most players of one team in one frame."""
PASS_LEFT, PASS_ARRIVED, PASSER = 0, 1, 2
"""These are the first columns of `Period.passes`."""


@dataclass(frozen=True)
class Pitch:
    """A pitch gives the size of the field of play."""

    length_m: float = 105.0
    width_m: float = 68.0

    def __str__(self) -> str:
        return f"{self.length_m:g} × {self.width_m:g} m"

    @property
    def final_quarter_m(self) -> float:
        """Return how far past the halfway line it begins."""
        return self.length_m / 4


@dataclass(frozen=True)
class Player:
    """A player is a tracked person, under the id that the source gave."""

    id: str
    team: int
    name: str = ""
    number: str = ""

    def __str__(self) -> str:
        return f"{self.number} {self.name}".strip() if self.name else self.id


@dataclass(frozen=True, eq=False)
class Positions:
    """A player's slot changes as others come and go, so any number of identities fits."""

    who: np.ndarray
    """(frames, 2 teams, slots) an index into the match's players, or NOBODY."""
    xy: np.ndarray
    """(frames, 2 teams, slots, 2) float32, NaN in an empty slot."""


@dataclass(frozen=True, eq=False)
class Period:
    """A period is a half, or a part of extra time, with all its arrays but the players' positions."""

    number: int
    times_s: np.ndarray
    """(frames,) increasing, from the period's start. Frames that the data lacks are absent."""
    ball: np.ndarray
    """(frames, 3) float32, NaN where it is not seen."""
    owner: np.ndarray
    """(frames,) the team in possession, or NOBODY."""
    in_view: np.ndarray
    """(frames, 2) how many players of each team are seen."""
    passes: np.ndarray
    """(passes, 4) the frames at which the ball left and arrived, the passer and the receiver."""


@dataclass(frozen=True)
class PeriodQuality:
    """A period's quality is what the import found out about one period."""

    number: int
    duration_s: float
    direction: int
    """This is 1 if team 0 attacks +x, else −1."""
    direction_basis: str
    players_in_view: float
    """This is the median, over frames that show any."""
    ball_seen: float
    """This is a share of the frames."""
    gaps: int
    gaps_s: float


@dataclass(frozen=True)
class MatchFacts:
    """The facts are all of a match but its arrays."""

    name: str
    source: str
    teams: tuple[str, str]
    pitch: Pitch
    rate_hz: float
    players: tuple[Player, ...]
    periods: tuple[PeriodQuality, ...]
    owner_inferred: bool
    ball_from_events: bool = False
    """The ball then rests at its last known place until the next event."""
    simulated: bool = False
    credit: str = ""
    notes: tuple[str, ...] = ()
    """These are what was left out, or looks wrong."""

    @property
    def beyond_the_arrays(self) -> tuple[list[int], list[str]]:
        """Return the directions and the line-up, in which two versions with the same arrays can still differ."""
        return [period.direction for period in self.periods], sorted(folded(str(player)) for player in self.players)


@dataclass(frozen=True)
class Match:
    """This is a match as the project lists it, with what people can change about it."""

    id: str
    """This is a digest of its arrays."""
    name: str
    simulated: bool
    directions: dict[int, int]
    """For each period, this is 1 if team 0 attacks +x, else −1. The analyst can correct it."""
    video: str = ""
    video_offsets_s: dict[int, float] = field(default_factory=dict)
    """For each period, this is the time in the video at which it starts."""

    def direction(self, period: int, team: int) -> int:
        return self.directions[period] if team == 0 else -self.directions[period]
