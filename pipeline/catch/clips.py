"""Bringing video files into a project."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline.catch.attempts import Recording
from pipeline.errors import FileError, describe
from pipeline.files import content_hash, free_name, replacing, safe_name
from pipeline.media.index import FrameIndex
from pipeline.media.probe import Probe, check_sound, probe_video
from pipeline.progress import Progress
from pipeline.store.file_checks import sample_hash
from pipeline.store.project import Project
from pipeline.texts import counted, folded
from pipeline.threads import in_threads

VIDEO_SUFFIXES = frozenset(
    ".mp4 .m4v .mov .mkv .webm .avi .3gp .3g2 .mts .m2ts .ts .mpg .mpeg .wmv .flv .ogv .mxf .dv .h264".split()  # noqa: SIM905
)
SIMULATED_TAG = {"comment": "Simulated by Sideline"}
"""In the simulated videos that we write, so that they never come back as real ones."""


_ORIGIN_PARTS = 4


@dataclass(frozen=True)
class Clip:
    """A recording whose files are in place, ready to be stored."""

    recording: Recording
    index: FrameIndex

    def store(self, project: Project) -> None:
        if self.recording.id in project.recordings.by_id:
            project.recordings.update(self.recording)
        else:
            project.recordings.add(self.recording, self.index)


@dataclass
class ClipImport:
    added: int = 0
    known: int = 0
    problems: list[str] = field(default_factory=list)
    recordings: dict[Path, str] = field(default_factory=dict)
    """Which recording each of the given files is."""

    def __str__(self) -> str:
        parts = [f"{counted(self.added, 'recording')} imported"]
        parts += [f"{self.known} already in the project"] * bool(self.known)
        parts += [f"{len(self.problems)} failed"] * bool(self.problems)
        return ", ".join(parts)


def new_recording(
    id_: str, name: str, video: Path, probe: Probe, simulated: bool, wav: Path | None = None
) -> Recording:
    """With its files in the project's `media` folder."""
    return Recording(
        id=id_,
        name=name,
        path=f"media/{video.name}",
        size_bytes=video.stat().st_size,
        sound_path=f"media/{wav.name}" if wav else None,
        sound_hash=content_hash(wav) if wav else None,
        has_sound=probe.has_sound or wav is not None,
        frames=len(probe.index),
        width=probe.width,
        height=probe.height,
        duration_s=probe.index.duration_s,
        session=probe.filmed_on.isoformat(),
        simulated=simulated,
        slowdown=probe.index.slowdown,
        video_sample=sample_hash(video),
        sound_sample=sample_hash(wav) if wav else "",
    )


def origin_of(video: Path) -> str:
    return "/".join(video.parts[1:][-_ORIGIN_PARTS:])


def files_under(folder: Path) -> list[Path]:
    """Every file, less hidden ones such as the `._` twins that macOS leaves on memory cards."""
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in found if not any(p.startswith(".") for p in path.relative_to(folder).parts))


def import_clips(root: Path, paths: Sequence[Path], link: bool, progress: Progress) -> ClipImport:
    """Index and copy the videos at `paths`, delivering a `Clip` for each as it is ready."""
    report = ClipImport()
    videos = _videos(paths, report.problems)
    with Project(root, writable=False) as project:
        importer = _Importer(project, link)
        for video, inspected in in_threads(importer.inspect, videos, progress, "Importing video"):
            try:
                recording_id, probe = inspected.result()
                is_new = recording_id not in importer.known
                if clip := importer.prepare(video, recording_id, probe):
                    progress.deliver(clip)
            except (FileError, OSError) as error:
                report.problems.append(describe(error))
                continue
            report.recordings[video] = recording_id
            report.added += is_new
            report.known += not is_new
    return report


def _videos(paths: Iterable[Path], problems: list[str]) -> list[Path]:
    videos: list[Path] = []
    sounds: list[Path] = []
    for path in (path.absolute() for path in paths):
        if path.is_dir():
            found = [file for file in files_under(path) if file.suffix.lower() in VIDEO_SUFFIXES]
            videos += found
            problems += [f"{path.name}: has no videos in it"] * (not found)
        else:
            (sounds if path.suffix.lower() == ".wav" else videos).append(path)
    stems = {_stem(video) for video in videos}
    problems += [f"{wav.name}: is sound without a video of the same name" for wav in sounds if _stem(wav) not in stems]
    return list(dict.fromkeys(videos))


def _stem(path: Path) -> tuple[Path, str]:
    return path.parent, folded(path.stem)


class _Importer:
    def __init__(self, project: Project, link: bool) -> None:
        self._project = project
        self._link = link
        self.known = dict(project.recordings.by_id)
        self._names = {folded(recording.name) for recording in self.known.values()}
        self._wavs: dict[Path, dict[tuple[Path, str], Path]] = {}

    def inspect(self, video: Path) -> tuple[str, Probe | None]:
        """Its hash and, unless that is known, its probe. For any thread."""
        recording_id = content_hash(video)
        return recording_id, None if recording_id in self.known else probe_video(video)

    def prepare(self, video: Path, recording_id: str, probe: Probe | None) -> Clip | None:
        """None if the project already has all of it."""
        wav = self._wav_beside(video)
        recording = self.known.get(recording_id)
        if recording and self._project.recordings.is_present(recording) and (recording.sound_path or not wav):
            return None
        probe = probe or probe_video(video)
        if wav:
            check_sound(wav)
        name = recording.name if recording else free_name(safe_name(video.name), lambda n: folded(n) in self._names)
        path = self._place(video, name, recording_id)
        recording = recording or new_recording(
            recording_id, name, video, probe, simulated=SIMULATED_TAG.items() <= probe.tags.items()
        )
        recording = replace(
            recording,
            path=path,
            size_bytes=video.stat().st_size,
            video_sample=sample_hash(video),
            origin=origin_of(video),
        )
        if wav:
            sound_hash = content_hash(wav)
            sound_path = self._place(wav, f"{Path(name).stem}.wav", sound_hash)
            recording = replace(
                recording, sound_path=sound_path, sound_hash=sound_hash, sound_sample=sample_hash(wav), has_sound=True
            )
        self.known[recording_id] = recording
        self._names.add(folded(name))
        return Clip(recording, probe.index)

    def _wav_beside(self, video: Path) -> Path | None:
        if video.parent not in self._wavs:
            self._wavs[video.parent] = {_stem(wav): wav for wav in video.parent.glob("*.[wW][aA][vV]")}
        return self._wavs[video.parent].get(_stem(video))

    def _place(self, file: Path, name: str, file_hash: str) -> str:
        """Copy `file` in unless linking, and return the path to store."""
        root = self._project.root
        if self._link:
            return stored_path(root, file)
        media = root / "media"
        target = media / free_name(name, lambda n: (media / n).exists() and content_hash(media / n) != file_hash)
        if not target.exists():
            with replacing(target) as partial:
                shutil.copyfile(file, partial)
        return stored_path(root, target)


def stored_path(root: Path, file: Path) -> str:
    """Relative inside the project, so that it moves with it."""
    file = file if file.is_relative_to(root) else file.resolve()
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()
