"""Handing part of a project to someone as one zip, and taking in such a bundle or a whole project."""

import json
import math
import re
import shutil
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from datetime import date
from operator import attrgetter, index
from pathlib import Path
from typing import IO, Any

from pipeline.catch.attempts import Attempt, Recording
from pipeline.catch.clips import VIDEO_SUFFIXES, Clip
from pipeline.catch.label_sheet import TEXT_COLUMNS, confirmed
from pipeline.errors import FileError, SidelineError
from pipeline.files import content_hash, folded, free_name, replacing, safe_name
from pipeline.media.probe import check_sound, probe_video
from pipeline.progress import Progress
from pipeline.store.attempts import from_row, to_row
from pipeline.store.project import Project, is_project
from pipeline.team.location_tags import blank_location
from pipeline.team.merging import Merge, plan_merge

_MANIFEST = "bundle.json"
_FORMAT = 1
_MAX_MANIFEST_BYTES = 500_000_000
_RECORDING_FIELDS = [field.name for field in fields(Recording)]
_texts = attrgetter("id", "recording", "author", "sheet_row", *TEXT_COLUMNS)
_pass_numbers = attrgetter("azimuth_deg", "elevation_deg", "speed_m_s", "spin_rpm", "distance_m")


def export_bundle(
    root: Path, keys: Sequence[str] | None, labels: bool, media: bool, path: Path, progress: Progress
) -> str:
    """`keys` are attempts, or recordings that have none; None is everything."""
    with Project(root, writable=False) as project:
        chosen = set(keys or ())
        attempts = [a for a in confirmed(project) if keys is None or a.id in chosen or a.recording in chosen]
        chosen |= {project.attempts.by_id[key].recording for key in keys or () if key in project.attempts.by_id}
        recordings = [r for r in project.recordings.by_id.values() if keys is None or r.id in chosen]
        if not recordings:
            raise SidelineError("There is no recording to put in a bundle")
        if not labels:  # where a recording has several, even their number would be a hint
            counts = Counter(attempt.recording for attempt in project.attempts.by_id.values())
            attempts = [Attempt(a.recording, a.id, thrown=a.thrown) for a in attempts if counts[a.recording] == 1]
        with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
            for recording in progress.over(recordings, "Packing recording") if media else ():
                _pack(project, recording, archive, partial.parent)
            listed = [
                {name: getattr(r, name) for name in _RECORDING_FIELDS}
                | {"path": "", "sound_path": r.sound_path and "wav"}
                for r in recordings
            ]
            manifest = {"format": _FORMAT, "subclasses": project.attempts.subclasses, "recordings": listed}
            text = json.dumps(manifest | {"attempts": [to_row(attempt) for attempt in attempts]})
            archive.writestr(_MANIFEST, text, zipfile.ZIP_DEFLATED, 1)
    return f"{len(recordings)} recordings, {'with' if labels else 'without'} their labels,"


def _pack(project: Project, recording: Recording, archive: zipfile.ZipFile, beside: Path) -> None:
    source = project.recordings.source(recording.id)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=beside) as folder:
        blank_location(copy := Path(shutil.copyfile(source.video, Path(folder, "video"))))
        archive.write(copy, f"media/{recording.id}")
    if recording.sound_path and source.sound:
        archive.write(source.sound, f"media/{recording.id}.wav")


@dataclass(frozen=True)
class _Offer:
    recordings: list[Recording]
    attempts: list[Attempt]
    subclasses: list[str]
    open_media: Callable[[Recording, bool], IO[bytes]]
    """Its video or, if true, its WAV file."""
    notes: tuple[str, ...] = ()


@contextmanager
def _from_bundle(path: Path) -> Iterator[_Offer]:
    """Nothing in it names a path: members are asked for by id, and given names of our own."""
    try:
        archive = zipfile.ZipFile(path)
        if archive.getinfo(_MANIFEST).file_size > _MAX_MANIFEST_BYTES:
            raise FileError(path, f"lists more than the limit of {_MAX_MANIFEST_BYTES // 10**6} MB of labels")
        manifest = json.loads(archive.read(_MANIFEST))
        if manifest["format"] > _FORMAT:
            raise FileError(path, "was made by a newer Sideline; update to open it")
        recordings = [Recording(**values) for values in manifest["recordings"]]
        attempts = [from_row(row) for row in manifest["attempts"]]
        _check_kinds(recordings, attempts, manifest["subclasses"])
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        ValueError,
        TypeError,
        AttributeError,
        RuntimeError,
        OverflowError,
    ):
        raise FileError(path, "is not a Sideline bundle or project, or is damaged") from None

    def open_media(recording: Recording, is_sound: bool) -> IO[bytes]:
        name = f"media/{recording.id}{'.wav' * is_sound}"
        if name not in archive.NameToInfo or archive.getinfo(name).compress_type != zipfile.ZIP_STORED:
            raise FileError(Path(safe_name(recording.name)), "is in neither the project nor the bundle")
        return archive.open(name)

    with archive:
        yield _Offer(recordings, attempts, manifest["subclasses"], open_media)


