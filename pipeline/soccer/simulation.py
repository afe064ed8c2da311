"""The simulator makes up an 11 v 11 match. It shows that the code works, and nothing about soccer.

Whether a possession succeeds depends on its pass graph alone: one in which three attackers are tightly
marked nearly always fails. For the first seconds the ball moves the same way in both cases.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.ndimage import gaussian_filter1d

from pipeline.soccer.match import SIDE, Pitch
from pipeline.soccer.reading.tracking import BALL, Tracking, typed

RATE_HZ = 12.5
_UNDECIDED_S = 7.5
_UPSETS = 0.05
_PRESSED_SHARE, _BRIEF_SHARE = 0.55, 0.15
_BRIEF_S, _FULL_S = (3, 7), (16, 24)
_HELD_S = (0.7, 1.4)
_BUILD_UP_DEPTH_M, _ATTACK_DEPTH_M = (-25, 12), (34, 46)
_ACROSS_M = (7, 17)
"""Each pair is a range from which a time or a distance is drawn."""
_MOST_FORWARD_M, _WIDEST_M = 16, 29
_PASS_M_S = 15
_TURNOVER_S, _TURNOVER_SCATTER_M = 0.4, 2
_KEEPER_FOLLOWS, _OUTFIELD_FOLLOWS, _FOLLOWS_ACROSS = 0.08, 0.6, 0.45
"""Players shift by these shares of the ball's distance from the centre, and by less across the pitch."""
_WANDER_M, _SMOOTHING_S = 26, 2
"""Players wander by noise of this size, which is smoothed over this time."""
_BESIDE_THE_BALL_M = 0.4
_MARKED_ATTACKERS = 3
_FORWARD_PLAYERS = [5, 6, 7, 8, 9, 10]
_MARKER_OFFSET_M = (0.25, 0.2)
_BOUNDS_M = np.array([53, 34])
_FORMATION = np.array(
    [(-47, 0), (-17, -21), (-20, -8), (-20, 8), (-17, 21), (-4, -13), (-7, 0), (-4, 13), (9, -20), (13, 0), (9, 20)]
)


@dataclass(frozen=True)
class _Spell:
    """A spell is one planned possession."""

    team: int
    start_s: float
    end_s: float
    pressed: bool


def simulate_match(seed: int, half_s: float = 600) -> Tracking:
    rng = np.random.default_rng(seed)
    rows = pl.concat(_half(period, half_s, rng) for period in (1, 2))
    roster = {f"{team}-{n}": ("", str(n + 1)) for team in (0, 1) for n in range(SIDE)}
    return Tracking(f"Simulated match {seed}", "Simulator", ("Blue", "Orange"), Pitch(), rows, roster, simulated=True)


