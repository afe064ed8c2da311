"""This module brings video files, and folders of numbered pictures, into a project."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline.catch.attempts import Recording
from pipeline.errors import FileError, describe
from pipeline.files import PARTIAL_PREFIX, content_hash, free_name, replacing
from pipeline.importing.clips import (
    SIMULATED_TAG,
    Clip,
    KnownRecordings,
    new_recording,
    stored_path,
    with_sound,
    with_video,
)
from pipeline.importing.finding import find_videos, stem_of
from pipeline.media.picture_folder import PictureFolder, write_video
from pipeline.media.probe import Probe, check_sound, probe_video
from pipeline.progress import Progress
from pipeline.store.arrivals import Arrivals
from pipeline.store.project import Project
from pipeline.store.retiming import is_mistimed, keeps_frame_numbers, timed_like
from pipeline.texts import counted
from pipeline.threads import in_threads

_ORIGIN_PARTS = 4


@dataclass
class ClipImport:
    """This report says what an import of videos did."""

    added: list[str] = field(default_factory=list)
    """These are the ids of the new recordings."""
    known: int = 0
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """This says what the user should know about files that did not fail."""
    recordings: dict[Path, str] = field(default_factory=dict)
    """This says which recording each of the given files is."""

    def __str__(self) -> str:
        parts = [f"{counted(len(self.added), 'recording')} imported"]
        if self.known:
            parts.append(f"{self.known} already in the project")
        if self.problems:
            parts.append(f"{len(self.problems)} failed")
        return ", ".join(parts)


@dataclass(frozen=True)
class _Inspected:
    """This is a video file that has been read, and the recording that it would make."""

    video: Path
    recording: Recording
    probe: Probe | None
    """This is None if the project already has this very file."""


def import_clips(
    root: Path, paths: Sequence[Path], link: bool, picture_rate: float | None, progress: Progress
) -> ClipImport:
    """Index and copy the videos at `paths`, delivering a `Clip` for each as it is ready.

    A folder of numbered pictures becomes one video of `picture_rate` frames a second.
    """
    found = find_videos(paths)
    report = ClipImport(problems=found.problems, notes=found.notes)
    with Project(root, writable=False) as project:
        importer = _Importer(project, report, progress)
        for video, inspected in in_threads(importer.inspect, found.videos, progress, "Importing video"):
            try:
                importer.bring_in(inspected.result(), video, link)
            except (FileError, OSError) as error:
                report.problems.append(describe(error))
        for pictures in found.picture_folders:
            try:
                importer.bring_in_pictures(pictures, picture_rate)
            except (FileError, OSError) as error:
                report.problems.append(describe(error))
    return report


class _Importer:
    """The importer places one file after another, and keeps the report."""

    def __init__(self, project: Project, report: ClipImport, progress: Progress) -> None:
        self._project, self._report, self._progress = project, report, progress
        self._known = KnownRecordings(project)
        self._arrivals = Arrivals(project.root)
        self._stored = dict(project.recordings.by_id)
        self._wavs: dict[Path, dict[tuple[Path, str], Path]] = {}

    def inspect(self, video: Path) -> _Inspected:
        """This is the slow part, which any thread may run."""
        id_ = content_hash(video)
        if (stored := self._stored.get(id_)) and stored.video_streams:
            return _Inspected(video, stored, None)
        probe = probe_video(video)
        is_simulated = SIMULATED_TAG.items() <= probe.tags.items()
        return _Inspected(video, new_recording(id_, video.name, video, probe, is_simulated), probe)

    def bring_in_pictures(self, pictures: PictureFolder, rate: float | None) -> None:
        if rate is None:
            raise FileError(pictures.folder, "holds numbered pictures; give their frames a second with --rate")
        (media := self._project.root / "media").mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=PARTIAL_PREFIX, dir=media) as folder:
            video = Path(folder, pictures.video_name)
            notes = write_video(pictures, rate, video, self._progress)
            self._report.notes += [f"{pictures.folder.name}: {note}" for note in notes]
            inspected = self.inspect(video)
            dated = replace(inspected.recording, session=pictures.filmed_on.isoformat())
            self.bring_in(replace(inspected, recording=dated), pictures.folder.with_name(video.name), link=False)

    def bring_in(self, inspected: _Inspected, origin: Path, link: bool) -> None:
        """`origin` is where the user has the video."""
        wav = self._wav_beside(origin)
        if wav:
            check_sound(wav)
        known = self._known.same_as(inspected.recording)
        if known is None:
            clip = self._new_clip(inspected, link)
        elif known.id in self._stored:
            clip = self._retimed(self._repaired_clip(known, inspected, link), inspected)
        else:
            clip = None  # it came earlier in this import
        if clip:
            recording = replace(clip.recording, origin=clip.recording.origin or _origin_text(origin))
            if wav and not (recording.sound_path and self._has_its_sound(recording)):
                recording = with_sound(recording, wav, self._place(wav, f"{Path(recording.name).stem}.wav", link))
            if recording != known or clip.is_retimed:
                self._known.add(recording)
                self._progress.deliver(replace(clip, recording=recording))
        self._note(inspected, origin, known)

    def _new_clip(self, inspected: _Inspected, link: bool) -> Clip:
        assert inspected.probe
        name = self._known.free_name(inspected.video.name)
        path = self._place(inspected.video, name, link)
        return Clip(replace(inspected.recording, name=name, path=path), inspected.probe.index)

    def _repaired_clip(self, known: Recording, inspected: _Inspected, link: bool) -> Clip:
        """Return the recording as it is, but with this file if it has lost its own."""
        recordings = self._project.recordings
        known = replace(known, video_streams=known.video_streams or inspected.recording.video_streams)
        try:
            recordings.check_video(known)
        except FileError:
            found = with_video(known, inspected.video, self._place(inspected.video, known.name, link))
            is_same_file = found.video_sample == known.video_sample or (
                inspected.recording.id == known.id and found.size_bytes == known.size_bytes
            )
            return Clip(found, recordings.index(known.id) if is_same_file else probe_video(inspected.video).index)
        return Clip(known, recordings.index(known.id))

    def _retimed(self, clip: Clip, inspected: _Inspected) -> Clip:
        """Give it today's timing, if format 1 timed this very file wrongly and every label can stay on its picture."""
        probe, name = inspected.probe, clip.recording.name
        if probe is None or inspected.recording.id != clip.recording.id or not is_mistimed(clip.index, probe.index):
            return clip
        if not keeps_frame_numbers(clip.index, probe.index):
            self._report.notes.append(f"{name}: keeps its old timing, since retiming would renumber its frames")
            return clip
        self._report.notes.append(f"{name}: was retimed, and its labels stay on their pictures; predict again")
        return Clip(timed_like(clip.recording, inspected.recording), probe.index, is_retimed=True)

    def _has_its_sound(self, recording: Recording) -> bool:
        try:
            self._project.recordings.check_sound(recording)
        except FileError:
            return False
        return True

    def _note(self, inspected: _Inspected, origin: Path, known: Recording | None) -> None:
        report = self._report
        report.recordings[origin] = (known or inspected.recording).id
        if known is None:
            assert inspected.probe
            report.added.append(inspected.recording.id)
            report.notes += [f"{origin.name}: {note}" for note in inspected.probe.notes]
            return
        report.known += 1
        if known.id != inspected.recording.id:
            report.notes.append(f"{origin.name}: is a copy of {known.name}, the same footage, so nothing was added")

    def _wav_beside(self, video: Path) -> Path | None:
        if video.parent not in self._wavs:
            self._wavs[video.parent] = {stem_of(wav): wav for wav in video.parent.glob("*.[wW][aA][vV]")}
        return self._wavs[video.parent].get(stem_of(video))

    def _place(self, file: Path, name: str, link: bool) -> str:
        """Copy `file` in unless linking, and return the path to store."""
        root = self._project.root
        if link:
            return stored_path(root, file)
        media = root / "media"

        def is_another_file(name: str) -> bool:
            return (media / name).exists() and content_hash(media / name) != content_hash(file)

        target = media / free_name(name, is_another_file)
        if not target.exists():
            self._arrivals.announce(target)
            with replacing(target) as partial:
                shutil.copyfile(file, partial)
        return stored_path(root, target)


def _origin_text(video: Path) -> str:
    return "/".join(video.parts[1:][-_ORIGIN_PARTS:])