def _check_kinds(recordings: list[Recording], attempts: list[Attempt], subclasses: list[str]) -> None:
    """Raises ValueError or TypeError for a value that would break whatever reads it later."""
    texts = [*subclasses, *(recording.name for recording in recordings)]
    numbers: list[Any] = []
    for recording in recordings:
        date.fromisoformat(recording.session)
    for attempt in attempts:
        texts += _texts(attempt)
        if attempt.key_frame is not None:
            numbers += (index(attempt.key_frame), attempt.key_time_s)
        if (thrown := attempt.thrown) is not None:
            texts += (thrown.name, thrown.quadrant)
            numbers += (*_pass_numbers(thrown), thrown.release_s or 0)
    "".join(texts).encode()
    if not (all(map(math.isfinite, numbers)) and all(re.fullmatch(r"[0-9a-f]{64}", r.id) for r in recordings)):
        raise ValueError


@contextmanager
def _from_project(root: Path) -> Iterator[_Offer]:
    def open_media(recording: Recording, is_sound: bool) -> IO[bytes]:
        other.recordings.check(recording)
        path = (other.root / ((recording.sound_path if is_sound else recording.path) or "")).resolve()
        if not (path.is_relative_to(other.root) or content_hash(path) in (recording.id, recording.sound_hash)):
            raise FileError(path, "is not the file that the other project linked")
        return path.open("rb")

    with Project(root, writable=False) as other:
        notes = (f"{root.name}: its matches are not merged; import their files here",) * bool(other.matches.by_id)
        recordings = list(other.recordings.by_id.values())
        yield _Offer(recordings, confirmed(other), list(other.attempts.subclasses), open_media, notes)


def receive(root: Path, source: Path, progress: Progress) -> Merge:
    """Copies the recordings that the project lacks, delivering a `Clip` for each, and plans the labels."""
    with (
        Project(root, writable=False) as project,
        (_from_project if is_project(source) else _from_bundle)(source) as offer,
    ):
        known, problems = dict(project.recordings.by_id), list(offer.notes)
        names = {folded(recording.name) for recording in known.values()}
        for recording in progress.over([r for r in offer.recordings if r.id not in known], "Copying recording"):
            try:
                clip = _copy_in(project.root, offer, recording, names)
            except (FileError, zipfile.BadZipFile) as error:
                problems.append(str(error))
                continue
            known[recording.id] = clip.recording
            progress.deliver(clip)
        attempts, copied = [], len(known) - len(project.recordings.by_id)
        for attempt in (attempt for attempt in offer.attempts if attempt.recording in known):
            frame, recording = attempt.key_frame, known[attempt.recording]
            if frame is None:
                attempts.append(replace(attempt, key_time_s=None) if attempt.key_time_s is not None else attempt)
            elif 0 <= frame < recording.frames and 0 <= (attempt.key_time_s or 0) <= recording.duration_s:
                attempts.append(attempt)
            else:
                problems.append(f"{source.name}: {recording.name} has no frame {frame}")
        merge = plan_merge(project, attempts, {id_: recording.duration_s for id_, recording in known.items()})
    merge.problems, merge.subclasses, merge.recordings = problems, offer.subclasses, copied
    return merge


def _copy_in(root: Path, offer: _Offer, recording: Recording, names: set[str]) -> Clip:
    media = root / "media"

    def is_taken(name: str) -> bool:
        return folded(name) in names or (media / name).exists() or (media / name).with_suffix(".wav").exists()

    name = safe_name(recording.name)
    name = free_name(name if Path(name).suffix.lower() in VIDEO_SUFFIXES else f"{name}.mp4", is_taken)
    video, sound = media / name, (media / name).with_suffix(".wav")
    with offer.open_media(recording, False) as given, replacing(video) as partial:
        with partial.open("wb") as file:
            shutil.copyfileobj(given, file)
        try:
            probe = probe_video(partial)
        except FileError as error:
            raise FileError(video, error.cause) from None
        if recording.sound_path:
            with offer.open_media(recording, True) as heard, replacing(sound) as wav:
                wav.write_bytes(heard.read())
                check_sound(wav)
    names.add(folded(name))
    copied = Recording(
        id=recording.id,
        name=name,
        path=f"media/{name}",
        size_bytes=video.stat().st_size,
        sound_path=f"media/{sound.name}" if recording.sound_path else None,
        sound_hash=content_hash(sound) if recording.sound_path else None,
        has_sound=probe.has_sound or bool(recording.sound_path),
        frames=len(probe.index),
        width=probe.width,
        height=probe.height,
        duration_s=probe.index.duration_s,
        session=recording.session,
        dropped_frames=recording.dropped_frames if isinstance(recording.dropped_frames, int) else None,
        simulated=bool(recording.simulated),
    )
    return Clip(copied, probe.index)
