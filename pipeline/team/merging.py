"""A merge takes in another person's labels. Ours are never overwritten: a difference becomes a conflict to settle.

Every edit has a revision id that travels with it. A revision that this project made, or has merged before, is old news
and changes nothing. Any other is compared with our label as it stands now.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import TYPE_CHECKING

from pipeline.catch.attempts import TEXT_FIELDS, Attempt, Change, Recording, by_recording
from pipeline.catch.pairing import pair_nearest
from pipeline.files import digest
from pipeline.labelling.suggesting import ONE_ATTEMPT_S
from pipeline.store.arrivals import Arrivals
from pipeline.store.attempt_fields import to_json
from pipeline.store.history import EditKind, Lineage
from pipeline.store.opinions import Opinion
from pipeline.store.project import Project
from pipeline.team.agreement import recount_agreement
from pipeline.texts import counted, folded
from pipeline.vision.tracks import Box

if TYPE_CHECKING:  # listing conflicts should not wait for FFmpeg to load
    from pipeline.importing.clips import Clip

SAME_ATTEMPT_S = 0.25
SAME_KEY_FRAME_S = 0.05

_BOOKKEEPING = ("recording", "id", "author", "sheet_row")
_FIELDS = [each.name for each in fields(Attempt) if each.name not in _BOOKKEEPING]
_values = attrgetter(*_FIELDS)
_said = attrgetter("author", *_FIELDS)


@dataclass
class Merge:
    """This is all that a merge will change. It is stored whole or not at all."""

    changes: list[Change] = field(default_factory=list)
    revisions: dict[str, str] = field(default_factory=dict)
    """The attempts that end up just as they have them keep their revision ids."""
    opinions: list[Opinion] = field(default_factory=list)
    withdrawn: list[Opinion] = field(default_factory=list)
    """Their annotator has since thought better of these open conflicts."""
    subclasses: list[str] = field(default_factory=list)
    receiver_areas: dict[str, Box] = field(default_factory=dict)
    clips: list["Clip"] = field(default_factory=list)
    """The files of these recordings have been copied in."""
    arrivals: Arrivals | None = None
    problems: list[str] = field(default_factory=list)

    @property
    def touches_labels(self) -> bool:
        return bool(self.opinions or self.withdrawn or self.receiver_areas)

    @property
    def conflicts(self) -> int:
        return sum(opinion.open for opinion in self.opinions)

    def store(self, project: Project, author: str) -> None:
        try:
            with project.database.transaction():
                for clip in self.clips:
                    clip.store(project)
                project.opinions.set_open(self.withdrawn, False)
                project.opinions.add(self.opinions)
                project.attempts.offer_subclasses(self.subclasses)
                project.receiver_areas.mark(self.receiver_areas, author)
                project.attempts.apply(self.changes, "Merge", author, EditKind.MERGE, self.revisions)
                recount_agreement(project)
        finally:
            self.clear_up(project)

    def unstore(self, project: Project, author: str) -> None:
        """Take back its labels and conflicts. Its recordings stay."""
        with project.database.transaction():
            project.opinions.remove(self.opinions)
            project.opinions.set_open(self.withdrawn, True)
            project.receiver_areas.remove(self.receiver_areas)
            undone = [change.reversed() for change in self.changes]
            project.attempts.apply(undone, "Undo: Merge", author, EditKind.UNDO)
            recount_agreement(project)

    def clear_up(self, project: Project) -> None:
        """Delete the files that it copied in, unless it has been stored."""
        if self.arrivals:
            self.arrivals.settle(project.database)

    def __str__(self) -> str:
        added = sum(change.before is None for change in self.changes)
        parts = [f"{counted(len(self.clips), 'recording')} copied"] if self.clips else []
        parts += [f"{counted(added, 'attempt')} added", f"{len(self.changes) - added} filled in"]
        parts.append(counted(self.conflicts, "conflict"))
        if self.receiver_areas:
            parts.append(counted(len(self.receiver_areas), "receiver's area") + " added")
        if self.withdrawn:
            parts.append(f"{counted(len(self.withdrawn), 'earlier conflict')} withdrawn")
        return ", ".join(parts)


def _is_empty(value: object) -> bool:
    return value is None or value is False or value in ("", ())


def differences(ours: Attempt, theirs: Attempt) -> list[str]:
    """Return the fields that both have filled in, differently.

    No two people click the same pixel, so a ball's mark is never disputed. Its key frame is.
    """
    found = []
    if ours.key_time_s is not None and theirs.key_time_s is not None:
        apart_s = round(abs(ours.key_time_s - theirs.key_time_s), 9)
        if apart_s > SAME_KEY_FRAME_S:
            found.append("key_frame")
    for name in ("outcome", "subclasses", "quadrant", *TEXT_FIELDS):
        mine, other = getattr(ours, name), getattr(theirs, name)
        if mine != other and mine and other and folded(str(mine)) != folded(str(other)):
            found.append(name)
    return found


def taking(ours: Attempt, theirs: Attempt) -> Attempt:
    """Return ours with their values, wherever they say anything."""
    values = {name: value for name in _FIELDS if not _is_empty(value := getattr(theirs, name))}
    return replace(ours, author=theirs.author, **values)


def _filled(ours: Attempt, theirs: Attempt) -> Attempt:
    """A label is its first maker's, so it takes their name only if ours had no outcome."""
    pairs = zip(_FIELDS, _values(ours), _values(theirs), strict=True)
    values = {name: other for name, mine, other in pairs if mine != other and _is_empty(mine) and not _is_empty(other)}
    if not values:
        return ours
    return replace(ours, author=theirs.author if "outcome" in values else ours.author, **values)


