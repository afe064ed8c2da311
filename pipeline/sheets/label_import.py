"""This module works out what a label sheet changes in a project."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, uuid5

import numpy as np

from pipeline.catch.attempts import Attempt, Change, Outcome, Recording, by_recording
from pipeline.errors import FileError
from pipeline.files import digest
from pipeline.media.index import FrameIndex, frame_showing, nearest_frame
from pipeline.sheets.clocks import Clock, frame_times_s
from pipeline.sheets.label_sheet import OUR_ATTEMPT_ID, Label, Problem, Sheet, SheetLine
from pipeline.sheets.recording_finder import RecordingFinder
from pipeline.sheets.row_matching import PlacedRow, RowMatcher
from pipeline.sheets.sheet_times import TimeHabits, WrittenTime
from pipeline.store.project import Project
from pipeline.texts import counted, folded

_LINES_NAMED = 5
_ROUNDED_WITHIN_S = 0.0051
"""A time that a spreadsheet rounded to hundredths still agrees with its frame."""


@dataclass
class UnknownOutcome:
    """Rows with a word that is none of our outcomes wait until the user says what it means."""

    word: str
    lines: list[SheetLine] = field(default_factory=list)
    new: int = 0
    """This is how many of the rows would add an attempt."""

    @property
    def messages(self) -> list[str]:
        cause = f"“{self.word}” is not one of {', '.join(Outcome)}; map it to one"
        return _grouped(Problem(line, cause) for line in self.lines)


@dataclass
class LabelImport:
    """This is the plan of an import. Nothing is stored until its changes are applied."""

    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    left_deleted: int = 0
    """This is how many rows are about attempts that were deleted here, and stay so."""
    faults: list[str] = field(default_factory=list)
    """This says what is wrong with files and rows, apart from unknown outcomes."""
    unknown_outcomes: list[UnknownOutcome] = field(default_factory=list)

    @property
    def problems(self) -> list[str]:
        return self.faults + [message for unknown in self.unknown_outcomes for message in unknown.messages]

    @property
    def added(self) -> int:
        return sum(change.before is None for change in self.changes)

    @property
    def updated(self) -> int:
        return len(self.changes) - self.added

    @property
    def replaced(self) -> int:
        """Return how many outcomes it overwrites with another."""
        return sum(bool(c.before and c.before.outcome not in (None, c.attempt.outcome)) for c in self.changes)

    def __str__(self) -> str:
        deleted = f", {self.left_deleted} left deleted" if self.left_deleted else ""
        return f"{counted(self.added, 'attempt')} added, {self.updated} updated, {self.unchanged} unchanged{deleted}"


def plan_import(project: Project, sheet: Sheet, imported: Mapping[Path, str] | None = None) -> LabelImport:
    """`imported` are the files that came with the sheet: its names mean those before any namesakes."""
    return _Planner(project, sheet, imported or {}).plan()


class _Planner:
    """The planner finds each row's recording, then its frame, and then its attempt."""

    def __init__(self, project: Project, sheet: Sheet, imported: Mapping[Path, str]) -> None:
        self._project = project
        self._plan = LabelImport(faults=list(sheet.refused))
        self._problems = list(sheet.problems)
        self._unknown: dict[str, UnknownOutcome] = {}
        self._subclasses = {folded(name): name for name in project.attempts.subclasses}
        self._present = project.attempts.by_id
        self._deleted = {each.attempt.id: each.attempt for each in project.attempts.history.deletions()}
        self._forgotten = project.attempts.forgotten()
        self._labels_of = self._by_recording(sheet.labels, RecordingFinder(project, imported, sheet.labels))
        self._habits = self._habits_by_file()

    def plan(self) -> LabelImport:
        present, deleted = by_recording(self._present.values()), by_recording(self._deleted.values())
        for recording_id, labels in self._labels_of.items():
            rows = self._placed(labels, self._project.recordings.by_id[recording_id])
            matcher = RowMatcher(present[recording_id], deleted[recording_id], self._project.suggestions.time_s)
            self._plan_changes(
                self._distinct(row for row in rows if not row.label.unknown_outcome), matcher, recording_id
            )
            self._count_unknown([row for row in rows if row.label.unknown_outcome], matcher)
        self._plan.faults += _grouped(self._problems)
        self._plan.unknown_outcomes = list(self._unknown.values())
        return self._plan

    def _owner(self, attempt_id: str) -> str | None:
        """Return the recording of the attempt with this id, even if it was deleted."""
        attempt = self._present.get(attempt_id) or self._deleted.get(attempt_id)
        return attempt.recording if attempt else None

    def _by_recording(self, labels: list[Label], finder: RecordingFinder) -> dict[str, list[Label]]:
        labels_of: dict[str, list[Label]] = defaultdict(list)
        for label in labels:
            if label.id in self._forgotten:  # its athlete was removed, and perhaps its recording too
                self._plan.left_deleted += 1
                continue
            try:
                recording_id = finder.find(label, self._owner(label.id))
            except ValueError as error:
                self._problems.append(Problem(label.line, str(error)))
            else:
                labels_of[recording_id].append(label)
        return labels_of

    def _habits_by_file(self) -> dict[Path, TimeHabits]:
        times: dict[Path, list[tuple[WrittenTime, float]]] = defaultdict(list)
        for recording_id, labels in self._labels_of.items():
            length_s = self._project.recordings.by_id[recording_id].duration_s
            for label in labels:
                if label.time and label.time.spelling:
                    times[label.line.file].append((label.time, length_s))
        return {file: TimeHabits(found) for file, found in times.items()}

    def _placed(self, labels: list[Label], recording: Recording) -> list[PlacedRow]:
        index = self._project.recordings.index(recording.id)
        try:
            clocks = {label.clock for label in labels}
            times_s = {clock: frame_times_s(clock, self._project, recording, index) for clock in clocks}
        except FileError as error:
            self._problems += [Problem(label.line, str(error)) for label in labels]
            return []
        rows: list[PlacedRow] = []
        repeats: Counter[tuple[Path, str]] = Counter()
        for label in labels:
            try:
                frame = self._key_frame(label, index, times_s[label.clock])
            except ValueError as error:
                self._problems.append(Problem(label.line, str(error)))
                continue
            values = self._values(label, frame, index)
            signature = digest(recording.id, sorted((name, str(value)) for name, value in values.items()))
            if frame is None and not label.id:  # nothing tells such rows apart, so each is an attempt of its own
                earlier = repeats[label.line.file, signature]
                repeats[label.line.file, signature] += 1
                signature = digest(signature, earlier) if earlier else signature
            rows.append(PlacedRow(label, values, signature, self._attempt_id(label, recording.id)))
        return rows

    def _key_frame(self, label: Label, index: FrameIndex, times_s: np.ndarray) -> int | None:
        """`times_s` are the frames' times on the row's clock. Raises ValueError for a row that cannot be placed."""
        if label.key_frame is not None and label.key_frame >= len(index):
            raise ValueError(f"key_frame is past the last frame of {label.file}, {len(index) - 1}")
        if label.time is None:
            return label.key_frame
        if label.key_frame is not None:
            for meaning_s in (label.time.plain_s, label.time.other_s):
                if meaning_s is not None and abs(times_s[label.key_frame] - meaning_s) <= _ROUNDED_WITHIN_S:
                    return label.key_frame
        time_s = label.time.plain_s
        if label.time.other_s is not None:
            time_s = self._habits[label.line.file].seconds(label.time, index.duration_s)
        if time_s > times_s[-1] and time_s > times_s[-1] + 2 * index.frame_s:
            raise ValueError(f"time_s is past the end of {label.file}, {times_s[-1] + index.frame_s:.2f} s")
        frame = frame_showing(times_s, time_s) if label.clock is Clock.FILE else nearest_frame(times_s, time_s)
        if label.key_frame not in (None, frame):
            raise ValueError(f"time_s {time_s:g} is frame {frame}, but key_frame says {label.key_frame}")
        return frame

    def _values(self, label: Label, frame: int | None, index: FrameIndex) -> dict[str, Any]:
        values: dict[str, Any] = dict(label.values)
        if frame is not None:
            values |= {"key_frame": frame, "key_time_s": float(index.times_s[frame])}
        if "subclasses" in values:
            spelled = {self._subclasses.setdefault(folded(name), name) for name in values["subclasses"]}
            values["subclasses"] = tuple(sorted(spelled))
        return values

    def _attempt_id(self, label: Label, recording_id: str) -> str | None:
        """Our own UUIDs are kept. Other ids, such as 1, 2, 3, hold only within their recording."""
        if not label.id:
            return None
        owner = self._owner(label.id)
        if owner == recording_id or (owner is None and OUR_ATTEMPT_ID.fullmatch(label.id)):
            return label.id
        return str(uuid5(NAMESPACE_OID, f"{recording_id}/{label.id}"))

    def _distinct(self, rows: Iterable[PlacedRow]) -> list[PlacedRow]:
        """Keep the first row about each attempt, and report later ones that say something else."""
        firsts: dict[object, PlacedRow] = {}
        for row in rows:
            first = firsts.setdefault(row.attempt_id or row.values.get("key_frame", row.signature), row)
            if first.signature != row.signature:
                line, earlier = row.label.line, first.label.line
                where = f"{earlier.unit} {earlier.number}"
                where = where if earlier.file == line.file else f"{earlier.file.name}, {where}"
                self._problems.append(Problem(line, f"contradicts {where}, which is the same attempt"))
        return list(firsts.values())

    def _plan_changes(self, rows: list[PlacedRow], matcher: RowMatcher, recording_id: str) -> None:
        paired = matcher.match(rows)
        for row in rows:
            before = paired.get(row)
            if row.attempt_id in self._forgotten:
                self._plan.left_deleted += 1
            elif before is None:
                new = Attempt(recording_id, row.attempt_id) if row.attempt_id else Attempt(recording_id)
                self._plan.changes.append(Change(None, replace(new, **row.values, sheet_row=row.signature)))
            elif before.id in self._deleted:
                self._plan.left_deleted += 1
            elif (after := _updated(before, row)) == before:
                self._plan.unchanged += 1
            else:
                self._plan.changes.append(Change(before, after))

    def _count_unknown(self, rows: list[PlacedRow], matcher: RowMatcher) -> None:
        paired = matcher.match(rows) if rows else {}
        for row in rows:
            word = row.label.unknown_outcome
            unknown = self._unknown.setdefault(folded(word), UnknownOutcome(word))
            unknown.lines.append(row.label.line)
            if row not in paired:
                unknown.new += 1


