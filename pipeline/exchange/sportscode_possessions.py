"""Possessions go out and come back as Sportscode instances, along the match's video."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.errors import FileError
from pipeline.exchange.sportscode import Instance, read_instances
from pipeline.media.index import nearest_frame
from pipeline.soccer.match import Match
from pipeline.soccer.possessions import EPSILON_S, Possession, Span, match_of
from pipeline.store.project import Project
from pipeline.texts import distinct, folded

_OUTCOMES = {True: "success", False: "failure", None: ""}
_YES = {True: "yes", False: ""}
_OWN_GROUPS = ("match", "possession", "period", "outcome", "protocol", "excluded", "simulated", "note", "tag")


def offsets_s(project: Project, match: Match) -> dict[int, float]:
    """Without offsets of its own, each period follows straight on from the one before."""
    offsets, end_s, file = {}, 0.0, project.matches.file(match.id)
    for number in match.directions:
        offsets[number] = match.video_offsets_s.get(number, end_s)
        end_s = offsets[number] + float(file.period(number).times_s[-1])
    return offsets


def possession_instances(project: Project, match: Match) -> list[Instance]:
    offsets, teams, instances = offsets_s(project, match), project.matches.file(match.id).facts.teams, []
    for possession in project.matches.possessions(match.id).values():
        span, offset_s = possession.span, offsets[possession.span.period]
        labels = [("match", match.name), ("possession", span.id), ("period", str(span.period))]
        labels += [("outcome", _OUTCOMES[possession.success]), ("protocol", str(project.matches.rules.protocol))]
        labels += [("excluded", _YES[span.excluded]), ("simulated", _YES[match.simulated]), ("note", span.note)]
        labels += [("tag", tag) for tag in span.tags]
        instances.append(Instance(possession.start_s + offset_s, possession.end_s + offset_s, teams[span.team], labels))
    return instances


@dataclass(frozen=True)
class PossessionImport:
    """The plan says what a Sportscode file would change about the possessions of a match."""

    corrections: list[tuple[Possession, Span]]
    problems: list[str]

    def __str__(self) -> str:
        return f"{len(self.corrections)} possessions corrected or tagged"


def matches_of(project: Project, paths: Sequence[Path], name: str | None = None) -> dict[Path, Match]:
    """Return the files that are about a match: the one named, their own, or the only thing in the project."""
    if name:
        return dict.fromkeys(paths, project.matches.named(name))
    matches, found = project.matches.by_id, {}
    only = next(iter(matches.values())) if len(matches) == 1 and not project.recordings.by_id else None
    for path in (path for path in paths if matches and path.suffix.lower() == ".xml"):
        with suppress(FileError):  # the import of labels says what is wrong with it
            first = next(iter(read_instances(path)), Instance(0, 0, "", []))
            own = matches.get(match_of(first.text("possession")))
            named = next((m for m in matches.values() if folded(m.name) == folded(first.text("match"))), None)
            if match := own or named or (None if first.text("possession") else only):
                found[path] = match
    return found


def plan_possessions(project: Project, path: Path, match: Match) -> PossessionImport:
    """Our own instances bring back their edits. Any other tags the possession that it overlaps most."""
    offsets, known = offsets_s(project, match), project.matches.possessions(match.id)
    spans: dict[str, Span] = {}
    unplaced = 0

    def overlap_s(possession: Possession, instance: Instance) -> float:
        offset_s = offsets[possession.span.period]
        return min(possession.end_s + offset_s, instance.end_s) - max(possession.start_s + offset_s, instance.start_s)

    for instance in read_instances(path):
        own = known.get(instance.text("possession"))
        found = own or max(known.values(), key=lambda each: overlap_s(each, instance), default=None)
        if found is None or overlap_s(found, instance) < -EPSILON_S:
            unplaced += 1
            continue
        span = spans.get(found.id, found.span)
        span = replace(span, tags=tuple(distinct([*span.tags, *_tags_of(instance)])))
        if not own:
            span = replace(span, note=span.note or instance.text("note"))
        spans[found.id] = _edited(project, found, span, instance, offsets[span.period]) if own else span
    problem = f"{path.name}: {unplaced} instances lie outside their possession, or any; check the video offsets"
    changed = [(known[id_], span) for id_, span in spans.items() if span != known[id_].span]
    return PossessionImport(changed, [problem] if unplaced else [])


def _tags_of(instance: Instance) -> list[str]:
    """The code of one of our own is a team, also if its possession has since been joined or given a new version."""
    if instance.text("possession"):
        tags = [*instance.texts("tag"), *instance.labels_outside(_OWN_GROUPS)]
    else:
        tags = [instance.code, *instance.texts("tag"), *instance.labels_outside(("tag", "note"))]
    return tags


def _edited(project: Project, possession: Possession, span: Span, instance: Instance, offset_s: float) -> Span:
    file = project.matches.file(span.match)
    times_s, teams = file.period(span.period).times_s, [folded(name) for name in file.facts.teams]
    success = {text: value for value, text in _OUTCOMES.items()}.get(instance.text("outcome"))
    same_protocol = instance.text("protocol") == project.matches.rules.protocol
    return replace(
        span,
        first=nearest_frame(times_s, instance.start_s - offset_s),
        last=nearest_frame(times_s, instance.end_s - offset_s),
        team=teams.index(folded(instance.code)) if folded(instance.code) in teams else span.team,
        success=success if same_protocol and success not in (None, possession.success) else span.success,
        excluded=span.excluded or bool(instance.text("excluded")),
        note=instance.text("note") or span.note,
    )
