"""Replays are written as video and picture files. A job can do this without a display."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QFont, QImage, QPainter

from pipeline.errors import SidelineError
from pipeline.exchange.written import Written
from pipeline.files import check_suffix, replacing
from pipeline.media.index import frame_showing
from pipeline.media.writer import Film, write_png
from pipeline.progress import Progress
from pipeline.soccer.passage import Passage, read_passage
from pipeline.store.project import Project
from widgets.offscreen import start_drawing
from widgets.pitch_scene import Look, PitchScene

_SIZE = QSize(800, 564)
_SCALE = 2
_RATE = 30
_RGB_OF_BGRA = slice(2, None, -1)


def _pictures(passage: Passage, look: Look, times_s: Iterator[float]) -> Iterator[np.ndarray]:
    scene = PitchScene(passage, look, _SIZE, QFont("Inter"), _SCALE)
    image = QImage(_SIZE * _SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SCALE)
    for time_s in times_s:
        with QPainter(image) as painter:
            scene.paint(painter, frame_showing(passage.times_s, time_s), time_s)
        bgra = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
        yield bgra[..., _RGB_OF_BGRA].copy()


def export_frame(path: Path, passage: Passage, look: Look, time_s: float) -> None:
    write_png(path, next(_pictures(passage, look, iter([time_s]))))


def export_replay(root: Path, possession_id: str, look: Look | None, path: Path, progress: Progress) -> Written:
    check_suffix(path, ".mp4")
    start_drawing()
    with Project(root, writable=False) as project:
        possession = project.matches.possession(possession_id)
        if possession is None:
            raise SidelineError(f"The project has no possession with the id {possession_id}")
        file, marking_m = project.matches.file(possession.span.match), project.matches.rules.marking_m
        passage = read_passage(file, possession, possession.start_s, possession.end_s, marking_m)
    times_s = progress.over(np.arange(possession.start_s, possession.end_s + 1e-6, 1 / _RATE).tolist(), "Drawing frame")
    size = _SIZE.width() * _SCALE, _SIZE.height() * _SCALE
    with replacing(path) as partial, closing(Film(partial, size, _RATE, with_sound=False)) as film:
        for frame, picture in enumerate(_pictures(passage, look or Look(), times_s)):
            film.add_picture(frame / _RATE, picture)
    return Written(f"{possession.duration_s:.1f} s of replay")
