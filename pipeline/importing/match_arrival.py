"""An imported match is stored here. It may be a new version of one that the project has, or a copy of its play."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from pipeline.errors import FileError
from pipeline.soccer.inheritance import Inheritance, Version, inherited_match
from pipeline.soccer.match import Match, MatchFacts
from pipeline.soccer.overlaps import Overlap
from pipeline.soccer.possessions import Possession
from pipeline.soccer.quality import attacks
from pipeline.soccer.versions import Succession, may_succeed, succession
from pipeline.store.bin import Kind, put_in_bin
from pipeline.store.project import Project
from pipeline.texts import counted, folded

_ALL_THE_SAME = 0.995


@dataclass(frozen=True)
class Arrival:
    """An arrival says what became of an imported match."""

    match: Match
    replaced: Match | None = None
    """This is its old version, which is now in the bin."""
    news: tuple[str, ...] = ()
    """These are sentences on what it replaced and what changed, and on its copies."""


def receive(project: Project, match_id: str, facts: MatchFacts, author: str) -> Arrival:
    """The match's file is in place already. A match that the project has keeps its name and corrections."""
    matches = project.matches
    matches.forget_file(match_id)
    if known := matches.by_id.get(match_id):
        return Arrival(known)
    directions = {period.number: period.direction for period in facts.periods}
    match = Match(match_id, _free_name(project, facts.name), facts.simulated, directions)
    overlaps = matches.overlaps(match_id)
    if not (found := _old_version(project, match_id, overlaps)):
        matches.put(match)
        return Arrival(match, news=tuple(on_copies(project, overlaps)))
    old, how = found
    new = Version(inherited_match(old, match, how), matches.file(match_id))
    corrected, before = matches.corrections(old.match.id), list(matches.possessions(old.match.id).values())
    inheritance = Inheritance(old, new, how, matches.rules, corrected)
    with project.database.transaction():
        matches.copy_video_index(old.match.id, match_id)
        put_in_bin(project, Kind.MATCH, {old.match.id: f"{old.match.name} (earlier version)"})
        matches.put(new.match)
        matches.replace_corrections([], list(inheritance.spans.values()), author)
    changes = [*_changes(old, new, how), *_changed_possessions(before, list(matches.possessions(match_id).values()))]
    news = [
        f"This is a new version of {old.match.name}. It replaces the old one, which is in the bin.",
        f"What changed: {'; '.join(changes) or 'small details only'}.",
        *_on_corrections(new, len(corrected), len(inheritance.lost)),
        *on_copies(project, overlaps),
    ]
    return Arrival(new.match, old.match, tuple(news))


def _free_name(project: Project, name: str) -> str:
    taken = {folded(match.name) for match in project.matches.by_id.values()}
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(candidate for candidate in candidates if folded(candidate) not in taken)


def _old_version(project: Project, match_id: str, overlaps: Sequence[Overlap]) -> tuple[Version, Succession] | None:
    """If an even older one was restored from the bin, the one imported last is replaced."""
    matches, new = project.matches, project.matches.file(match_id)
    for match in reversed(matches.by_id.values()):
        own = [overlap for overlap in overlaps if overlap.theirs.match == match.id]
        with suppress(FileError):  # a match whose file is damaged cannot be compared
            old = matches.file(match.id)
            if may_succeed(old.facts, new.facts, own) and (found := succession(old, new, own)):
                return Version(match, old), found
    return None


def on_copies(project: Project, overlaps: Sequence[Overlap]) -> Iterator[str]:
    copied = {overlap.theirs.match for overlap in overlaps}
    if names := [match.name for match in project.matches.by_id.values() if match.id in copied]:
        yield (
            f"It shows the same play as {' and '.join(names)}. The copies are all kept, and stay on one side when a"
            " model is tested. Delete one, so that its possessions are not counted twice."
        )


def _changes(old: Version, new: Version, how: Succession) -> Iterator[str]:
    was, now = old.file.facts, new.file.facts
    if how.same_share < _ALL_THE_SAME:
        yield f"about {1 - how.same_share:.0%} of the positions"
    if round(was.rate_hz, 1) != round(now.rate_hz, 1):
        yield f"{now.rate_hz:.4g} Hz, from {was.rate_hz:.4g} Hz"
    if was.pitch != now.pitch:
        yield f"the pitch is {now.pitch}, from {was.pitch}"
    if was.players != now.players:
        yield f"the line-up, which has {counted(len(now.players), 'player')}"
    for number, direction in old.match.directions.items():
        if not (link := how.periods.get(number)):
            yield f"period {number} is gone"
            continue
        if link.number != number:
            yield f"period {number} is now period {link.number}"
        if link.shift_s:
            yield f"the clock of period {link.number}, by {link.shift_s:+.2f} s"
        if how.direction(direction) != new.match.directions[link.number]:
            yield f"the direction of period {link.number}, in which {attacks(now, new.match.directions[link.number])}"
    for number in sorted(new.match.directions.keys() - {link.number for link in how.periods.values()}):
        yield f"period {number} is new"


def _changed_possessions(before: Sequence[Possession], after: Sequence[Possession]) -> Iterator[str]:
    if len(before) != len(after):
        yield f"{counted(len(after), 'possession')}, from {len(before):,}"
    successes_before, successes = (sum(each.success is True for each in version) for version in (before, after))
    if successes_before != successes:
        yield f"{counted(successes, 'success')}, from {successes_before:,}"


def _on_corrections(new: Version, corrected: int, lost: int) -> Iterator[str]:
    flipped = [each.number for each in new.file.facts.periods if each.direction != new.match.directions[each.number]]
    kept = [f"your direction for period {number}" for number in flipped]
    if corrected > lost:
        kept.append(f"your corrections, tags and notes on {counted(corrected - lost, 'possession')}")
    if new.match.video:
        kept.append("the match video")
    if kept:
        yield f"Kept: {'; '.join(kept)}."
    if lost:
        yield (
            f"Not kept, since the new version lacks their time: corrections to {counted(lost, 'possession')}."
            " They are in the bin with the old version."
        )
