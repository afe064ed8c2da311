"""This module takes in a bundle or a whole project."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from pipeline.catch.attempts import Attempt, Recording
from pipeline.errors import FileError
from pipeline.files import content_hash, free_name, replacing, safe_name
from pipeline.importing.clips import Clip, KnownRecordings, new_recording
from pipeline.importing.finding import VIDEO_SUFFIXES
from pipeline.media.probe import check_sound, probe_video
from pipeline.progress import Progress
from pipeline.store.arrivals import Arrivals
from pipeline.store.attempt_fields import to_fields
from pipeline.store.file_checks import sample_hash
from pipeline.store.history import Lineage
from pipeline.store.ordering import confirmed
from pipeline.store.project import Project, is_project
from pipeline.store.retiming import on_its_frame
from pipeline.store.upgrades import format_1
from pipeline.team.bundles import Offer, marked_areas, read_bundle
from pipeline.team.merging import Merge, plan_merge
from pipeline.texts import counted
from pipeline.vision.tracks import Box


@contextmanager
def _from_project(root: Path) -> Iterator[Offer]:
    def open_media(recording: Recording, is_sound: bool) -> IO[bytes]:
        other.recordings.check(recording)
        path = (other.root / ((recording.sound_path if is_sound else recording.path) or "")).resolve()
        is_known = sample_hash(path) in (recording.video_sample, recording.sound_sample)
        if not (
            path.is_relative_to(other.root) or is_known or content_hash(path) in (recording.id, recording.sound_hash)
        ):
            raise FileError(path, "is not the file that the other project linked")
        return path.open("rb")

    with Project(root, writable=False) as other:
        notes = [f"{root.name}: its matches are not merged; import their files here"] if other.matches.by_id else []
        yield Offer(
            recordings=list(other.recordings.by_id.values()),
            attempts=confirmed(other),
            lineage=other.attempts.history.lineage(),
            subclasses=list(other.attempts.subclasses),
            receiver_areas=marked_areas(other, other.recordings.by_id),
            open_media=open_media,
            notes=notes,
        )


def receive(root: Path, source: Path, progress: Progress) -> Merge:
    """Copy in the files that the project lacks, and plan the rest. Nothing is filed until the plan is stored."""
    read_offer = _from_project if is_project(source) else read_bundle
    with Project(root, writable=False) as project, read_offer(source) as offer:
        receiver = _Receiver(project, _less_the_forgotten(project, offer, source), source)
        receiver.copy_recordings(progress)
        return receiver.plan()


def _less_the_forgotten(project: Project, offer: Offer, source: Path) -> Offer:
    """An old bundle must not bring back an athlete who was removed."""
    forgotten = project.attempts.forgotten()
    recordings = [
        each
        for each in offer.recordings
        if each.id in project.recordings.by_id or forgotten.isdisjoint((each.id, each.video_streams))
    ]
    kept = {recording.id for recording in recordings}
    attempts = [attempt for attempt in offer.attempts if attempt.recording in kept and attempt.id not in forgotten]
    if len(recordings) == len(offer.recordings) and len(attempts) == len(offer.attempts):
        return offer
    left_out = counted(len(offer.attempts) - len(attempts), "attempt")
    note = f"{source.name}: {left_out} of an athlete who was removed stayed out, with their own recordings"
    return replace(offer, recordings=recordings, attempts=attempts, notes=[*offer.notes, note])


class _Receiver:
    """The receiver finds each of an offer's recordings in the project, or copies it in."""

    def __init__(self, project: Project, offer: Offer, source: Path) -> None:
        self._project, self._offer, self._source = project, offer, source
        self._known = KnownRecordings(project)
        self._arrivals = Arrivals(project.root)
        self._ours: dict[str, Recording] = {}
        """This gives our recording for each of their ids."""
        self._clips: list[Clip] = []
        self._problems = list(offer.notes)

    def copy_recordings(self, progress: Progress) -> None:
        for theirs in progress.over(self._offer.recordings, "Copying recording"):
            try:
                self._ours[theirs.id] = self._known.same_as(theirs) or self._copy_in(theirs)
            except (FileError, zipfile.BadZipFile) as error:
                self._problems.append(str(error))

    def _copy_in(self, theirs: Recording) -> Recording:
        video = self._free_path(theirs.name)
        sound = video.with_suffix(".wav") if theirs.sound_path else None
        self._arrivals.announce(video)
        with self._offer.open_media(theirs, False) as given, replacing(video) as partial:
            _write(given, partial)
            try:
                probe = probe_video(partial)
            except FileError as error:
                raise FileError(video, error.cause) from None
            if sound:
                self._arrivals.announce(sound)
                with self._offer.open_media(theirs, True) as heard, replacing(sound) as wav:
                    _write(heard, wav)
                    check_sound(wav)
        index = replace(probe.index, slowdown=max(probe.index.slowdown, theirs.slowdown))
        recording = replace(
            new_recording(theirs.id, video.name, video, replace(probe, index=index), bool(theirs.simulated), sound),
            session=theirs.session,
            dropped_frames=theirs.dropped_frames if isinstance(theirs.dropped_frames, int) else None,
            origin=theirs.origin,
        )
        self._known.add(recording)
        self._clips.append(Clip(recording, index))
        return recording

    def _free_path(self, their_name: str) -> Path:
        media, name = self._project.root / "media", safe_name(their_name)

        def is_taken(name: str) -> bool:
            return self._known.has_name(name) or (media / name).exists() or (media / name).with_suffix(".wav").exists()

        return media / free_name(name if Path(name).suffix.lower() in VIDEO_SUFFIXES else f"{name}.mp4", is_taken)

    def plan(self) -> Merge:
        offer = self._offer
        lineage = offer.lineage or _format_1_lineage(self._project, offer.attempts)
        attempts = [placed for attempt in offer.attempts if (placed := self._placed(attempt))]
        merge = plan_merge(self._project, attempts, lineage, self._known.by_id)
        return replace(
            merge,
            subclasses=offer.subclasses,
            receiver_areas=self._new_areas(),
            clips=self._clips,
            arrivals=self._arrivals,
            problems=self._problems,
        )

    def _new_areas(self) -> dict[str, Box]:
        """Return their areas for those of our recordings that never had one. Ours stand, even if we cleared them."""
        offered = {self._ours[id_].id: area for id_, area in self._offer.receiver_areas.items() if id_ in self._ours}
        return {id_: area for id_, area in offered.items() if id_ not in self._project.receiver_areas.by_recording}

    def _placed(self, attempt: Attempt) -> Attempt | None:
        """Return their attempt in our recording, or None if it has no place there."""
        if (recording := self._ours.get(attempt.recording)) is None:
            return None
        if attempt.recording != recording.id:
            attempt = replace(attempt, recording=recording.id)
        if attempt.ball and not 0 <= attempt.ball.frame < recording.frames:
            attempt = replace(attempt, ball=None)
        if attempt.key_frame is None:
            return attempt if attempt.key_time_s is None else replace(attempt, key_time_s=None)
        has_frame = 0 <= attempt.key_frame < recording.frames
        is_news = attempt != self._project.attempts.by_id.get(attempt.id)
        if has_frame and is_news and recording.id in self._project.recordings.by_id:
            return on_its_frame(self._project, attempt)
        if has_frame and 0 <= (attempt.key_time_s or 0) <= recording.duration_s:
            return attempt
        self._problems.append(f"{self._source.name}: {recording.name} has no frame {attempt.key_frame}")
        return None


def _write(given: IO[bytes], path: Path) -> None:
    with path.open("wb") as file:
        shutil.copyfileobj(given, file)


def _format_1_lineage(project: Project, attempts: list[Attempt]) -> Lineage:
    """Without revision ids, an annotator's new word on an attempt is taken to replace their earlier one."""
    current = {attempt.id: format_1.revision_of(to_fields(attempt)) for attempt in attempts}
    merged = project.opinions.revisions()
    news = {(attempt.id, attempt.author) for attempt in attempts if current[attempt.id] not in merged}
    superseded = {each.revision for each in project.opinions.open() if (each.theirs.id, each.theirs.author) in news}
    return Lineage(current, superseded)
