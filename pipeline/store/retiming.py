"""Retiming gives a recording of format 1 the right timing, where its clock jumps or it is slow motion."""

from dataclasses import replace

import numpy as np

from pipeline.catch.attempts import Attempt, Change, Recording
from pipeline.media.index import FrameIndex
from pipeline.store.project import Project

_SAME_TIME_S = 0.001


def is_mistimed(stored: FrameIndex, fresh: FrameIndex) -> bool:
    """Say whether an index of format 1 times its file otherwise than importing does now."""
    if stored.size is not None:
        return False
    if len(stored) != len(fresh) or stored.slowdown != fresh.slowdown:
        return True
    return not np.allclose(stored.times_s, fresh.times_s, rtol=0, atol=_SAME_TIME_S)


def keeps_frame_numbers(stored: FrameIndex, fresh: FrameIndex) -> bool:
    """Say whether frame N is the same picture in both.

    Format 1 sorted frames by their stamps, unless it counted them.
    """
    is_same_order = stored.counted or not fresh.picture_shifts
    return len(stored) == len(fresh) and stored.track == fresh.track and is_same_order


def timed_like(recording: Recording, fresh: Recording) -> Recording:
    """Return it with all that was worked out from the index of `fresh`, which is the same file imported now."""
    return replace(
        recording,
        width=fresh.width,
        height=fresh.height,
        duration_s=fresh.duration_s,
        slowdown=fresh.slowdown,
        video_streams=fresh.video_streams,
    )


def on_its_frame(project: Project, attempt: Attempt) -> Attempt:
    """Return it with the time at which its key frame now shows.

    It may have been marked before its recording was retimed.
    """
    if attempt.key_frame is None:
        return attempt
    return replace(attempt, key_time_s=float(project.recordings.index(attempt.recording).times_s[attempt.key_frame]))


def retime_marks(project: Project, recording_id: str) -> None:
    """Give each key frame, marked or suggested, the time at which it now shows.

    What was seen in the recording is left to the next search, since its size and its speeds may have changed.
    """
    times_s = project.recordings.index(recording_id).times_s.tolist()
    changes = [
        Change(attempt, on_its_frame(project, attempt))
        for attempt in project.attempts.by_id.values()
        if attempt.recording == recording_id
    ]
    project.attempts.apply([change for change in changes if change.before != change.after], "Retime", "")
    suggestions = [each for each in project.suggestions.by_attempt.values() if each.recording == recording_id]
    project.suggestions.add([replace(each, time_s=times_s[each.frame]) for each in suggestions])
    project.searches.remove([recording_id])
    sightings = project.sightings.by_attempt.values()
    project.sightings.remove([each.attempt for each in sightings if each.recording == recording_id])