def _updated(before: Attempt, row: PlacedRow) -> Attempt:
    """An empty cell erases nothing, and a row seen before leaves later corrections alone."""
    if before.sheet_row == row.signature:
        return before
    values = dict(row.values)
    if re.fullmatch(r"0\d+", before.athlete) and values.get("athlete") == (before.athlete.lstrip("0") or "0"):
        del values["athlete"]  # a spreadsheet has made the number 7 of the name 07
    if all(getattr(before, name) == value for name, value in values.items()):
        return before
    return replace(before, **{"author": "", **values}, sheet_row=row.signature)


def _grouped(problems: Iterable[Problem]) -> list[str]:
    """Give one message for each cause, so that one mistake in 600 rows is one line."""
    numbers_of = defaultdict(list)
    for problem in sorted(problems):
        numbers_of[problem.line.file.name, problem.line.unit, problem.cause].append(problem.line.number)
    messages = []
    for (file, unit, cause), numbers in numbers_of.items():
        units = f"{unit}s" if len(numbers) > 1 else unit
        more = f" and {len(numbers) - _LINES_NAMED} more" if len(numbers) > _LINES_NAMED else ""
        messages.append(f"{file}, {units} {', '.join(map(str, numbers[:_LINES_NAMED]))}{more}: {cause}")
    return messages
