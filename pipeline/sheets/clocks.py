"""Each tool counts time along a video in its own way. This module says when each frame shows on each clock."""

from enum import Enum, auto

import numpy as np

from pipeline.catch.attempts import Recording
from pipeline.media.index import FrameIndex
from pipeline.store.project import Project

_MICROSECONDS = 1_000_000
_QUICKTIME_SUFFIXES = (".mp4", ".m4v", ".mov", ".3gp", ".3g2")


class Clock(Enum):
    """A clock is what the times in a file of labels are counted on."""

    OURS = auto()
    """Ours starts at the first frame."""
    PLAYER = auto()
    """BORIS's player keeps the clock of an MP4 or MOV file. In others it starts with the first picture or sound."""
    FILE = auto()
    """A browser keeps the file's own clock, which need not start at 0."""


def frame_times_s(clock: Clock, project: Project, recording: Recording, index: FrameIndex) -> np.ndarray:
    """Return (frames,) times. The player's clock may have to open the video, and raises FileError if it cannot."""
    if clock is Clock.OURS:
        return index.times_s
    first_s = float(index.file_times_s[0])
    if clock is Clock.FILE or first_s == 0 or recording.path.lower().endswith(_QUICKTIME_SUFFIXES):
        return index.file_times_s
    start_s = _first_track_start_s(project, recording, first_s) if recording.has_sound else first_s
    return index.file_times_s - start_s


def _first_track_start_s(project: Project, recording: Recording, picture_start_s: float) -> float:
    from pipeline.media.container import media_errors, open_media

    video = project.recordings.source(recording.id).video
    with media_errors(video), open_media(video) as container:
        if container.start_time is None:
            return picture_start_s
        return min(container.start_time / _MICROSECONDS, picture_start_s)
