"""This module finds possessions, their three parts, and their outcomes under both protocols."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from pipeline.errors import SidelineError
from pipeline.soccer.match import NOBODY, Match, MatchFacts, Period
from pipeline.soccer.match_file import MatchFile

EPSILON_S = 1e-4
MIN_SEEN = 0.5
MIN_IN_VIEW = 3
_SETTLED = -2


class RefusedCorrectionError(SidelineError):
    """The analyst asked for something that cannot be, as against a failure to store it."""


class Protocol(StrEnum):
    """A protocol says which possessions count, and where their outcome is read."""

    PAPER = "paper"
    FORECAST = "forecast"


@dataclass(frozen=True)
class Rules:
    """The rules are the numbers by which a project divides its matches into possessions and judges them."""

    protocol: Protocol = Protocol.PAPER
    gap_s: float = 2.0
    window_s: float = 5.0
    target_s: float = 5.0
    shortest_s: float = 10.0
    marking_m: float = 0.5


@dataclass(frozen=True, slots=True)
class Span:
    """A span is a possession as found, or as an analyst corrected it.

    A corrected one is kept whatever the rules become.
    """

    match: str
    period: int
    found_first: int
    found_last: int
    """These are frames that were found to be this possession's. If it is shortened, they go to no other."""
    team: int
    first: int
    last: int
    """`first` and `last` are frames of the period, both included."""
    success: bool | None = None
    """This is the analyst's word, over the ball's."""
    excluded: bool = False
    tags: tuple[str, ...] = ()
    note: str = ""

    @property
    def id(self) -> str:
        return f"{self.match}-{self.period}-{self.found_first}"

    def overlaps(self, other: "Span") -> bool:
        same_period = self.match == other.match and self.period == other.period
        return same_period and self.first <= other.last and other.first <= self.last

    def with_free_id(self, taken_ids: Collection[str]) -> "Span":
        span = self
        while span.id in taken_ids:
            span = replace(span, found_first=span.found_first + 1)
        return span


@dataclass(frozen=True, slots=True)
class Possession:
    """A possession is a span with its times, and its outcome under some rules."""

    span: Span
    corrected: bool
    direction: int
    """This is 1 if its team attacks +x, else −1."""
    start_s: float
    end_s: float
    success: bool | None
    """This is None if it is not eligible."""
    why_unused: str
    """This says why no model trains on it, if none does."""
    players_in_view: bool
    """This says whether its window shows enough of both teams for pass graphs."""
    ball_in_view: bool
    """This says whether the ball is seen in enough of its window."""

    @property
    def id(self) -> str:
        return self.span.id

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s

    def parts_s(self, rules: Rules) -> dict[str, tuple[float, float]]:
        """Return those of the feature window, the lag and the target that it is long enough to have."""
        window_end = min(self.start_s + rules.window_s, self.end_s)
        target = max(self.end_s - rules.target_s, window_end) if rules.protocol is Protocol.PAPER else window_end
        parts = {"window": (self.start_s, window_end), "lag": (window_end, target), "target": (target, self.end_s)}
        return {name: (start, end) for name, (start, end) in parts.items() if end > start or name == "window"}


def match_of(possession_id: str) -> str:
    return possession_id.partition("-")[0]


def find_possessions(match: Match, file: MatchFile, rules: Rules, corrected: Sequence[Span]) -> list[Possession]:
    """Return the match's possessions in order of time."""
    found = []
    for number in match.directions:
        own = [span for span in corrected if span.period == number]
        found += _in_period(match, file.facts, file.period(number), rules, own)
    return found


def _in_period(
    match: Match, facts: MatchFacts, period: Period, rules: Rules, corrected: Sequence[Span]
) -> list[Possession]:
    owner = period.owner.copy()
    for span in corrected:
        found_last = max(span.found_first, span.found_last)  # the frame in its id is no other possession's
        owner[span.found_first : found_last + 1] = owner[span.first : span.last + 1] = _SETTLED
    runs = _runs(period.times_s, owner, rules.gap_s + 1 / facts.rate_hz)
    found = [Span(match.id, period.number, first, last, team, first, last) for team, first, last in runs]
    judged = [_judge(match, facts, period, rules, span) for span in found]
    judged += [replace(_judge(match, facts, period, rules, span), corrected=True) for span in corrected]
    return sorted(judged, key=lambda possession: possession.start_s)


def _runs(times_s: np.ndarray, owner: np.ndarray, longest_step_s: float) -> Iterator[tuple[int, int, int]]:
    owned = np.flatnonzero(owner != NOBODY)
    if not len(owned):
        return iter(())
    breaks = np.flatnonzero((np.diff(owner[owned]) != 0) | (np.diff(times_s[owned]) > longest_step_s + EPSILON_S))
    firsts, lasts = owned[np.r_[0, breaks + 1]], owned[np.r_[breaks, -1]]
    runs = zip(owner[firsts].tolist(), firsts.tolist(), lasts.tolist(), strict=True)
    return ((team, first, last) for team, first, last in runs if team != _SETTLED)


def _judge(match: Match, facts: MatchFacts, period: Period, rules: Rules, span: Span) -> Possession:
    frames, direction = slice(span.first, span.last + 1), match.direction(span.period, span.team)
    times_s, depth_m = period.times_s[frames], period.ball[frames, 0] * direction
    start_s, end_s = float(times_s[0]), float(times_s[-1])
    window = int(times_s.searchsorted(start_s + rules.window_s + EPSILON_S))
    seen, arrived = ~np.isnan(depth_m), depth_m >= facts.pitch.final_quarter_m
    if rules.protocol is Protocol.PAPER:
        # A longer window needs a longer possession, or it would overlap the target.
        shortest_s = max(rules.shortest_s, rules.window_s + rules.target_s)
        target = int(times_s.searchsorted(end_s - rules.target_s - EPSILON_S))
        ineligible = f"it lasts under {shortest_s:g} s" if end_s - start_s < shortest_s - EPSILON_S else ""
    else:
        target = window
        if end_s - start_s < rules.window_s - EPSILON_S:
            ineligible = f"it is over within {rules.window_s:g} s"
        else:
            ineligible = "the ball is in the final quarter already" if arrived[:window].any() else ""
    success = span.success
    if success is None and (seen[target:].any() or target == len(seen)):
        success = bool(arrived[target:].any())
    needed = MIN_SEEN * rules.window_s * facts.rate_hz
    ball_in_view = bool(np.count_nonzero(seen[:window]) >= needed)
    if span.excluded:
        why_unused = "it is excluded"
    elif ineligible:
        why_unused = ineligible
    elif success is None:
        why_unused = "the ball is not seen in its target"
    else:
        why_unused = "" if ball_in_view else "the ball is seen in under half of its window"
    home_seen, away_seen = period.in_view[frames][:window].T
    players_in_view = bool(np.count_nonzero(np.minimum(home_seen, away_seen) >= MIN_IN_VIEW) >= needed)
    success = None if ineligible else success
    return Possession(span, False, direction, start_s, end_s, success, why_unused, players_in_view, ball_in_view)
