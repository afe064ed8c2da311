"""A match as arrays. Metres from the centre spot; teams are 0 and 1, the home team first."""

from dataclasses import dataclass, field

import numpy as np

from pipeline.texts import folded

NOBODY = -1
SIDE = 11
MAX_PLAYERS = 30
"""Of one team in one frame."""


@dataclass(frozen=True)
class Pitch:
    """The size of the field of play."""

    length_m: float = 105.0
    width_m: float = 68.0

    def __str__(self) -> str:
        return f"{self.length_m:g} × {self.width_m:g} m"

    @property
    def final_quarter_m(self) -> float:
        """How far past the halfway line it begins."""
        return self.length_m / 4


@dataclass(frozen=True)
class Player:
    """A tracked person, under the id that the source gave."""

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
    """A half, or a part of extra time, with all its arrays but the players' positions."""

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
    """What the import found out about one period."""

    number: int
    duration_s: float
    direction: int
    """1 if team 0 attacks +x, else −1."""
    direction_basis: str
    players_in_view: float
    """The median, over frames that show any."""
    ball_seen: float
    """A share of the frames."""
    gaps: int
    gaps_s: float


@dataclass(frozen=True)
class MatchFacts:
    """All of a match but its arrays."""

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
    """What was left out, or looks wrong."""

    @property
    def beyond_the_arrays(self) -> tuple[list[int], list[str]]:
        """The directions and the line-up, in which two versions with the same arrays can still differ."""
        return [period.direction for period in self.periods], sorted(folded(str(player)) for player in self.players)


@dataclass(frozen=True)
class Match:
    """A match as the project lists it, with what people can change about it."""

    id: str
    """A digest of its arrays."""
    name: str
    simulated: bool
    directions: dict[int, int]
    """By period: 1 if team 0 attacks +x, else −1. The analyst can correct it."""
    video: str = ""
    video_offsets_s: dict[int, float] = field(default_factory=dict)
    """By period: the time in the video at which it starts."""

    def direction(self, period: int, team: int) -> int:
        return self.directions[period] * (1 - 2 * team)
