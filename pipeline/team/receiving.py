"""Taking in a bundle or a whole project."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from pipeline.catch.attempts import Attempt, Recording
from pipeline.catch.clips import VIDEO_SUFFIXES, Clip, new_recording
from pipeline.catch.label_sheet import confirmed
from pipeline.errors import FileError
from pipeline.files import content_hash, free_name, replacing, safe_name
from pipeline.media.probe import check_sound, probe_video
from pipeline.progress import Progress
from pipeline.store.arrivals import Arrivals
from pipeline.store.attempt_fields import to_fields
from pipeline.store.history import Lineage
from pipeline.store.project import Project, is_project
from pipeline.store.upgrades import format_1
from pipeline.team.bundles import Offer, read_bundle
from pipeline.team.merging import Merge, plan_merge
from pipeline.texts import folded


@contextmanager
def _from_project(root: Path) -> Iterator[Offer]:
    def open_media(recording: Recording, is_sound: bool) -> IO[bytes]:
        other.recordings.check(recording)
        path = (other.root / ((recording.sound_path if is_sound else recording.path) or "")).resolve()
        if not (path.is_relative_to(other.root) or content_hash(path) in (recording.id, recording.sound_hash)):
            raise FileError(path, "is not the file that the other project linked")
        return path.open("rb")

    with Project(root, writable=False) as other:
        notes = (f"{root.name}: its matches are not merged; import their files here",) * bool(other.matches.by_id)
        recordings = list(other.recordings.by_id.values())
        yield Offer(
            recordings,
            confirmed(other),
            other.attempts.history.lineage(),
            list(other.attempts.subclasses),
            open_media,
            notes,
        )


def receive(root: Path, source: Path, progress: Progress) -> Merge:
    """Copies the recordings that the project lacks, delivering a `Clip` for each, and plans the labels."""
    with (
        Project(root, writable=False) as project,
        (_from_project if is_project(source) else read_bundle)(source) as offer,
    ):
        known, problems = dict(project.recordings.by_id), list(offer.notes)
        arrivals, clips = Arrivals(project.root), []
        names = {folded(recording.name) for recording in known.values()}
        for recording in progress.over([r for r in offer.recordings if r.id not in known], "Copying recording"):
            try:
                clip = _copy_in(project.root, offer, recording, names, arrivals)
            except (FileError, zipfile.BadZipFile) as error:
                problems.append(str(error))
                continue
            known[recording.id] = clip.recording
            clips.append(clip)
        attempts = []
        for attempt in (attempt for attempt in offer.attempts if attempt.recording in known):
            frame, recording = attempt.key_frame, known[attempt.recording]
            if frame is None:
                attempts.append(replace(attempt, key_time_s=None) if attempt.key_time_s is not None else attempt)
            elif 0 <= frame < recording.frames and 0 <= (attempt.key_time_s or 0) <= recording.duration_s:
                attempts.append(attempt)
            else:
                problems.append(f"{source.name}: {recording.name} has no frame {frame}")
        merge = plan_merge(
            project,
            attempts,
            offer.lineage or _format_1_lineage(project, offer.attempts),
            {id_: recording.duration_s for id_, recording in known.items()},
        )
    merge.problems, merge.subclasses, merge.clips, merge.arrivals = problems, offer.subclasses, clips, arrivals
    return merge


def _format_1_lineage(project: Project, attempts: list[Attempt]) -> Lineage:
    """Without revision ids, an annotator's new word on an attempt is taken to replace their earlier one."""
    current = {attempt.id: format_1.revision_of(to_fields(attempt)) for attempt in attempts}
    merged = project.opinions.revisions()
    news = {(attempt.id, attempt.author) for attempt in attempts if current[attempt.id] not in merged}
    superseded = {each.revision for each in project.opinions.open() if (each.theirs.id, each.theirs.author) in news}
    return Lineage(current, superseded)


def _copy_in(root: Path, offer: Offer, recording: Recording, names: set[str], arrivals: Arrivals) -> Clip:
    media = root / "media"

    def is_taken(name: str) -> bool:
        return folded(name) in names or (media / name).exists() or (media / name).with_suffix(".wav").exists()

    name = safe_name(recording.name)
    name = free_name(name if Path(name).suffix.lower() in VIDEO_SUFFIXES else f"{name}.mp4", is_taken)
    video, sound = media / name, (media / name).with_suffix(".wav")
    arrivals.announce(video)
    arrivals.announce(sound)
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
    copied = new_recording(
        recording.id, name, video, probe, bool(recording.simulated), sound if recording.sound_path else None
    )
    dropped = recording.dropped_frames if isinstance(recording.dropped_frames, int) else None
    return Clip(replace(copied, session=recording.session, dropped_frames=dropped), probe.index)
