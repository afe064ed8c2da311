"""Working out what a label sheet changes in a project."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from pipeline.catch.attempts import Attempt, Change, by_recording
from pipeline.catch.label_sheet import Label, Place, Sheet
from pipeline.catch.pairing import pair_nearest
from pipeline.files import digest
from pipeline.media.index import FrameIndex
from pipeline.store.project import Project
from pipeline.texts import counted, folded

SAME_ATTEMPT_WITHIN_S = 0.1
_LINES_NAMED = 5
_UNMARKED_S = -10.0  # so that rows and attempts without a key frame pair with each other alone


@dataclass(frozen=True)
class LabelImport:
    changes: list[Change]
    unchanged: int
    problems: list[str]
    unknown_outcomes: list[str]

    @property
    def replaced(self) -> int:
        """How many outcomes it overwrites with another."""
        return sum(bool(c.before and c.before.outcome not in (None, c.attempt.outcome)) for c in self.changes)

    def __str__(self) -> str:
        added = sum(change.before is None for change in self.changes)
        return f"{counted(added, 'attempt')} added, {len(self.changes) - added} updated, {self.unchanged} unchanged"


@dataclass(frozen=True)
class _Placed:
    """A row with its key frame found."""

    label: Label
    values: dict[str, Any]
    signature: str


def plan_import(project: Project, sheet: Sheet, imported: Mapping[Path, str] | None = None) -> LabelImport:
    """`imported` are the files that came with the sheet: its names mean those before any namesakes."""
    problems = list(sheet.problems)
    finder = _RecordingFinder(project, imported or {})
    labels_of: dict[str, list[Label]] = defaultdict(list)
    for label in sheet.labels:
        try:
            known = project.attempts.by_id.get(label.id)
            labels_of[finder.find(label.file, known.recording if known else None)].append(label)
        except ValueError as error:
            problems.append((label.place, str(error)))
    existing = by_recording(project.attempts.by_id.values())
    subclasses = {folded(name): name for name in project.attempts.subclasses}
    changes, unchanged = [], 0
    for recording, labels in labels_of.items():
        rows = _place_all(labels, recording, project.recordings.index(recording), subclasses, problems)
        for row, before in _pair(rows, existing[recording], _ids(rows, recording, project), project.suggestions.time_s):
            after = _merged(row, before, recording, project)
            if after == before:
                unchanged += 1
            else:
                changes.append(Change(before, after))
    return LabelImport(changes, unchanged, sheet.refused + _grouped(problems), list(sheet.unknown_outcomes.values()))


def _merged(row: _Placed, before: Attempt | None, recording: str, project: Project) -> Attempt:
    """An empty cell erases nothing, and a row seen before leaves later corrections alone."""
    if before and (before.sheet_row == row.signature or replace(before, **row.values) == before):
        return before
    base = before or Attempt(recording, _new_id(row.label, recording, project))
    return replace(base, **{"author": "", **row.values}, sheet_row=row.signature)


def _new_id(label: Label, recording: str, project: Project) -> str:
    """Our own UUIDs are kept. Other ids, such as 1, 2, 3, hold only within their recording."""
    if not label.id:
        return Attempt(recording).id
    owner = project.attempts.by_id.get(label.id)
    is_ours = re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", label.id)
    if owner.recording == recording if owner else is_ours:
        return label.id
    return str(uuid5(NAMESPACE_OID, f"{recording}/{label.id}"))


def _ids(rows: list[_Placed], recording: str, project: Project) -> list[str | None]:
    return [_new_id(row.label, recording, project) if row.label.id else None for row in rows]


def _place_all(
    labels: list[Label],
    recording: str,
    index: FrameIndex,
    subclasses: dict[str, str],
    problems: list[tuple[Place, str]],
) -> list[_Placed]:
    rows: dict[object, _Placed] = {}
    for label in labels:
        try:
            frame = _key_frame(label, index)
        except ValueError as error:
            problems.append((label.place, str(error)))
            continue
        values: dict[str, Any] = dict(label.values)
        if frame is not None:
            values |= {"key_frame": frame, "key_time_s": float(index.times_s[frame])}
        if "subclasses" in values:
            spelled = {subclasses.setdefault(folded(name), name) for name in values["subclasses"]}
            values["subclasses"] = tuple(sorted(spelled))
        row = _Placed(label, values, digest(recording, sorted((k, str(v)) for k, v in values.items())))
        first = rows.setdefault(label.id or frame, row)
        if first.signature != row.signature:
            where, number = first.label.place
            where = where.rpartition(", ")[2] if where == label.place[0] else where
            problems.append((label.place, f"contradicts {where} {number}, which is the same attempt"))
    return list(rows.values())


def _key_frame(label: Label, index: FrameIndex) -> int | None:
    if label.key_frame is not None and label.key_frame >= len(index):
        raise ValueError(f"key_frame is past the last frame of {label.file}, {len(index) - 1}")
    if label.time_s is None:
        return label.key_frame
    if label.time_s > index.times_s[-1] and label.time_s > index.duration_s + index.frame_s:
        raise ValueError(f"time_s is past the end of {label.file}, {index.duration_s:.2f} s")
    frame = index.nearest(label.time_s)
    if label.key_frame is None:
        return frame
    # A time that a spreadsheet rounded to hundredths still agrees with its frame.
    if frame != label.key_frame and abs(index.times_s[label.key_frame] - label.time_s) > 0.0051:
        raise ValueError(f"time_s {label.time_s:g} is frame {frame}, but key_frame says {label.key_frame}")
    return label.key_frame


def _pair(
    rows: list[_Placed], attempts: list[Attempt], ids: list[str | None], time_s: Callable[[Attempt], float | None]
) -> list[tuple[_Placed, Attempt | None]]:
    """One to one: by id, else by the row that made the attempt, else by the nearest key frame, marked or suggested."""
    free = {attempt.id: attempt for attempt in attempts}
    by_row = {attempt.sheet_row: attempt.id for attempt in attempts}
    paired = {n: free.pop(id_) for n, id_ in enumerate(ids) if id_ in free}
    for n, row in enumerate(rows):
        if n not in paired and by_row.get(row.signature) in free:
            paired[n] = free.pop(by_row[row.signature])
    if free and len(paired) < len(rows):
        theirs_s = {n: row.values.get("key_time_s", _UNMARKED_S) for n, row in enumerate(rows) if n not in paired}
        ours_s = {id_: _UNMARKED_S if (at_s := time_s(attempt)) is None else at_s for id_, attempt in free.items()}
        paired |= {n: free[id_] for n, id_ in pair_nearest(theirs_s, ours_s, SAME_ATTEMPT_WITHIN_S).items()}
    return [(row, paired.get(n)) for n, row in enumerate(rows)]


class _RecordingFinder:
    """Finds a recording by name, whatever the letter case, folder or missing ending."""

    def __init__(self, project: Project, imported: Mapping[Path, str]) -> None:
        self._tiers: list[dict[str, set[str]]] = [defaultdict(set) for _ in range(4)]
        for path, recording in imported.items():
            self._tiers[0][folded(f"{path.parent.name}/{path.name}")].add(recording)
            self._add(1, path.name, recording)
        for known in project.recordings.by_id.values():
            self._tiers[2][folded(known.name)].add(known.id)
            self._add(3, known.name, known.id)

    def _add(self, tier: int, name: str, recording: str) -> None:
        for key in (name, name.rpartition(".")[0] or name):
            self._tiers[tier][folded(key)].add(recording)

    def find(self, file: str, likely: str | None) -> str:
        *_, folder, name = "", *re.split(r"[/\\]", file)
        for tier, names in enumerate(self._tiers):
            found = names.get(folded(name if tier else f"{folder}/{name}"), set())
            if likely in found:
                return likely
            if len(found) > 1:
                raise ValueError(f"{file} could be any of {len(found)} recordings; use the name the project gave it")
            if found:
                return next(iter(found))
        raise ValueError(f"the project has no recording named {file}")


def _grouped(problems: list[tuple[Place, str]]) -> list[str]:
    """A message a cause, so that one mistake in 600 rows is one line."""
    lines = defaultdict(list)
    for (source, line), cause in sorted(problems):
        lines[source, cause].append(line)
    messages = []
    for (source, cause), numbers in lines.items():
        where = ", ".join(map(str, numbers[:_LINES_NAMED]))
        more = f" and {len(numbers) - _LINES_NAMED} more" if len(numbers) > _LINES_NAMED else ""
        messages.append(f"{source}{'s' * (len(numbers) > 1)} {where}{more}: {cause}")
    return messages
