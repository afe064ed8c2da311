"""Attempts as video files. They are encoded afresh, so no tag of the original, such as its location, goes with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from pipeline.catch.attempts import WINDOW_AFTER_S, WINDOW_BEFORE_S, Attempt, Recording
from pipeline.catch.clips import SIMULATED_TAG
from pipeline.catch.label_sheet import confirmed
from pipeline.errors import FileError, SidelineError
from pipeline.exchange.paper_names import stem_for
from pipeline.files import replacing
from pipeline.media.index import Source, frame_showing
from pipeline.media.reader import Developer, FrameReader
from pipeline.media.sound import read_sound
from pipeline.progress import Progress
from pipeline.rig.take_files import SoundFile
from pipeline.store.project import Project

_SOUND_RATE = 48_000
_TICK = Fraction(1, 90_000)
_REEL_SIZE = (1280, 720)
_REEL_LEAD_S = 1.0
_WHOLE_WITHIN_S = 30


def _pictures(source: Source, frames: range, size: tuple[int, int]) -> Iterator[tuple[float, np.ndarray]]:
    """With their times from the first."""
    index, developer = source.index, Developer()
    with FrameReader(source) as reader:
        for frame in frames:
            yield index.times_s[frame] - index.times_s[frames[0]], developer.picture(reader.read(frame), index, size)


def _span(source: Source, attempt: Attempt, before_s: float) -> range:
    times_s, key_s = source.index.times_s, attempt.key_time_s or 0
    return range(frame_showing(times_s, key_s - before_s), frame_showing(times_s, key_s + WINDOW_AFTER_S) + 1)


def _fitted(recording: Recording, source: Source, within: tuple[int, int] | None) -> tuple[int, int]:
    """Even, and with square pixels."""
    width, height = recording.width * source.index.pixel_aspect, recording.height
    scale = min(within[0] / width, within[1] / height) if within else 1
    return max(round(width * scale) // 2 * 2, 2), max(round(height * scale) // 2 * 2, 2)


class _Film:
    def __init__(self, path: Path, size: tuple[int, int], rate: float, with_sound: bool) -> None:
        self._container = av.open(str(path.absolute()), "w", format="mp4")
        self.tags = self._container.metadata
        """Written with the first picture."""
        options = {"crf": "18", "preset": "veryfast", "bf": "0"}
        video = self._container.add_stream("libx264", Fraction(rate).limit_denominator(1001), options)
        assert isinstance(video, av.VideoStream)
        video.width, video.height, video.pix_fmt = *size, "yuv420p"
        video.time_base = video.codec_context.time_base = _TICK
        self._video, self._last, self._samples = video, -1, 0
        self._audio = self._container.add_stream("aac", _SOUND_RATE, layout="mono") if with_sound else None

    def add_picture(self, time_s: float, picture: np.ndarray) -> None:
        frame = av.VideoFrame.from_ndarray(picture, "rgb24")
        frame.pts = self._last = max(round(time_s / _TICK), self._last + 1)
        frame.time_base = _TICK
        self._container.mux(self._video.encode(frame))

    def add_sound(self, samples: np.ndarray) -> None:
        assert isinstance(self._audio, av.AudioStream)
        frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
        frame.sample_rate, frame.pts = _SOUND_RATE, self._samples
        self._samples += len(samples)
        self._container.mux(self._audio.encode(frame))

    def close(self) -> None:
        with self._container:
            self._container.mux(self._video.encode())
            if isinstance(self._audio, av.AudioStream):
                self._container.mux(self._audio.encode())


def export_reel(root: Path, attempt_ids: Sequence[str], path: Path, progress: Progress) -> str:
    """Each attempt from a second before its key frame, or whole if it has none."""
    if path.suffix.lower() != ".mp4":
        raise FileError(path, "must end in .mp4")
    if not attempt_ids:
        raise SidelineError("No attempt is chosen for the reel")
    with (
        Project(root, writable=False) as project,
        replacing(path) as partial,
        closing(_Film(partial, _REEL_SIZE, 60, with_sound=True)) as film,
    ):
        clock_s, attempts = 0.0, [project.attempts.by_id[id_] for id_ in attempt_ids]
        if any(project.recordings.by_id[attempt.recording].simulated for attempt in attempts):
            film.tags.update(SIMULATED_TAG)
        for number, attempt in enumerate(progress.over(attempts, "Cutting attempt"), start=1):
            recording, source = (
                project.recordings.by_id[attempt.recording],
                project.recordings.source(attempt.recording),
            )
            index = source.index
            whole = range(frame_showing(index.times_s, _WHOLE_WITHIN_S) + 1)
            frames = whole if attempt.key_frame is None else _span(source, attempt, _REEL_LEAD_S)
            outcome = attempt.outcome.label if attempt.outcome else "Not labelled"
            caption = f"{number}/{len(attempt_ids)}  {outcome}{'  SIMULATED' * recording.simulated}"
            for time_s, picture in _pictures(source, frames, _fitted(recording, source, _REEL_SIZE)):
                film.add_picture(clock_s + time_s, _captioned(picture, caption))
            start_s = index.times_s[frames[0]]
            length_s = index.times_s[frames[-1]] - start_s + index.frame_s
            film.add_sound(read_sound(source, start_s, length_s, _SOUND_RATE))
            clock_s += length_s
    return f"A reel of {len(attempt_ids)} attempts"


def _captioned(picture: np.ndarray, caption: str) -> np.ndarray:
    canvas = np.zeros((*_REEL_SIZE[::-1], 3), np.uint8)
    top, left = ((outer - inner) // 2 for outer, inner in zip(canvas.shape[:2], picture.shape[:2], strict=True))
    canvas[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
    (width, _), _ = cv2.getTextSize(caption, cv2.FONT_HERSHEY_SIMPLEX, 0.8, 2)
    canvas[16:56, 16 : width + 40] //= 4
    return cv2.putText(canvas, caption, (28, 45), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255, 255, 255), 2, cv2.LINE_AA)


def export_paper_set(root: Path, template: str, folder: Path, progress: Progress) -> str:
    """A short recording of one attempt goes whole, so its frames keep their numbers. Others give the window."""
    with Project(root, writable=False) as project:
        attempts = [attempt for attempt in confirmed(project) if attempt.key_frame is not None]
        if not attempts:
            raise SidelineError("No attempt has a key frame yet")
        counts, written = Counter(attempt.recording for attempt in attempts), set()
        for number, attempt in enumerate(progress.over(attempts, "Writing attempt"), start=1):
            recording, source = (
                project.recordings.by_id[attempt.recording],
                project.recordings.source(attempt.recording),
            )
            index, size = source.index, _fitted(recording, source, None)
            whole = counts[recording.id] == 1 and recording.duration_s <= _WHOLE_WITHIN_S
            frames = range(len(index)) if whole else _span(source, attempt, WINDOW_BEFORE_S)
            rig = f"{'simulated' if recording.simulated else 'sideline'}{number:05}"
            stem = stem_for(template, rig, frames.index(attempt.key_frame or 0), attempt)
            if stem.casefold() in written:
                raise SidelineError(f"Two attempts would both be named {stem}; add {{rig}} to the template")
            written.add(stem.casefold())
            with (
                replacing(folder / f"{stem}.mp4") as partial,
                closing(_Film(partial, size, 1 / index.frame_s, False)) as film,
            ):
                noon = datetime.fromisoformat(f"{recording.session}T12:00").astimezone(UTC)
                film.tags["creation_time"] = f"{noon:%Y-%m-%dT%H:%M:%SZ}"
                film.tags.update(SIMULATED_TAG if recording.simulated else {})
                for time_s, picture in _pictures(source, frames, size):
                    film.add_picture(time_s, picture)
            if source.sound:
                start_s = index.times_s[frames[0]]
                samples = read_sound(source, start_s, index.times_s[frames[-1]] - start_s + index.frame_s, _SOUND_RATE)
                with replacing(folder / f"{stem}.wav") as partial, closing(SoundFile(partial, _SOUND_RATE)) as sound:
                    sound.add(samples, 0)
    return f"{len(attempts)} attempts"
