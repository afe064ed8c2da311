"""People's corrections pass from a match's old version to its new one, by time, since frame numbers differ.

Only what a person changed is carried over. Whatever the old version merely found gives way to the new one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.soccer.match import Match
from pipeline.soccer.match_file import MatchFile
from pipeline.soccer.possessions import Possession, Rules, Span, find_possessions
from pipeline.soccer.regrouping import with_remarks_of
from pipeline.soccer.versions import Succession

_SAME_POSSESSION = 0.5
"""This is the share of the time of each that two must have in common."""
_SLIVER_S = 1.0
"""A corrected possession also settles what little the new version adds to its ends."""


@dataclass(frozen=True)
class Version:
    """A version is a match together with its file, before or after it was imported again."""

    match: Match
    file: MatchFile

    def possessions(self, rules: Rules, corrected: Sequence[Span] = ()) -> list[Possession]:
        return find_possessions(self.match, self.file, rules, corrected)


def inherited_match(old: Version, new: Match, succession: Succession) -> Match:
    """Return the new version under the old name, with the old video and those directions that a person corrected."""
    directions, offsets_s = dict(new.directions), {}
    for period in old.file.facts.periods:
        if link := succession.periods.get(period.number):
            if old.match.directions[period.number] != period.direction:
                directions[link.number] = succession.direction(old.match.directions[period.number])
            if period.number in old.match.video_offsets_s or (old.match.video and link.shift_s):
                offsets_s[link.number] = old.match.video_offsets_s.get(period.number, 0.0) - link.shift_s
    return replace(new, name=old.match.name, directions=directions, video=old.match.video, video_offsets_s=offsets_s)


class Inheritance:
    """An inheritance works out the corrected possessions of the new version."""

    def __init__(
        self, old: Version, new: Version, succession: Succession, rules: Rules, corrected: Sequence[Span]
    ) -> None:
        self._old, self._new, self._succession = old, new, succession
        self._found = new.possessions(rules)
        self.spans: dict[str, Span] = {}
        self.lost: list[Span] = []
        """These corrections lie at times that the new version lacks."""
        as_found = {(p.span.period, p.span.first, p.span.last): p.span for p in old.possessions(rules)}
        followers: list[tuple[Span, Span, bool]] = []
        for span in corrected:
            found = as_found.get((span.period, span.first, span.last))
            if not (moved := self._at_the_same_time(span)):
                self.lost.append(span)
            elif found and self._can_follow(moved, is_judged=_is_judged(span, found)):
                followers.append((span, moved, span.team != found.team))
            else:
                self._keep(moved)
        remaining = new.possessions(rules, list(self.spans.values()))
        for span, moved, team_is_corrected in followers:
            if heir := _most_overlapping(moved, remaining):
                self._hand_on(moved, self.spans.get(heir.id, heir), team_is_corrected)
            else:
                self.lost.append(span)

    def _at_the_same_time(self, span: Span) -> Span | None:
        if not (link := self._succession.periods.get(span.period)):
            return None
        old_times_s, times_s = self._old.file.period(span.period).times_s, self._new.file.period(link.number).times_s
        old_step_s = 1 / self._old.file.facts.rate_hz
        slack_s = min(old_step_s, 1 / self._new.file.facts.rate_hz) / 2

        def frames(first: int, last: int) -> tuple[int, int]:
            """An old frame lasts until the next, so possessions that touched still do, and never overlap."""
            start_s, stop_s = old_times_s[first], old_times_s[last] + old_step_s
            if last + 1 < len(old_times_s):
                stop_s = min(stop_s, old_times_s[last + 1])
            start, stop = times_s.searchsorted([start_s + link.shift_s - slack_s, stop_s + link.shift_s - slack_s])
            return int(start), int(stop) - 1

        first, last = frames(span.first, span.last)
        found_first, found_last = frames(span.found_first, span.found_last)
        if first > last:
            return None
        team = self._succession.team(span.team)
        moved = replace(span, match=self._new.match.id, period=link.number, team=team, first=first, last=last)
        return replace(moved, found_first=found_first, found_last=found_last)

    def _can_follow(self, moved: Span, is_judged: bool) -> bool:
        """Tags and a note go with whatever is there now. A judgement holds only for much the same possession."""
        if not (heir := _most_overlapping(moved, self._found)):
            return False
        longest = max(heir.last - heir.first, moved.last - moved.first) + 1
        return not is_judged or _common_frames(moved, heir) > _SAME_POSSESSION * longest

    def _keep(self, moved: Span) -> None:
        sliver = _SLIVER_S * self._new.file.facts.rate_hz
        for found in (each.span for each in self._found if each.span.period == moved.period):
            if found.first < moved.found_first <= min(found.last, found.first + sliver):
                moved = replace(moved, found_first=found.first)
            if max(found.first, found.last - sliver) <= moved.found_last < found.last:
                moved = replace(moved, found_last=found.last)
        moved = moved.with_free_id(self.spans)
        self.spans[moved.id] = moved

    def _hand_on(self, moved: Span, heir: Span, team_is_corrected: bool) -> None:
        team = moved.team if team_is_corrected else heir.team
        success = heir.success if moved.success is None else moved.success
        self.spans[heir.id] = replace(with_remarks_of(heir, moved), team=team, success=success)


def _is_judged(span: Span, found: Span) -> bool:
    return span.team != found.team or span.success is not None or span.excluded


def _common_frames(one: Span, other: Span) -> int:
    return min(one.last, other.last) - max(one.first, other.first) + 1 if one.period == other.period else 0


def _most_overlapping(span: Span, possessions: Sequence[Possession]) -> Span | None:
    best = max((each.span for each in possessions), key=lambda other: _common_frames(span, other), default=None)
    return best if best and _common_frames(span, best) > 0 else None
