"""This module infers who has the ball and who passes to whom, from positions alone."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pipeline.soccer.match import NOBODY, PASS_ARRIVED, PASS_LEFT, Period, Positions

REACH_M = 1.5
HEAD_HEIGHT_M = 2.6
CONTROL_S = 0.5
"""A shorter spell at the ball counts only if it changes the ball's flight."""
KICK_M_S = 4.0
WIN_S = 1.2
"""An opponent wins the ball by keeping it this long, or by finding a teammate."""
LOOSE_S = 6.0
SHORTEST_PASS_M = 2.5
LONGEST_GAP_S = 1.5
"""In a longer gap in the tracking, anyone may have played the ball, so no touch or pass reaches across it."""
_FLIGHT_S = 0.2
_SHORTEST_FLIGHT_S = 1e-3


@dataclass(frozen=True)
class Touch:
    """A touch is a spell of one player at the ball, from its first frame to its last."""

    first: int
    last: int
    player: int
    team: int


def _after_gap(times_s: np.ndarray) -> np.ndarray:
    return np.diff(times_s, prepend=times_s[:1]) > LONGEST_GAP_S


def touches_from(times_s: np.ndarray, player: np.ndarray, team_of: np.ndarray) -> list[Touch]:
    """Return the runs of one player in `player`, which is (frames,) with NOBODY between touches."""
    firsts = np.flatnonzero((np.diff(player, prepend=NOBODY - 1) != 0) | _after_gap(times_s))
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
    holder = np.where(at_ball, positions.who.reshape(len(frames), -1)[frames, nearest], NOBODY)
    spells = touches_from(times_s, holder, team_of)
    if not spells:
        return []
    first, last = np.array([(spell.first, spell.last) for spell in spells]).T
    before = times_s.searchsorted(times_s[first] - _FLIGHT_S)
    after = np.minimum(times_s.searchsorted(times_s[last] + _FLIGHT_S), len(frames) - 1)

    def velocity(start: np.ndarray, end: np.ndarray) -> np.ndarray:
        return (ball[end, :2] - ball[start, :2]) / np.maximum(times_s[end] - times_s[start], _SHORTEST_FLIGHT_S)[
            :, None
        ]

    kicked = np.linalg.norm(velocity(last, after) - velocity(before, first), axis=1) >= KICK_M_S
    counts = kicked | (times_s[last] - times_s[first] >= CONTROL_S)
    return [spell for spell, is_touch in zip(spells, counts, strict=True) if is_touch]


def infer_owner(times_s: np.ndarray, in_play: np.ndarray, touches: list[Touch]) -> np.ndarray:
    """(frames,) a team keeps the ball through passes, tackles and deflections until the other controls it."""
    owner = np.full(len(times_s), NOBODY, np.int8)
    stoppage, gap = np.cumsum(~in_play), np.cumsum(_after_gap(times_s))
    team = NOBODY
    for touch, following in zip(touches, [*touches[1:], None], strict=False):
        if following and stoppage[following.first] != stoppage[touch.first]:
            following = None
        kept = times_s[touch.last] - times_s[touch.first] >= WIN_S
        passed_on = following and following.team == touch.team and gap[following.first] == gap[touch.last]
        if team == NOBODY or kept or passed_on:
            team = touch.team
        loose = int(times_s.searchsorted(times_s[touch.last] + LOOSE_S))
        stopped = int(stoppage.searchsorted(stoppage[touch.first], "right"))
        owner[touch.first : min(loose, stopped)] = team
        if following is None or following.first > loose:
            team = NOBODY
    return owner


def touches_in_possession(touches: list[Touch], owner: np.ndarray) -> list[Touch]:
    """Return the touches less the opponents' deflections, which do not break a pass."""
    return [touch for touch in touches if owner[touch.last] == touch.team]


def find_passes(ball: np.ndarray, owner: np.ndarray, in_play: np.ndarray, touches: list[Touch]) -> np.ndarray:
    """(passes, 4) as in `Period.passes`. Those of them that were `seen_throughout` are the completed passes."""
    passes = [
        (a.last, b.first, a.player, b.player)
        for a, b in pairwise(touches)
        if a.team == b.team
        and a.player != b.player
        and in_play[a.last : b.first].all()
        and not (owner[a.last : b.first] == 1 - a.team).any()
        and np.linalg.norm(ball[b.first, :2] - ball[a.last, :2]) >= SHORTEST_PASS_M
    ]
    return np.array(passes, np.int32).reshape(-1, 4)


def seen_throughout(period: Period, passes: np.ndarray, ball_from_events: bool) -> np.ndarray:
    """(passes,) whether each went from player to player, as far as the tracking can tell.

    A ball that is loose for too long was played by someone out of view. Events, though, list every touch.
    """
    left_s, arrived_s = period.times_s[passes[:, PASS_LEFT]], period.times_s[passes[:, PASS_ARRIVED]]
    seen_s = period.times_s[~np.isnan(period.ball[:, 0])]
    gap_ends_s = seen_s[_after_gap(seen_s)]
    unbroken = gap_ends_s.searchsorted(left_s, "right") == gap_ends_s.searchsorted(arrived_s, "right")
    return unbroken if ball_from_events else unbroken & (arrived_s - left_s <= LOOSE_S)
