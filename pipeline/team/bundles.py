"""A bundle is part of a project as one zip. This module writes and reads it."""

import json
import math
import re
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from operator import attrgetter, index
from pathlib import Path
from typing import IO, Any

from pipeline.catch.attempts import ARRIVALS, TEXT_FIELDS, Attempt, Recording
from pipeline.errors import FileError, SidelineError
from pipeline.exchange.written import Written, nothing_readable
from pipeline.files import PARTIAL_PREFIX, replacing, safe_name
from pipeline.media.streams import copy_streams
from pipeline.progress import Progress
from pipeline.store.attempt_fields import from_fields, to_fields
from pipeline.store.history import Lineage, new_revision
from pipeline.store.ordering import confirmed
from pipeline.store.project import Project
from pipeline.store.upgrades import format_1
from pipeline.team.bare_copies import write_bare_video
from pipeline.texts import counted
from pipeline.vision.tracks import Box

_MANIFEST = "bundle.json"
_FORMAT = 3
_MAX_MANIFEST_BYTES = 500_000_000
_SHARED_FIELDS = (
    *("id", "name", "size_bytes", "sound_hash", "has_sound", "frames", "width", "height", "duration_s", "session"),
    *("dropped_frames", "simulated", "video_streams", "slowdown"),
)
"""These are the shared fields of a recording.

Where its files are, and the folders that they came from, are no business of the receiver's.
"""
_texts = attrgetter("id", "recording", "author", "sheet_row", *TEXT_FIELDS)
_pass_numbers = attrgetter("azimuth_deg", "elevation_deg", "speed_m_s", "spin_rpm", "distance_m")


def export_bundle(
    root: Path, keys: Sequence[str] | None, labels: bool, media: bool, path: Path, progress: Progress
) -> Written:
    """`keys` are attempts, or recordings that have none; None is everything."""
    with Project(root, writable=False) as project, replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        recordings, attempts = _chosen(project, keys)
        passed_over: list[str] = []
        if media:
            recordings = list(_pack_all(project, recordings, archive, passed_over, progress))
            if not recordings:
                raise nothing_readable(passed_over)
        packed = {recording.id for recording in recordings}
        attempts = [attempt for attempt in attempts if attempt.recording in packed]
        if not labels:  # where a recording has several, even their number would be a hint
            counts = Counter(attempt.recording for attempt in project.attempts.by_id.values())
            attempts = [Attempt(a.recording, a.id, thrown=a.thrown) for a in attempts if counts[a.recording] == 1]
        manifest = {
            "format": _FORMAT,
            "subclasses": project.attempts.subclasses,
            "recordings": [_recording_fields(recording) for recording in recordings],
            "attempts": [to_fields(attempt) for attempt in attempts],
            "receiver_areas": marked_areas(project, packed),
            **_lineage_fields(project, attempts, labels),
        }
        archive.writestr(_MANIFEST, json.dumps(manifest), zipfile.ZIP_DEFLATED, compresslevel=1)
    what = f"{counted(len(recordings), 'recording')}, {'with' if labels else 'without'} their labels,"
    return Written(what, passed_over)


def _chosen(project: Project, keys: Sequence[str] | None) -> tuple[list[Recording], list[Attempt]]:
    recordings, attempts = list(project.recordings.by_id.values()), confirmed(project)
    if keys is not None:
        chosen = set(keys)
        attempts = [attempt for attempt in attempts if attempt.id in chosen or attempt.recording in chosen]
        chosen |= {project.attempts.by_id[key].recording for key in keys if key in project.attempts.by_id}
        recordings = [recording for recording in recordings if recording.id in chosen]
    if not recordings:
        raise SidelineError("There is no recording to put in a bundle")
    return recordings, attempts


def marked_areas(project: Project, recording_ids: Iterable[str]) -> dict[str, Box]:
    return {id_: area for id_ in recording_ids if (area := project.receiver_areas.of(id_))}


def _recording_fields(recording: Recording) -> dict[str, object]:
    paths = {"path": "", "sound_path": "wav" if recording.sound_path else None}
    return {name: getattr(recording, name) for name in _SHARED_FIELDS} | paths


def _lineage_fields(project: Project, attempts: Sequence[Attempt], labels: bool) -> dict[str, object]:
    """Attempts without their labels are not the revisions that the project has."""
    if not labels:
        return {"revisions": {attempt.id: new_revision() for attempt in attempts}, "superseded": [], "settlements": []}
    lineage = project.attempts.history.lineage()
    return {
        "revisions": {attempt.id: lineage.current[attempt.id] for attempt in attempts if attempt.id in lineage.current},
        "superseded": sorted(lineage.superseded),
        "settlements": sorted(lineage.settlements),
    }


