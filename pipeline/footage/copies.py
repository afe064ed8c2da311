"""This module works out which of a project's recordings hold the same footage.

Sound is compared wherever there is some, since it decodes hundreds of times faster than pictures do. Pictures are
compared where a recording is silent. Either only proposes an overlap, which is then checked in the pictures.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline.catch.attempts import Recording, by_recording
from pipeline.errors import FileError
from pipeline.footage.landmarks import STEP_S, Landmarks, picture_landmarks, sound_landmarks
from pipeline.footage.looks import Looks
from pipeline.footage.memory import FootageMemory, Pair
from pipeline.footage.overlaps import likely_overlaps, shows_the_same
from pipeline.media.index import Source
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.threads import in_threads

WHOLE_WITHIN_PIXELS = 4e9
"""This is a minute of 1080p30. Of a larger recording, only the ends and the pictures around its attempts count."""
_CHEAP_PIXELS = 3e7
"""This is half a second of 1080p30. So few pictures decode in about the time that a first look at them takes."""
_PIECE_S = 4
_END_PIECES = 2
_LEAST_AUDIBLE_SHARE = 0.5
_SAME_SHAPE_WITHIN = 0.05
_SAVE_EVERY = 500


@dataclass(frozen=True)
class _Stretch:
    """A stretch is a recording's sound or, with a span, that part of its pictures."""

    recording: Recording
    span_s: tuple[float, float] | None = None

    @property
    def name(self) -> str:
        """It holds the recording's timing, since retiming moves every landmark."""
        timing = f"{self.recording.duration_s:.3f} {self.recording.slowdown:g}"
        return f"{self.recording.id} {timing} {self.span_s or self.recording.sound_hash}"

    def landmarks(self, source: Source) -> Landmarks:
        return picture_landmarks(source, *self.span_s) if self.span_s else sound_landmarks(source)


def same_footage(project: Project, progress: Progress, quickly: bool = False) -> dict[str, str]:
    """Map each recording's id to an id that all its copies share. What the cache lacks is decoded.

    `quickly` spares the pictures of large recordings whose colours match no other's. That can miss a silent, trimmed
    copy from a moving camera, so whatever a score or a removal rests on must do without it.
    """
    recordings = list(project.recordings.by_id.values())
    if len(recordings) > 1 and not all(map(_is_take, recordings)):
        memory = FootageMemory(project.root)
        landmarks = _landmarks(project, recordings, memory, quickly, progress.part(0, 0.8))
        _check_overlaps(project, landmarks, memory, progress)
    return known_footage(project)


def known_footage(project: Project, also: Collection[str] = ()) -> dict[str, str]:
    """Return the same as `same_footage`, as far as it has been worked out. It decodes nothing.

    `also` are further ids to give a group, such as those of recordings that have been deleted.
    """
    same = [pair for pair, is_same in FootageMemory(project.root).verdicts().items() if is_same]
    return _groups([*project.recordings.by_id, *also], same)


def find_copies(root: Path, progress: Progress) -> None:
    """After this task, `known_footage` knows every copy."""
    with Project(root, writable=False) as project:
        same_footage(project, progress)


def repeated_footage(root: Path, new_ids: Collection[str], progress: Progress) -> list[str]:
    """Return a sentence for each of the new recordings that repeats an earlier one."""
    with Project(root, writable=False) as project:
        names = {id_: recording.name for id_, recording in project.recordings.by_id.items()}
        groups = same_footage(project, progress, quickly=True)
    pairs = {(id_, group) for id_, group in groups.items() if id_ != group and id_ in new_ids}
    return [
        f"{names[id_]} holds the same footage as {names[group]}, so training keeps the two on one side of every split"
        for id_, group in sorted(pairs, key=lambda pair: names[pair[0]])
    ]


def _is_take(recording: Recording) -> bool:
    """Only the rig counts dropped frames, and it never records a moment twice."""
    return recording.dropped_frames is not None


def _groups(ids: Collection[str], same: Iterable[Pair]) -> dict[str, str]:
    """Each group is named for its earliest recording. A deleted one still joins those that it overlapped."""
    neighbours = defaultdict(list)
    for first, second in same:
        neighbours[first].append(second)
        neighbours[second].append(first)
    groups: dict[str, str] = {}
    for id_ in ids:
        reached = [id_]
        while reached:
            if (member := reached.pop()) not in groups:
                groups[member] = id_
                reached += neighbours.get(member, ())
    return {id_: groups[id_] for id_ in ids}


