"""Who has the ball and who passes to whom, from positions alone."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pipeline.soccer.match import NOBODY, Positions

REACH_M = 1.5
HEAD_HEIGHT_M = 2.6
CONTROL_S = 0.5
"""A shorter spell at the ball counts only if it changes the ball's flight."""
KICK_M_S = 4.0
WIN_S = 1.2
"""An opponent wins the ball by keeping it this long, or by finding a teammate."""
LOOSE_S = 6.0
SHORTEST_PASS_M = 2.5
_FLIGHT_S = 0.2


@dataclass(frozen=True)
class Touch:
    first: int
    last: int
    player: int
    team: int


def touches_from(player: np.ndarray, team_of: np.ndarray) -> list[Touch]:
    """Runs of one player in `player`, which is (frames,) with NOBODY between touches."""
    firsts = np.flatnonzero(np.diff(player, prepend=NOBODY - 1))
    lasts = np.r_[firsts[1:], len(player)] - 1
    runs = zip(firsts.tolist(), lasts.tolist(), player[firsts].tolist(), strict=True)
    return [Touch(first, last, who, int(team_of[who])) for first, last, who in runs if who != NOBODY]


def find_touches(
    times_s: np.ndarray, ball: np.ndarray, in_play: np.ndarray, positions: Positions, team_of: np.ndarray
) -> list[Touch]:
    frames = np.arange(len(times_s))
    offsets = (positions.xy - ball[:, None, None, :2]).reshape(len(frames), -1, 2)
    distances = np.nan_to_num(np.hypot(offsets[..., 0], offsets[..., 1]), nan=np.inf)
    nearest = distances.argmin(axis=1)
    at_ball = in_play & (distances[frames, nearest] <= REACH_M) & ~(ball[:, 2] > HEAD_HEIGHT_M)
    spells = touches_from(np.where(at_ball, positions.who.reshape(len(frames), -1)[frames, nearest], NOBODY), team_of)
    if not spells:
        return []
    first, last = np.array([(spell.first, spell.last) for spell in spells]).T
    before = times_s.searchsorted(times_s[first] - _FLIGHT_S)
    after = np.minimum(times_s.searchsorted(times_s[last] + _FLIGHT_S), len(frames) - 1)

    def velocity(start: np.ndarray, end: np.ndarray) -> np.ndarray:
        return (ball[end, :2] - ball[start, :2]) / np.maximum(times_s[end] - times_s[start], 1e-3)[:, None]

    kicked = np.linalg.norm(velocity(last, after) - velocity(before, first), axis=1) >= KICK_M_S
    counts = kicked | (times_s[last] - times_s[first] >= CONTROL_S)
    return [spell for spell, is_touch in zip(spells, counts, strict=True) if is_touch]


def infer_owner(times_s: np.ndarray, in_play: np.ndarray, touches: list[Touch]) -> np.ndarray:
    """(frames,) a team keeps the ball through passes, tackles and deflections until the other controls it."""
    owner = np.full(len(times_s), NOBODY, np.int8)
    stoppage = np.cumsum(~in_play)
    team = NOBODY
    for touch, following in zip(touches, [*touches[1:], None], strict=False):
        if following and stoppage[following.first] != stoppage[touch.first]:
            following = None
        kept = times_s[touch.last] - times_s[touch.first] >= WIN_S
        if team == NOBODY or kept or (following and following.team == touch.team):
            team = touch.team
        loose = int(times_s.searchsorted(times_s[touch.last] + LOOSE_S))
        stopped = int(stoppage.searchsorted(stoppage[touch.first], "right"))
        owner[touch.first : min(loose, stopped)] = team
        if following is None or following.first > loose:
            team = NOBODY
    return owner


def find_passes(ball: np.ndarray, owner: np.ndarray, in_play: np.ndarray, touches: list[Touch]) -> np.ndarray:
    """(passes, 4) completed passes, as in `Period.passes`."""
    own = [touch for touch in touches if owner[touch.last] == touch.team]
    passes = [
        (a.last, b.first, a.player, b.player)
        for a, b in pairwise(own)
        if a.team == b.team
        and a.player != b.player
        and in_play[a.last : b.first].all()
        and not (owner[a.last : b.first] == 1 - a.team).any()
        and np.linalg.norm(ball[b.first, :2] - ball[a.last, :2]) >= SHORTEST_PASS_M
    ]
    return np.array(passes, np.int32).reshape(-1, 4)