def _read_labels(manifest: dict[str, Any]) -> tuple[list[Attempt], Lineage | None]:
    if manifest["format"] == 1:
        return [from_fields(format_1.named_fields(values)) for values in manifest["attempts"]], None
    lineage = Lineage(dict(manifest["revisions"]), set(manifest["superseded"]), set(manifest["settlements"]))
    "".join(lineage.current.values()).encode()  # raises unless all are text
    return [from_fields(values) for values in manifest["attempts"]], lineage


def _member(recording: Recording, is_sound: bool) -> str:
    return f"media/{recording.id}.wav" if is_sound else f"media/{recording.id}"


def _pack_all(
    project: Project, recordings: list[Recording], archive: zipfile.ZipFile, passed_over: list[str], progress: Progress
) -> Iterator[Recording]:
    """Yield those that could be read."""
    with tempfile.TemporaryDirectory(prefix=PARTIAL_PREFIX, dir=Path(archive.filename or "").parent) as folder:
        video, wav = Path(folder, "video"), Path(folder, "sound")
        for recording in progress.over(recordings, "Packing recording"):
            try:
                source = project.recordings.source(recording.id)
                write_bare_video(recording, source, video)
                if recording.sound_path and source.sound:
                    copy_streams(source.sound, wav, tags={})
                    archive.write(wav, _member(recording, is_sound=True))
            except FileError as error:
                passed_over.append(str(error))
                continue
            archive.write(video, _member(recording, is_sound=False))
            yield recording


@dataclass(frozen=True)
class Offer:
    """An offer is what a bundle, or another project, has to give."""

    recordings: list[Recording]
    attempts: list[Attempt]
    lineage: Lineage | None
    """This is None in a bundle of format 1."""
    subclasses: list[str]
    receiver_areas: dict[str, Box]
    open_media: Callable[[Recording, bool], IO[bytes]]
    """This opens a recording's video or, if true, its WAV file."""
    notes: Sequence[str] = ()


@contextmanager
def read_bundle(path: Path) -> Iterator[Offer]:
    """Nothing in it names a path: members are asked for by id, and given names of our own."""
    path.open("rb").close()  # outside the `try`: a file that cannot be opened is not a damaged one
    try:
        archive = zipfile.ZipFile(path)
        if archive.getinfo(_MANIFEST).file_size > _MAX_MANIFEST_BYTES:
            raise FileError(path, f"lists more than the limit of {_MAX_MANIFEST_BYTES // 10**6} MB of labels")
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["format"] > _FORMAT:
            raise FileError(path, "was made by a newer Sideline; update to open it")
        recordings = [Recording(**values) for values in manifest["recordings"]]
        attempts, lineage = _read_labels(manifest)
        areas = {id_: Box(*numbers) for id_, numbers in manifest.get("receiver_areas", {}).items()}
        _check_kinds(recordings, attempts, manifest["subclasses"], areas.values())
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        KeyError,
        ValueError,
        TypeError,
        AttributeError,
        RuntimeError,
        OverflowError,
    ):
        raise FileError(path, "is not a Sideline bundle or project, or is damaged") from None

    members = set(archive.namelist())

    def open_media(recording: Recording, is_sound: bool) -> IO[bytes]:
        name = _member(recording, is_sound)
        if name not in members or archive.getinfo(name).compress_type != zipfile.ZIP_STORED:
            raise FileError(Path(safe_name(recording.name)), "is in neither the project nor the bundle")
        return archive.open(name)

    with archive:
        yield Offer(recordings, attempts, lineage, manifest["subclasses"], areas, open_media)


def _check_kinds(
    recordings: list[Recording], attempts: list[Attempt], subclasses: list[str], areas: Iterable[Box]
) -> None:
    """Raise ValueError or TypeError for a value that would break whatever reads it later."""
    texts = [*subclasses, *(recording.name + recording.video_streams + recording.origin for recording in recordings)]
    numbers: list[Any] = [recording.slowdown for recording in recordings]
    numbers += (number for area in areas for number in area)
    for recording in recordings:
        date.fromisoformat(recording.session)
    for attempt in attempts:
        texts += (*_texts(attempt), *attempt.subclasses)
        if attempt.key_frame is not None:
            numbers += (index(attempt.key_frame), attempt.key_time_s)
        if attempt.ball is not None:
            numbers += (index(attempt.ball.frame), *attempt.ball.place)
        if attempt.quadrant not in ("", *ARRIVALS):
            raise ValueError
        if (thrown := attempt.thrown) is not None:
            texts += (thrown.name, thrown.quadrant)
            numbers += (*_pass_numbers(thrown), thrown.release_s or 0)
    "".join(texts).encode()
    if not (all(map(math.isfinite, numbers)) and all(re.fullmatch(r"[0-9a-f]{64}", r.id) for r in recordings)):
        raise ValueError
