"""Chosen attempts as one captioned video."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from pipeline.catch.clips import SIMULATED_TAG
from pipeline.errors import SidelineError
from pipeline.exchange.cutting import WHOLE_WITHIN_S, even_size, frames_around, sound_of, timed_pictures
from pipeline.files import check_suffix, replacing
from pipeline.media.index import frame_showing
from pipeline.media.writer import SOUND_RATE, Film
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.texts import counted

_REEL_SIZE = (1280, 720)
_REEL_LEAD_S = 1.0


def export_reel(root: Path, attempt_ids: Sequence[str], path: Path, progress: Progress) -> str:
    """Each attempt from a second before its key frame, or whole if it has none."""
    check_suffix(path, ".mp4")
    if not attempt_ids:
        raise SidelineError("No attempt is chosen for the reel")
    with (
        Project(root, writable=False) as project,
        replacing(path) as partial,
        closing(Film(partial, _REEL_SIZE, 60, with_sound=True)) as film,
    ):
        clock_s, attempts = 0.0, [project.attempts.by_id[id_] for id_ in attempt_ids]
        if any(project.recordings.by_id[attempt.recording].simulated for attempt in attempts):
            film.tags.update(SIMULATED_TAG)
        for number, attempt in enumerate(progress.over(attempts, "Cutting attempt"), start=1):
            recording = project.recordings.by_id[attempt.recording]
            source = project.recordings.source(attempt.recording)
            index = source.index
            whole = range(frame_showing(index.times_s, WHOLE_WITHIN_S) + 1)
            frames = whole if attempt.key_frame is None else frames_around(source, attempt, _REEL_LEAD_S)
            outcome = attempt.outcome.label if attempt.outcome else "Not labelled"
            caption = f"{number}/{len(attempt_ids)}  {outcome}{'  SIMULATED' * recording.simulated}"
            for time_s, picture in timed_pictures(source, frames, even_size(recording, source, _REEL_SIZE)):
                film.add_picture(clock_s + time_s, _captioned(picture, caption))
            film.add_sound(samples := sound_of(source, frames))
            clock_s += len(samples) / SOUND_RATE
    return f"A reel of {counted(len(attempt_ids), 'attempt')}"


def _captioned(picture: np.ndarray, caption: str) -> np.ndarray:
    canvas = np.zeros((*_REEL_SIZE[::-1], 3), np.uint8)
    top, left = ((outer - inner) // 2 for outer, inner in zip(canvas.shape[:2], picture.shape[:2], strict=True))
    canvas[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    (width, _), _ = cv2.getTextSize(caption, cv2.FONT_HERSHEY_SIMPLEX, 0.8, 2)
    canvas[16:56, 16 : width + 40] //= 4
    return cv2.putText(canvas, caption, (28, 45), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255, 255, 255), 2, cv2.LINE_AA)
