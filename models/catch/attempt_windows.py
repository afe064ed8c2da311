"""These functions find the windows of a project's attempts."""

from collections.abc import Sequence

from pipeline.catch.attempts import Recording
from pipeline.catch.windows import Window, window_at, window_key
from pipeline.store.project import Project


def _recordings_of(project: Project, attempts: Sequence[str]) -> list[Recording]:
    return [project.recordings.by_id[project.attempts.by_id[id_].recording] for id_ in attempts]


def window_keys(project: Project, attempts: Sequence[str], frames: Sequence[int]) -> list[str]:
    """Return the windows' cache keys, without a look at the recordings' files."""
    return list(map(window_key, _recordings_of(project, attempts), frames))


def windows_of(project: Project, attempts: Sequence[str], frames: Sequence[int]) -> list[Window]:
    recordings = _recordings_of(project, attempts)
    sources = {id_: project.recordings.source(id_) for id_ in {recording.id for recording in recordings}}
    return [window_at(each, sources[each.id], frame) for each, frame in zip(recordings, frames, strict=True)]
