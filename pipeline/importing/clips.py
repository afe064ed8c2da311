"""A clip is a recording as its files describe it. This module also tells whether a project already has one."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.catch.attempts import Recording
from pipeline.errors import FileError
from pipeline.files import content_hash, digest, free_name, safe_name
from pipeline.media.index import FrameIndex
from pipeline.media.probe import Probe
from pipeline.media.streams import hash_and_tags, streams_hash
from pipeline.store.file_checks import sample_hash
from pipeline.store.project import Project
from pipeline.store.retiming import retime_marks
from pipeline.texts import folded

SIMULATED_TAG = {"comment": "Simulated by Sideline"}
"""This goes in the simulated videos that we write, so that they never come back as real ones."""
STAND_IN_TAG = "sideline_stands_for"
"""In a copy that had to be encoded afresh, it holds the original's `video_streams`, and the hash of the copy's own."""


@dataclass(frozen=True)
class Clip:
    """A clip is a recording whose files are in place, ready to be stored."""

    recording: Recording
    index: FrameIndex
    is_retimed: bool = False
    """This says whether the project has this recording with the same frames at other times."""

    def store(self, project: Project) -> None:
        if self.is_retimed:
            with project.database.transaction():
                project.recordings.update(self.recording, self.index)
                retime_marks(project, self.recording.id)
        elif self.recording.id in project.recordings.by_id:
            project.recordings.update(self.recording, self.index)
        else:
            project.recordings.add(self.recording, self.index)


def video_streams(video: Path, index: FrameIndex) -> str:
    """Return a hash of what a viewer sees and hears, whatever tags and further tracks the file has."""
    own_hash, tags = hash_and_tags(video, index.mends)
    original, _, hash_when_tagged = tags.get(STAND_IN_TAG, "").partition(" ")
    if hash_when_tagged == own_hash:  # an editor that trims the file may keep its tags
        return original
    presentation = len(index), round(index.duration_s, 3), int(index.quarter_turns), bool(index.flipped)
    return digest(own_hash, *presentation)


def new_recording(
    id_: str, name: str, video: Path, probe: Probe, simulated: bool, wav: Path | None = None
) -> Recording:
    """Return a recording with its files in the project's `media` folder."""
    recording = Recording(
        id=id_,
        name=name,
        path=f"media/{video.name}",
        size_bytes=video.stat().st_size,
        sound_path=None,
        sound_hash=None,
        has_sound=probe.has_sound,
        frames=len(probe.index),
        width=probe.width,
        height=probe.height,
        duration_s=probe.index.duration_s,
        session=probe.filmed_on.isoformat(),
        simulated=simulated,
        video_sample=sample_hash(video),
        video_streams=video_streams(video, probe.index),
        slowdown=probe.index.slowdown,
    )
    return with_sound(recording, wav, f"media/{wav.name}") if wav else recording


def with_video(recording: Recording, video: Path, path: str) -> Recording:
    """Return it with this copy of its video, which the project will find at `path`."""
    return replace(recording, path=path, size_bytes=video.stat().st_size, video_sample=sample_hash(video))


def with_sound(recording: Recording, wav: Path, path: str) -> Recording:
    """Return it with this WAV file, which the project will find at `path`."""
    return replace(
        recording,
        has_sound=True,
        sound_path=path,
        sound_hash=content_hash(wav),
        sound_sample=sample_hash(wav),
        sound_streams=streams_hash(wav),
    )


def stored_path(root: Path, file: Path) -> str:
    """The path is relative inside the project, so that it moves with it."""
    file = file if file.is_relative_to(root) else file.resolve()
    return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()


class KnownRecordings:
    """These are a project's recordings together with those that an import or a merge has added so far."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.by_id: dict[str, Recording] = {}
        self._by_streams: dict[str, str] = {}
        self._unhashed: dict[int, list[Recording]] = defaultdict(list)
        """Recordings of format 1 wait here by their number of frames, and are hashed when another as long turns up."""
        self._names: set[str] = set()
        for recording in project.recordings.by_id.values():
            self.add(recording)

    def add(self, recording: Recording) -> None:
        self.by_id[recording.id] = recording
        self._names.add(folded(recording.name))
        if recording.video_streams:
            self._by_streams.setdefault(recording.video_streams, recording.id)
        else:
            self._unhashed[recording.frames].append(recording)

    def same_as(self, other: Recording) -> Recording | None:
        """Return the one from the same file, or from one with the same picture and sound, such as a bundle's copy."""
        if other.id in self.by_id:
            return self.by_id[other.id]
        for recording in self._unhashed.pop(other.frames, ()):
            try:
                source = self._project.recordings.source(recording.id)
                self._by_streams.setdefault(video_streams(source.video, source.index), recording.id)
            except FileError:
                continue
        return self.by_id.get(self._by_streams.get(other.video_streams, ""))

    def has_name(self, name: str) -> bool:
        return folded(name) in self._names

    def free_name(self, name: str) -> str:
        return free_name(safe_name(name), self.has_name)
