"""A reel shows chosen attempts as one captioned video."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from pipeline.catch.attempts import Attempt, Recording
from pipeline.errors import FileError, SidelineError
from pipeline.exchange.cutting import WHOLE_WITHIN_S, even_size, frames_around, sound_of
from pipeline.exchange.written import Written, nothing_readable
from pipeline.files import check_suffix, replacing
from pipeline.importing.clips import SIMULATED_TAG
from pipeline.labelling.drawing import throw_overlays
from pipeline.media.index import Source, frame_showing
from pipeline.media.overlays import Badge, Overlay, Painter, marking
from pipeline.media.reader import FrameReader
from pipeline.media.writer import SOUND_RATE, Film, centred
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.texts import counted, distinct

_REEL_SIZE = (1280, 720)
_REEL_RATE = 60
_REEL_LEAD_S = 1.0
_LEAST_STEP_S = 0.8 / _REEL_RATE  # a little under one frame, since a camera's stamps jitter


def export_reel(
    root: Path, attempt_ids: Sequence[str], paint: Painter, path: Path, progress: Progress, tracks: bool = False
) -> Written:
    """Write each attempt in real time, from a second before its key frame, or whole if it has none.

    With `tracks`, the ball's path and the athlete are drawn.
    """
    check_suffix(path, ".mp4")
    if not attempt_ids:
        raise SidelineError("No attempt is chosen for the reel")
    with Project(root, writable=False) as project:
        attempts = [project.attempts.by_id[id_] for id_ in attempt_ids]
        recordings = {attempt.recording: project.recordings.by_id[attempt.recording] for attempt in attempts}
        throws = {attempt.id: throw_overlays(project, attempt) if tracks else [] for attempt in attempts}
        sources: dict[str, Source] = {}
        passed_over: list[str] = []
        for id_ in recordings:
            try:
                sources[id_] = project.recordings.source(id_).in_real_time
            except FileError as error:
                passed_over.append(str(error))
    attempts = [attempt for attempt in attempts if attempt.recording in sources]
    with replacing(path) as unfinished, closing(Film(unfinished, _REEL_SIZE, _REEL_RATE, with_sound=True)) as film:
        if any(recordings[id_].simulated for id_ in sources):
            film.tags.update(SIMULATED_TAG)
        shown = 0
        for number, attempt in enumerate(progress.over(attempts, "Cutting attempt"), start=1):
            recording = recordings[attempt.recording]
            outcome = attempt.outcome.label if attempt.outcome else "Not labelled"
            badges = [Badge(f"{number}/{len(attempts)}  {outcome}"), *marking(recording.simulated)]
            finish = partial(_finished, paint, throws[attempt.id], badges)
            try:
                _add_attempt(film, attempt, recording, sources[recording.id], finish)
                shown += 1
            except FileError as error:
                passed_over.append(str(error))
        if not shown:
            raise nothing_readable(passed_over)
    return Written(f"A reel of {counted(shown, 'attempt')}", distinct(passed_over))


def _finished(
    paint: Painter, throw: Sequence[Overlay], badges: Sequence[Overlay], picture: np.ndarray, frame: int
) -> np.ndarray:
    """The throw is drawn on the recording's picture, and the badges in the corner of the reel's."""
    picture = paint(picture.copy(), throw, frame) if throw else picture
    return paint(centred(picture, _REEL_SIZE), badges, frame)


def _add_attempt(
    film: Film, attempt: Attempt, recording: Recording, source: Source, finish: Callable[[np.ndarray, int], np.ndarray]
) -> None:
    times_s, size = source.index.times_s, even_size(recording, source, _REEL_SIZE)
    if attempt.key_frame is None:
        frames = range(frame_showing(times_s, WHOLE_WITHIN_S) + 1)
    else:
        frames = frames_around(source, attempt, _REEL_LEAD_S)
    samples = sound_of(source, frames)
    offsets_s = times_s[frames] - times_s[frames[0]]
    start_s, shown_s, heard = film.sound_s, -np.inf, 0
    with FrameReader(source) as reader:
        try:
            for frame, offset_s in zip(frames, offsets_s.tolist(), strict=True):
                if offset_s - shown_s >= _LEAST_STEP_S:
                    film.add_picture(start_s + offset_s, finish(reader.picture(frame, size), frame))
                    shown_s = offset_s
                    heard = round((offset_s + source.index.frame_s) * SOUND_RATE)
            heard = len(samples)
        finally:
            if heard:  # even after a failure, the next attempt's sound must start with its pictures
                film.add_sound(samples[:heard])
