"""The plan of a removal works out everything that a project holds of one athlete."""

import json
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from pipeline.catch.attempts import TEXT_FIELDS, Attempt, Recording
from pipeline.errors import FileError, SidelineError
from pipeline.files import content_hash
from pipeline.footage.copies import known_footage
from pipeline.media.streams import streams_hash
from pipeline.rig.takes import UnfiledTake, unfiled_takes
from pipeline.store import backups
from pipeline.store.attempt_fields import from_json, from_record
from pipeline.store.bin import Kind, binned_rows
from pipeline.store.database import Database
from pipeline.store.own_files import files_of, is_own, media_in_use
from pipeline.store.project import Project
from pipeline.store.recordings import recording_from
from pipeline.texts import counted, folded

FREE_TEXTS = (*(name for name in TEXT_FIELDS if name != "athlete"), "author")
"""These are the fields of other people's attempts in which a name can stand."""
_IN_ITS_PLACE = "removed"
_SHORTEST_SEARCHED = 3
_SAME_LENGTH_S = 1.0


class Name:
    """This is an athlete's name, with the means to find it in other text."""

    def __init__(self, text: str) -> None:
        self.text, self._folded = text, folded(text)
        words = re.split(r"[\W_]+", unicodedata.normalize("NFC", text.strip()))
        # A shirt number such as 12 would be found in every date and distance.
        is_searchable = len(self._folded) >= _SHORTEST_SEARCHED and any(letter.isalpha() for letter in text)
        whole_words = r"(?<![^\W_])" + r"[\W_]*".join(map(re.escape, filter(None, words))) + r"(?![^\W_])"
        self._pattern = re.compile(whole_words, re.IGNORECASE) if is_searchable else None

    def is_(self, athlete: str) -> bool:
        return bool(self._folded) and folded(athlete) == self._folded

    def taken_out_of(self, text: str) -> str:
        composed = unicodedata.normalize("NFC", text)
        return self._pattern.sub(_IN_ITS_PLACE, composed) if self._pattern and self._pattern.search(composed) else text

    def is_in(self, text: str) -> bool:
        return self.taken_out_of(text) != text


@dataclass(frozen=True)
class Removal:
    """A removal says what removing an athlete deletes, and what it has to leave."""

    athlete: str
    attempts: set[str]
    recordings: list[Recording]
    """One that is both in the project and in the bin is here twice, since each may have its own file."""
    takes: list[UnfiledTake]
    stray_files: list[Path]
    """These are their videos that no recording refers to any more."""
    runs: list[str]
    remarks: list[str]
    """There is a line for each thing that is kept, flagged or reworded."""

    def __str__(self) -> str:
        recordings = len({recording.id for recording in self.recordings})
        parts = [f"{counted(len(self.attempts), 'attempt')} and {counted(recordings, 'recording')}"]
        if self.takes:
            parts.append(counted(len(self.takes), "interrupted take"))
        if self.stray_files:
            parts.append(counted(len(self.stray_files), "stray file"))
        return "\n".join([f"{', '.join(parts)}, the cache, the log and all backups.", *self.remarks])


def plan_removal(project: Project, athlete: str) -> Removal:
    """It reaches into the bin, to attempts that were deleted, and to files that the project has lost track of.

    Of copies it knows what the cache does, so `same_footage` has to run first.
    """
    name, binned = Name(athlete), binned_rows(project, Kind.RECORDING).values()
    recordings = [recording_from(rows["recordings"][0]) for rows in binned] + list(project.recordings.by_id.values())
    present = [from_record(row) for rows in binned for row in rows["attempts"]] + list(project.attempts.by_id.values())
    latest = _latest_states(project) | {attempt.id: attempt for attempt in present}
    theirs = {id_: attempt for id_, attempt in latest.items() if name.is_(attempt.athlete)}
    others = [a for a in present if a.id not in theirs and not project.suggestions.is_untouched(a)]
    involved, shared = _with_copies(project, recordings, {attempt.recording for attempt in theirs.values()})
    shared |= involved.intersection(attempt.recording for attempt in others)
    gone = [recording for recording in recordings if recording.id in involved - shared]
    all_takes = unfiled_takes(project)
    takes = [take for take in all_takes if name.is_(take.pending.athlete)]
    strays = _stray_files(project, all_takes)
    their_strays = _theirs_among(project, strays, name, involved, recordings)
    if not (theirs or takes or their_strays or any(map(name.is_, removable_names(project)))):
        raise SidelineError(f"The project has no athlete named {athlete}")
    models = sorted(project.root.glob("runs/*/model.zip"))
    runs = [path.parent.name for path in models if not _trained_on(path).isdisjoint(theirs)]

    remarks = [f"Flagged, as it was trained on the athlete: {run}" for run in runs]
    remarks += dict.fromkeys(f"Kept, as it has other attempts: {r.name}" for r in recordings if r.id in shared)
    linked = [path for each in gone for path in files_of(project.root, each) if not is_own(project.root, path)]
    remarks += dict.fromkeys(f"Linked, so delete it yourself: {path}" for path in linked)
    remarks += [f"Kept, as nothing says who is in it: {path}" for path in strays if path not in their_strays]
    if texts := sum(name.is_in(getattr(attempt, field)) for attempt in others for field in FREE_TEXTS):
        remarks.append(f"The name is taken out of {counted(texts, 'text')} on other attempts")
    remarks += [f"Renamed: {r.name}" for r in recordings if r.id not in involved - shared and name.is_in(r.name)]
    return Removal(athlete, set(theirs), gone, takes, their_strays, runs, remarks)


