"""A new version of a match has the same teams and largely the same positions. Its name counts for nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.soccer.ball_track import STEP_S
from pipeline.soccer.match import MatchFacts, Period
from pipeline.soccer.match_file import MatchFile
from pipeline.soccer.overlaps import Overlap
from pipeline.texts import folded

LARGELY = 2 / 3
"""This is the share of each version's positions that the other must have.

One half of a match is thus only a copy of it.
"""
_SAME_PLACE_M = 1.0
_RUNNING_M_S = 4.0
"""Between frames of different rates, the allowance grows at this speed."""
_COMPARED_FRAMES = 100
_FINE_STEP_S = 0.01
_SAME_LENGTH_S = 5.0


@dataclass(frozen=True)
class PeriodLink:
    """A link says where a period of the old version lies in the new one."""

    number: int
    shift_s: float
    """Added to an old time, it gives the new."""


@dataclass(frozen=True)
class Succession:
    """A succession says how a match's old version corresponds to its new one."""

    periods: dict[int, PeriodLink]
    """They are kept by the old period's number. One that the new version lacks is absent."""
    teams_swapped: bool
    """This says whether the new version lists the other team first."""
    same_share: float
    """This is the share of the positions that both versions have."""

    def team(self, old_team: int) -> int:
        return 1 - old_team if self.teams_swapped else old_team

    def direction(self, old_direction: int) -> int:
        return -old_direction if self.teams_swapped else old_direction


def may_succeed(old: MatchFacts, new: MatchFacts, overlaps: Sequence[Overlap]) -> bool:
    """This is a quick test, so that the positions of a whole season need not be read."""
    if old.simulated != new.simulated or set(map(folded, old.teams)) != set(map(folded, new.teams)):
        return False
    as_long = any(abs(a.duration_s - b.duration_s) < _SAME_LENGTH_S for a in old.periods for b in new.periods)
    return bool(overlaps) or as_long or folded(old.name) == folded(new.name)


def succession(old: MatchFile, new: MatchFile, overlaps: Sequence[Overlap]) -> Succession | None:
    """Return None if `new` is not a version of `old`. In `overlaps`, ours are the new one's periods."""
    links: dict[int, PeriodLink] = {}
    old_kept = new_kept = 0.0
    for number in (period.number for period in old.facts.periods):
        shares = {link: _share_found(old, number, new, link) for link in _possible_links(old, number, new, overlaps)}
        if link := max(shares, key=shares.__getitem__, default=None):
            links[number] = link
            old_kept += shares[link] * _positions_in(old.period(number))
            back = PeriodLink(number, -link.shift_s)
            new_kept += _share_found(new, link.number, old, back) * _positions_in(new.period(link.number))
    same_share = min(old_kept / _positions_of(old), new_kept / _positions_of(new))
    if same_share < LARGELY:
        return None
    return Succession(links, folded(old.facts.teams[0]) != folded(new.facts.teams[0]), same_share)


def _possible_links(old: MatchFile, number: int, new: MatchFile, overlaps: Sequence[Overlap]) -> list[PeriodLink]:
    """The same period on the same clock comes first, and so wins a tie."""
    links = [PeriodLink(number, 0.0) for period in new.facts.periods if period.number == number]
    for overlap in (each for each in overlaps if each.theirs.period == number):
        shift_s = _exact_shift_s(old.period(number), new.period(overlap.ours.period), -overlap.offset_s)
        if overlap.ours.period != number or abs(shift_s) > STEP_S / 2:
            links.append(PeriodLink(overlap.ours.period, shift_s))
    return links


def _exact_shift_s(old: Period, new: Period, rough_s: float) -> float:
    def miss_m(shift_s: float) -> float:
        there = np.interp(old.times_s + shift_s, new.times_s, new.ball[:, 0], np.nan, np.nan)
        misses_m = np.abs(there - old.ball[:, 0])
        return float(np.fmin(misses_m, _SAME_PLACE_M).mean())

    shifts_s = np.arange(rough_s - STEP_S, rough_s + STEP_S, _FINE_STEP_S).round(2)
    return min(shifts_s.tolist(), key=miss_m)


def _positions_in(period: Period) -> int:
    return int(period.in_view.sum() + np.isfinite(period.ball[:, 0]).sum())


def _positions_of(file: MatchFile) -> int:
    return max(sum(_positions_in(file.period(period.number)) for period in file.facts.periods), 1)


def _share_found(file: MatchFile, number: int, other: MatchFile, link: PeriodLink) -> float:
    """Return the share of a period's positions at which the other match has someone, or the ball, at the same time."""
    times_s, other_times_s = file.period(number).times_s + link.shift_s, other.period(link.number).times_s
    frames = np.unique(np.linspace(0, len(times_s) - 1, _COMPARED_FRAMES).astype(int))
    nearest = np.interp(times_s[frames], other_times_s, np.arange(len(other_times_s))).round().astype(int)
    apart_s = np.abs(other_times_s[nearest] - times_s[frames])
    ours, theirs = _places(file, number, frames), _places(other, link.number, nearest)
    distances_m = np.linalg.norm(ours[:, :, None] - theirs[:, None], axis=-1)
    found = (distances_m <= (_SAME_PLACE_M + _RUNNING_M_S * apart_s)[:, None, None]).any(axis=2)
    found &= (apart_s <= 1 / other.facts.rate_hz)[:, None]
    return float(found.sum() / max(np.isfinite(ours[..., 0]).sum(), 1))


def _places(file: MatchFile, number: int, frames: np.ndarray) -> np.ndarray:
    """(frames, objects, 2) of the players and the ball."""
    distinct, rows = np.unique(frames, return_inverse=True)
    players = file.positions(number, distinct).xy.reshape(len(distinct), -1, 2)[rows]
    return np.concatenate([players, file.period(number).ball[frames, None, :2]], axis=1)
