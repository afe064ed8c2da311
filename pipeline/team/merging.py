"""Merging another person's labels. Ours are never overwritten: a difference becomes a conflict to settle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from pipeline.catch.attempts import Attempt, Change, by_recording
from pipeline.catch.label_sheet import TEXT_COLUMNS
from pipeline.catch.pairing import pair_nearest
from pipeline.catch.suggesting import ONE_ATTEMPT_S
from pipeline.files import digest
from pipeline.store.attempts import from_json, to_json
from pipeline.store.opinions import Opinion
from pipeline.store.project import Project
from pipeline.team.agreement import recount_agreement
from pipeline.texts import counted, folded

SAME_ATTEMPT_S = 0.25
SAME_KEY_FRAME_S = 0.05
_FIELDS = ("key_frame", "key_time_s", "outcome", "subclasses", *TEXT_COLUMNS, "flagged", "thrown")
_values, _said = attrgetter(*_FIELDS), attrgetter("author", *_FIELDS)


@dataclass
class Merge:
    changes: list[Change] = field(default_factory=list)
    opinions: list[Opinion] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    subclasses: list[str] = field(default_factory=list)
    recordings: int = 0
    """Copied in while it was planned."""

    def store(self, project: Project, author: str) -> None:
        with project.database.transaction():
            project.opinions.add(self.opinions)
            if set(self.subclasses) - set(project.attempts.subclasses):
                project.attempts.subclasses = list(dict.fromkeys([*project.attempts.subclasses, *self.subclasses]))
            project.attempts.apply(self.changes, "Merge", author)
            recount_agreement(project)

    def unstore(self, project: Project, author: str) -> None:
        with project.database.transaction():
            project.opinions.remove(self.opinions)
            project.attempts.apply([change.reversed() for change in self.changes], "Undo: Merge", author)
            recount_agreement(project)

    def __str__(self) -> str:
        added, conflicts = sum(c.before is None for c in self.changes), sum(o.open for o in self.opinions)
        copied = f"{counted(self.recordings, 'recording')} copied, " * bool(self.recordings)
        filled = len(self.changes) - added
        return f"{copied}{counted(added, 'attempt')} added, {filled} filled in, {counted(conflicts, 'conflict')}"


def _is_empty(value: object) -> bool:
    return value is None or value is False or value in ("", ())


def differences(ours: Attempt, theirs: Attempt) -> list[str]:
    """The fields that both have filled in, differently."""
    found = []
    if None not in (ours.key_time_s, theirs.key_time_s):
        found += ["key_frame"] * (abs((ours.key_time_s or 0) - (theirs.key_time_s or 0)) > SAME_KEY_FRAME_S + 1e-9)
    for name in ("outcome", "subclasses", *TEXT_COLUMNS):
        mine, other = getattr(ours, name), getattr(theirs, name)
        if mine != other and mine and other and folded(str(mine)) != folded(str(other)):
            found.append(name)
    return found


def taking(ours: Attempt, theirs: Attempt) -> Attempt:
    """Theirs, wherever they say anything."""
    values = {name: value for name in _FIELDS if not _is_empty(value := getattr(theirs, name))}
    return replace(ours, author=theirs.author, **values)


def _filled(ours: Attempt, theirs: Attempt) -> Attempt:
    """A label is its first maker's, so it takes their name only if ours had no outcome."""
    pairs = zip(_FIELDS, _values(ours), _values(theirs), strict=True)
    values = {name: other for name, mine, other in pairs if mine != other and _is_empty(mine) and not _is_empty(other)}
    return replace(ours, author=theirs.author if "outcome" in values else ours.author, **values) if values else ours


def plan_merge(project: Project, offered: Sequence[Attempt], durations_s: dict[str, float]) -> Merge:
    """`durations_s` has every recording that the project has or is about to have."""
    merge, seen, had = Merge(), project.opinions.ids(), project.recordings.by_id
    earlier = project.attempts.states()
    ours_in, theirs_in = by_recording(project.attempts.by_id.values()), by_recording(offered)
    for recording in theirs_in:
        is_short = durations_s[recording] <= ONE_ATTEMPT_S
        is_new = recording not in had  # it may have been here once, and been deleted with its labels
        for theirs, ours in _pairs(project, theirs_in[recording], ours_in[recording], is_short):
            if ours and _said(ours) == _said(theirs):
                continue
            key = digest(theirs_json := to_json(replace(theirs, sheet_row="") if theirs.sheet_row else theirs))
            if not is_new and (key in seen or _was_ours(theirs, earlier.get(theirs.id, []), ours)):
                continue  # merged before, or left as we handed it out
            disputed, ours_json = bool(ours and differences(ours, theirs)), to_json(ours) if ours else None
            if ours is None:
                after = replace(theirs, id=Attempt(recording).id) if theirs.id in project.attempts.by_id else theirs
            else:
                after = ours if disputed else _filled(ours, theirs)
            if after is not ours:
                merge.changes.append(Change(ours, after))
            merge.opinions.append(Opinion(key, after.id, ours_json, theirs_json, disputed))
    return merge


def _was_ours(theirs: Attempt, states: list[str | None], ours: Attempt | None) -> bool:
    """The last state of an attempt that is still here is known to differ."""
    earlier = states[:-1] if ours and ours.id == theirs.id else states
    return any(state and _said(from_json(state)) == _said(theirs) for state in earlier)


def _pairs(
    project: Project, theirs: list[Attempt], ours: list[Attempt], is_short: bool
) -> Iterator[tuple[Attempt, Attempt | None]]:
    """One to one: by id, else as the only attempt of a short clip, else by the nearest key frame."""
    free = {attempt.id: attempt for attempt in ours}
    paired = {attempt.id: free.pop(attempt.id) for attempt in theirs if attempt.id in free}
    if is_short and len(theirs) == len(free) == 1 and not paired:
        paired[theirs[0].id] = free.popitem()[1]
    if free and len(paired) < len(theirs):
        theirs_s = {a.id: a.key_time_s for a in theirs if a.id not in paired and a.key_time_s is not None}
        ours_s = {id_: at_s for id_, a in free.items() if (at_s := project.suggestions.time_s(a)) is not None}
        paired |= {their: free[our] for their, our in pair_nearest(theirs_s, ours_s, SAME_ATTEMPT_S).items()}
    return ((attempt, paired.get(attempt.id)) for attempt in theirs)
