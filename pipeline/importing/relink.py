"""Relinking finds moved media again, by content."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath

from pipeline.catch.attempts import Recording
from pipeline.errors import FileError
from pipeline.files import content_hash
from pipeline.importing.clips import Clip, stored_path, video_streams, with_sound, with_video
from pipeline.importing.finding import VIDEO_SUFFIXES, files_under
from pipeline.media.container import is_video
from pipeline.media.index import FrameIndex
from pipeline.media.probe import probe_video
from pipeline.media.streams import streams_hash
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.texts import folded


@dataclass
class Relinking:
    """A relinking holds what a search for missing media found."""

    found: list[Clip] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def store(self, project: Project) -> None:
        with project.database.transaction():
            for clip in self.found:
                clip.store(project)

    def __str__(self) -> str:
        return f"{len(self.found)} of {len(self.found) + len(self.problems)} missing recordings found"


def find_missing(root: Path, folder: Path, progress: Progress) -> Relinking:
    """Look under `folder` for the files that the project has lost, whatever their names are now."""
    if not folder.is_dir():
        raise FileError(folder, "is not a folder")
    result = Relinking()
    with Project(root, writable=False) as project:
        search = _Search(project, files_under(folder))
        for recording in progress.over(project.recordings.missing(), "Looking for recording"):
            try:
                clip = search.with_video_found(recording)
                result.found.append(replace(clip, recording=search.with_sound_found(clip.recording)))
            except FileError as error:
                result.problems.append(str(error))
    return result


class _Search:
    """The search looks for the very file first, then for one with the same picture and sound, as in a bundle."""

    def __init__(self, project: Project, files: list[Path]) -> None:
        self._project, self._files = project, files
        self._hashes: dict[Path, str] = {}
        self._names = {folded(file.name) for file in files}
        self._by_size = defaultdict(list)
        for file in files:
            self._by_size[file.stat().st_size].append(file)

    def with_video_found(self, recording: Recording) -> Clip:
        recordings, root = self._project.recordings, self._project.root
        try:
            recordings.check_video(recording)
            return Clip(recording, recordings.index(recording.id))
        except FileError:
            name = PureWindowsPath(recording.path).name  # which splits at either kind of slash
        namesakes_first = sorted(self._by_size[recording.size_bytes], key=lambda file: file.name != name)
        if file := next((file for file in namesakes_first if self._hash(file) == recording.id), None):
            return Clip(with_video(recording, file, stored_path(root, file)), recordings.index(recording.id))
        if recording.video_streams and recording.video_streams in self._videos:
            file, index = self._videos[recording.video_streams]
            return Clip(with_video(recording, file, stored_path(root, file)), index)
        raise self._not_found(name)

    def with_sound_found(self, recording: Recording) -> Recording:
        try:
            self._project.recordings.check_sound(recording)
            return recording
        except FileError:
            file = self._sounds.get(recording.sound_streams or recording.sound_hash or "")
        if file is None:
            raise self._not_found(PureWindowsPath(recording.sound_path or "").name)
        return with_sound(recording, file, stored_path(self._project.root, file))

    def _not_found(self, name: str) -> FileError:
        has_namesake = folded(name) in self._names
        return FileError(Path(name), "the file of that name has other content" if has_namesake else "was not found")

    def _hash(self, file: Path) -> str:
        if file not in self._hashes:
            self._hashes[file] = content_hash(file)
        return self._hashes[file]

    @cached_property
    def _videos(self) -> dict[str, tuple[Path, FrameIndex]]:
        """They are kept by `video_streams`."""
        found: dict[str, tuple[Path, FrameIndex]] = {}
        for file in self._files:
            try:
                if file.suffix.lower() in VIDEO_SUFFIXES or is_video(file):
                    index = probe_video(file).index
                    found.setdefault(video_streams(file, index), (file, index))
            except FileError:
                continue
        return found

    @cached_property
    def _sounds(self) -> dict[str, Path]:
        """They are kept by the hash of the sound, and by that of the whole file, which is all that format 1 knows."""
        found: dict[str, Path] = {}
        for file in (file for file in self._files if file.suffix.lower() == ".wav"):
            try:
                found.setdefault(streams_hash(file), file)
                found.setdefault(content_hash(file), file)
            except FileError:
                continue
        return found