def _landmarks(
    project: Project, recordings: Sequence[Recording], memory: FootageMemory, quickly: bool, progress: Progress
) -> dict[str, Landmarks]:
    known = memory.landmarks()
    stretches = [_Stretch(recording) for recording in recordings if recording.has_sound]
    _make_missing(project, stretches, known, memory, progress.part(0, 0.3))
    audible = {each.recording.id for each in stretches if _is_audible(each.recording, known.get(each.name))}
    silent_shapes = {round(r.width / r.height, 2) for r in recordings if r.id not in audible}
    attempts = by_recording(project.attempts.by_id.values())
    pictures = []
    for recording in recordings:
        if any(abs(recording.width / recording.height / shape - 1) < _SAME_SHAPE_WITHIN for shape in silent_shapes):
            marked_s = [attempt.key_time_s for attempt in attempts[recording.id] if attempt.key_time_s is not None]
            pictures += _picture_stretches(recording, marked_s)
    spared = _not_worth_decoding(project, pictures, known, audible, progress.part(0.3, 0.4)) if quickly else set()
    stretches += [stretch for stretch in pictures if stretch.name in known or stretch.recording.id not in spared]
    _make_missing(project, stretches, known, memory, progress.part(0.4, 1))
    parts = defaultdict(list)
    for stretch in stretches:
        if stretch.name in known:
            parts[stretch.recording.id].append(known[stretch.name])
    return {recording.id: Landmarks.joined(parts[recording.id]) for recording in recordings}


def _not_worth_decoding(
    project: Project, pictures: list[_Stretch], known: Collection[str], audible: set[str], progress: Progress
) -> set[str]:
    """Return the large recordings that look like no other, or only like those that their sound is compared with."""
    large = {
        each.recording.id for each in pictures if each.name not in known and _pixels(each.recording) > _CHEAP_PIXELS
    }
    if not large:
        return set()
    recordings = {each.recording.id: each.recording for each in pictures}
    present = list(filter(project.recordings.is_present, recordings.values()))
    if not present:
        return large
    looks = Looks(project, present, progress)
    return {id_ for id_ in large if looks.like(id_) <= (audible if id_ in audible else set())}


def _pixels(recording: Recording) -> int:
    return recording.width * recording.height * recording.frames


def _is_audible(recording: Recording, heard: Landmarks | None) -> bool:
    return heard is not None and len(heard) * STEP_S > _LEAST_AUDIBLE_SHARE * recording.duration_s


def _picture_stretches(recording: Recording, key_times_s: Sequence[float]) -> list[_Stretch]:
    if _pixels(recording) <= WHOLE_WITHIN_PIXELS:
        return [_Stretch(recording, (0, recording.duration_s))]
    pieces = range(int(recording.duration_s // _PIECE_S) + 1)
    wanted = {*pieces[:_END_PIECES], *pieces[-_END_PIECES:]}
    wanted |= {int(edge_s // _PIECE_S) for time_s in key_times_s for edge_s in recording.window_s(time_s)}
    return [_Stretch(recording, (n * _PIECE_S, (n + 1) * _PIECE_S)) for n in sorted(wanted) if n in pieces]


def _make_missing(
    project: Project, stretches: list[_Stretch], known: dict[str, Landmarks], memory: FootageMemory, progress: Progress
) -> None:
    """Add them to `known`. A recording that cannot be read is passed over, since nothing can train on it either."""
    missing = [
        (stretch, project.recordings.source(stretch.recording.id))
        for stretch in stretches
        if stretch.name not in known and project.recordings.is_present(stretch.recording)
    ]
    fresh: dict[str, Landmarks] = {}
    results = in_threads(lambda item: _Stretch.landmarks(*item), missing, progress, "Looking for repeated footage,")
    for (stretch, _), result in results:
        try:
            known[stretch.name] = fresh[stretch.name] = result.result()
        except FileError:
            continue
        if len(fresh) == _SAVE_EVERY:
            memory.add_landmarks(fresh)
            fresh = {}
    memory.add_landmarks(fresh)


def _check_overlaps(
    project: Project, landmarks: dict[str, Landmarks], memory: FootageMemory, progress: Progress
) -> None:
    recordings, checked = project.recordings, memory.verdicts()
    groups = known_footage(project)
    overlaps = [
        overlap
        for overlap in likely_overlaps(landmarks)
        if (overlap.first, overlap.second) not in checked
        and not (_is_take(recordings.by_id[overlap.first]) and _is_take(recordings.by_id[overlap.second]))
    ]
    for overlap in progress.part(0.8, 1).over(overlaps, "Comparing footage,"):
        if groups[overlap.first] == groups[overlap.second]:
            continue
        try:
            is_same = shows_the_same(overlap, recordings.source(overlap.first), recordings.source(overlap.second))
        except FileError:
            continue
        memory.add_verdict((overlap.first, overlap.second), is_same)