def _latest_states(project: Project) -> dict[str, Attempt]:
    states = project.database.rows("SELECT attempt, state FROM attempt_history WHERE state IS NOT NULL ORDER BY rowid")
    return {id_: from_json(state) for id_, state in dict(states).items()}


def _with_copies(project: Project, recordings: list[Recording], involved: set[str]) -> tuple[set[str], set[str]]:
    """Return those recordings with all that repeat their footage, and the longer copies, which may show others."""
    durations_s = {recording.id: recording.duration_s for recording in recordings}
    groups = known_footage(project, also=durations_s)
    longest_s: dict[str, float] = {}
    for id_ in involved.intersection(groups):
        longest_s[groups[id_]] = max(longest_s.get(groups[id_], 0), durations_s[id_])
    copies = {id_ for id_, group in groups.items() if group in longest_s}
    longer = {id_ for id_ in copies if durations_s[id_] > longest_s[groups[id_]] + _SAME_LENGTH_S}
    return involved | copies, longer


def removable_names(project: Project) -> list[str]:
    """Return every athlete on the roster, in an interrupted take or in any state of a label, deleted or not."""
    query = """SELECT DISTINCT json_extract(state, '$.athlete')
               FROM (SELECT state FROM attempt_history UNION ALL SELECT theirs FROM opinions)"""
    names = chain(
        (athlete for (athlete,) in project.database.rows(query)),
        (take.pending.athlete for take in unfiled_takes(project)),
        project.settings.get("roster", []),
        (attempt.athlete for attempt in project.attempts.by_id.values()),
    )
    return sorted({folded(name): name for name in names if name}.values(), key=str.casefold)


def _trained_on(model_file: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, zipfile.BadZipFile), zipfile.ZipFile(model_file) as archive:
        return set(json.loads(archive.read("model.json"))["trained_on"])
    return set()


def _stray_files(project: Project, takes: list[UnfiledTake]) -> list[Path]:
    """Return those in `media/` that nothing refers to, as going back to a backup leaves them."""
    in_use = media_in_use(project.database).union(*(take.files for take in takes))
    return sorted(path for path in project.root.glob("media/[!.]*") if path.is_file() and path not in in_use)


def _theirs_among(
    project: Project, strays: list[Path], name: Name, involved: set[str], recordings: list[Recording]
) -> list[Path]:
    """Return the copies of their recordings, and the files that an older database gives to them alone."""
    if not strays:
        return []
    known = [path for each in recordings if each.id in involved for path in files_of(project.root, each)]
    contents = {content for path in known for content in _contents_of(path)} | involved
    theirs_once = set(_theirs_in_older_databases(project, name))
    return [path for path in strays if path in theirs_once or not contents.isdisjoint(_contents_of(path))]


def _contents_of(path: Path) -> list[str]:
    try:
        return [content_hash(path), streams_hash(path)]
    except (FileError, OSError):
        return []


def _theirs_in_older_databases(project: Project, name: Name) -> Iterator[Path]:
    query = """SELECT path, sound_path, json_group_array(athlete)
               FROM recordings JOIN attempts ON recording = recordings.id GROUP BY recording"""
    for path in backups.older_databases(project.database.path):
        with suppress(SidelineError), closing(Database(path, writable=False)) as older:
            for video, sound, athletes in older.rows(query):
                if all(map(name.is_, json.loads(athletes))):
                    yield from (project.root / each for each in (video, sound) if each)