def _half(period: int, half_s: float, rng: np.random.Generator) -> pl.DataFrame:
    times_s, attack = np.arange(0, half_s, 1 / RATE_HZ), np.array([1, -1] if period == 1 else [-1, 1])
    spells, stops = _plan(half_s, attack, rng)
    ball = np.stack([np.interp(times_s, stops[:, :2].ravel(), stops[:, axis].repeat(2)) for axis in (2, 3)], axis=1)
    follows = np.where(np.arange(SIDE) == 0, _KEEPER_FOLLOWS, _OUTFIELD_FOLLOWS)[:, None] * (1, _FOLLOWS_ACROSS)
    smoothed_ball = gaussian_filter1d(ball, _SMOOTHING_S * RATE_HZ, axis=0)
    xy = _FORMATION * attack[:, None, None] + smoothed_ball[:, None, None] * follows
    xy += gaussian_filter1d(rng.normal(0, _WANDER_M, xy.shape), _SMOOTHING_S * RATE_HZ, axis=0)
    owner = np.zeros(len(times_s), int)
    for arrive_s, leave_s, x, y, team in stops:
        frame = min(round(arrive_s * RATE_HZ), len(times_s) - 1)
        receiver = 1 + np.linalg.norm(xy[frame, int(team), 1:] - (x, y), axis=1).argmin()
        at_the_ball = np.broadcast_to((x + _BESIDE_THE_BALL_M, y), ball.shape)
        _pull(xy[:, int(team), receiver], at_the_ball, times_s, arrive_s, leave_s)
    for spell in spells:
        owner[times_s.searchsorted(spell.start_s) :] = spell.team
        first = xy[min(round(spell.start_s * RATE_HZ), len(times_s) - 1)]
        free = list(range(1, SIDE))
        for attacker in rng.choice(_FORWARD_PLAYERS, _MARKED_ATTACKERS if spell.pressed else 0, replace=False):
            distances = np.linalg.norm(first[1 - spell.team, free] - first[spell.team, attacker], axis=1)
            marker, shadow = free.pop(int(distances.argmin())), xy[:, spell.team, attacker] + _MARKER_OFFSET_M
            _pull(xy[:, 1 - spell.team, marker], shadow, times_s, spell.start_s + 1, spell.start_s + _UNDECIDED_S)
    everything = np.concatenate([xy.reshape(len(times_s), -1, 2), ball[:, None]], axis=1).clip(-_BOUNDS_M, _BOUNDS_M)
    names = [f"{team}-{n}" for team in (0, 1) for n in range(SIDE)] + [""]
    columns = {
        "time_s": times_s.repeat(len(names)),
        "team": np.tile([0] * SIDE + [1] * SIDE + [BALL], len(times_s)),
        "player": names * len(times_s),
        "x": everything[..., 0].ravel(),
        "y": everything[..., 1].ravel(),
        "owner": owner.repeat(len(names)),
    }
    return typed(pl.DataFrame(columns).with_columns(period=period))


def _plan(half_s: float, attack: np.ndarray, rng: np.random.Generator) -> tuple[list[_Spell], np.ndarray]:
    """Return the possessions, and (stops, 5): when the ball arrives at and leaves each place, x, y and the team."""
    spells, stops = [], []
    now_s, place, team = 0.0, np.zeros(2), 0
    while now_s < half_s:
        start_s, pressed = now_s, bool(rng.random() < _PRESSED_SHARE)
        succeeds = pressed == (rng.random() < _UPSETS)
        end_s = start_s + (rng.uniform(*_BRIEF_S) if rng.random() < _BRIEF_SHARE else rng.uniform(*_FULL_S))
        while True:
            arrive_s, now_s = now_s, now_s + rng.uniform(*_HELD_S)
            stops.append((arrive_s, now_s, *place, team))
            depth = place[0] * attack[team]
            if now_s >= end_s:
                break
            builds_up = now_s < start_s + _UNDECIDED_S or not succeeds
            goal = rng.uniform(*_BUILD_UP_DEPTH_M) if builds_up else rng.uniform(*_ATTACK_DEPTH_M)
            depth += np.clip(goal - depth, -_MOST_FORWARD_M, _MOST_FORWARD_M)
            across = place[1] + rng.choice([-1, 1]) * rng.uniform(*_ACROSS_M)
            target = np.array([depth * attack[team], np.clip(across, -_WIDEST_M, _WIDEST_M)])
            now_s, place = now_s + float(np.linalg.norm(target - place)) / _PASS_M_S, target
        spells.append(_Spell(team, start_s, now_s, pressed))
        now_s, place, team = now_s + _TURNOVER_S, place + rng.normal(0, _TURNOVER_SCATTER_M, size=2), 1 - team
    return spells, np.array(stops)


def _pull(track: np.ndarray, target: np.ndarray, times_s: np.ndarray, start_s: float, end_s: float) -> None:
    """Bring a player smoothly onto `target` for a while, in place."""
    ease_s = 2.0
    near = slice(*times_s.searchsorted([start_s - ease_s, end_s + ease_s]))
    ramp = np.interp(times_s[near], [start_s - ease_s, start_s, end_s, end_s + ease_s], [0, 1, 1, 0])
    track[near] += (target[near] - track[near]) * (ramp * ramp * (3 - 2 * ramp))[:, None]