def plan_merge(
    project: Project, offered: Sequence[Attempt], lineage: Lineage, recordings: Mapping[str, Recording]
) -> Merge:
    """`lineage` is theirs. `recordings` are all that the project has or is about to have."""
    known = project.attempts.history.own_revisions() | project.opinions.revisions() | project.attempts.forgotten()
    merge = Merge(withdrawn=[each for each in project.opinions.open() if each.revision in lineage.superseded])
    ours_in = by_recording(project.attempts.by_id.values())
    for recording, theirs_here in by_recording(offered).items():
        is_short = recordings[recording].duration_s / recordings[recording].slowdown <= ONE_ATTEMPT_S
        # A recording that was here once, and was deleted with its labels, gets them all again.
        is_new = recording not in project.recordings.by_id
        for theirs, ours in _pairs(project, theirs_here, ours_in[recording], is_short):
            revision = lineage.current.get(theirs.id) or digest(to_json(theirs))
            if is_new or revision not in known:
                _take_in(project, merge, theirs, ours, revision, revision in lineage.settlements)
    return merge


def _take_in(
    project: Project, merge: Merge, theirs: Attempt, ours: Attempt | None, revision: str, is_settlement: bool
) -> None:
    """Add to `merge` what one of their revisions changes."""
    is_disputed = ours is not None and bool(differences(ours, theirs))
    if ours is None:
        id_is_taken = theirs.id in project.attempts.by_id
        after = replace(theirs, id=Attempt(theirs.recording).id) if id_is_taken else theirs
    else:
        after = ours if is_disputed else _filled(ours, theirs)
    if after is not ours:
        merge.changes.append(Change(ours, after))
        if _said(after) == _said(theirs):
            merge.revisions[after.id] = revision
    # Agreement is measured between labels that two people made apart.
    made_apart = ours is not None and not is_settlement and not _is_from_one_sheet(ours, theirs)
    ours_json = to_json(ours) if ours and made_apart else None
    merge.opinions.append(Opinion(revision, after.id, ours_json, to_json(theirs), is_disputed, revision))


def _is_from_one_sheet(ours: Attempt, theirs: Attempt) -> bool:
    return bool(ours.sheet_row or theirs.sheet_row) and _said(ours) == _said(theirs)


def _pairs(
    project: Project, theirs: list[Attempt], ours: list[Attempt], is_short: bool
) -> Iterator[tuple[Attempt, Attempt | None]]:
    """Pair them one to one: by id, else as the only attempt of a short clip, else by the nearest key frame."""
    free = {attempt.id: attempt for attempt in ours}
    paired = {attempt.id: free.pop(attempt.id) for attempt in theirs if attempt.id in free}
    if is_short and len(theirs) == len(free) == 1 and not paired:
        _, paired[theirs[0].id] = free.popitem()
    if free and len(paired) < len(theirs):
        theirs_s = {a.id: a.key_time_s for a in theirs if a.id not in paired and a.key_time_s is not None}
        ours_s = {id_: at_s for id_, a in free.items() if (at_s := project.suggestions.time_s(a)) is not None}
        paired |= {their: free[our] for their, our in pair_nearest(theirs_s, ours_s, SAME_ATTEMPT_S).items()}
    return ((attempt, paired.get(attempt.id)) for attempt in theirs)
