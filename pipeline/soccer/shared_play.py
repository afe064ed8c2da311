"""Possessions are grouped to keep the copies of a passage of play together, so that none leaks across a split."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from pipeline.soccer.overlaps import Overlap
from pipeline.soccer.possessions import Possession

_CLOCKS_AGREE_S = 2.0


class Link(NamedTuple):
    """A link is an `Overlap` without the ball's paths, so that it is small enough to keep."""

    our_match: str
    our_period: int
    their_match: str
    their_period: int
    offset_s: float
    steady: bool

    @classmethod
    def of(cls, overlap: Overlap) -> Self:
        ours, theirs = overlap.ours, overlap.theirs
        return cls(ours.match, ours.period, theirs.match, theirs.period, overlap.offset_s, overlap.steady)


@dataclass(frozen=True)
class _Clock:
    """This is a period's place on the clock that it shares with its copies."""

    name: str
    offset_s: float


class SharedPlay:
    """Shared play says which matches are copies of each other, wholly or in part, and how their times correspond."""

    def __init__(self, match_ids: Sequence[str], links: Iterable[Link]) -> None:
        self.matches = {id_: id_ for id_ in match_ids}
        """This maps each match's id to that of the earliest of its copies, which may be its own."""
        self._clocks: dict[str, _Clock] = {}
        self._unsteady: set[str] = set()
        for link in links:
            kept, *others = sorted({self.matches[link.our_match], self.matches[link.their_match]}, key=match_ids.index)
            self.matches.update({id_: kept for id_, group in self.matches.items() if group in others})
            self._join_clocks(link)

    def halves(self, possessions: Iterable[Possession]) -> list[str]:
        """Return, for each, a name for its period that the period's copies share, whatever their numbers."""
        return [self._clock(each.span.match, each.span.period).name for each in possessions]

    def blocks(self, possessions: Sequence[Possession], block_s: float) -> list[str]:
        """Return, for each, a name for its block of time.

        A block runs on while a copy of one of its possessions does.
        """
        rows_by_clock: dict[str, list[int]] = defaultdict(list)
        clocks = [self._clock(each.span.match, each.span.period) for each in possessions]
        for row, clock in enumerate(clocks):
            rows_by_clock[clock.name].append(row)
        names = [clock.name for clock in clocks]
        for name in rows_by_clock.keys() - self._unsteady:
            block, busy_until_s = 0, -float("inf")
            for row in sorted(rows_by_clock[name], key=lambda row: possessions[row].start_s + clocks[row].offset_s):
                possession, offset_s = possessions[row], clocks[row].offset_s
                if possession.start_s + offset_s > busy_until_s:
                    block = int((possession.start_s + offset_s) // block_s)
                busy_until_s = max(busy_until_s, possession.end_s + offset_s)
                names[row] = f"{name} {block}"
        return names

    def _clock(self, match_id: str, period: int) -> _Clock:
        name = f"{match_id} {period}"
        return self._clocks.setdefault(name, _Clock(name, 0.0))

    def _join_clocks(self, link: Link) -> None:
        ours, theirs = self._clock(link.our_match, link.our_period), self._clock(link.their_match, link.their_period)
        shift_s = ours.offset_s - link.offset_s - theirs.offset_s
        contradicts = ours.name == theirs.name and abs(shift_s) > _CLOCKS_AGREE_S
        if contradicts or not link.steady or theirs.name in self._unsteady:
            self._unsteady.add(ours.name)
        if ours.name != theirs.name:
            for period, clock in self._clocks.items():
                if clock.name == theirs.name:
                    self._clocks[period] = _Clock(ours.name, clock.offset_s + shift_s)
