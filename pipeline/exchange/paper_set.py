"""This export writes the catch paper's data set: a video and a WAV file for each attempt."""

from collections import Counter
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path

from pipeline.catch.attempts import WINDOW_BEFORE_S, Recording
from pipeline.catch.clips import SIMULATED_TAG
from pipeline.errors import FileError, SidelineError
from pipeline.exchange.cutting import WHOLE_WITHIN_S, even_size, frames_around, sound_of, timed_pictures
from pipeline.exchange.paper_names import check_template, stem_for
from pipeline.exchange.selection import EVERYTHING, Selection
from pipeline.exchange.written import Written, nothing_readable
from pipeline.files import replacing
from pipeline.media.index import Source
from pipeline.media.writer import SOUND_RATE, Film
from pipeline.progress import Progress
from pipeline.rig.take_files import SoundFile
from pipeline.store.project import Project
from pipeline.texts import counted


def export_paper_set(
    root: Path, template: str, folder: Path, progress: Progress, selection: Selection = EVERYTHING
) -> Written:
    """A short recording of one attempt goes whole, so its frames keep their numbers. Others give the window."""
    check_template(template)
    with Project(root, writable=False) as project:
        attempts = [attempt for attempt in selection.attempts(project) if attempt.key_frame is not None]
        if not attempts:
            raise SidelineError("No attempt has a key frame yet")
        # Attempts outside the selection count too, or a whole recording would show another athlete's throw.
        others = EVERYTHING.attempts(project) if selection.is_everything else project.attempts.by_id.values()
        attempts_in = Counter(attempt.recording for attempt in others)
        written: set[str] = set()
        passed_over: dict[str, str] = {}
        for number, attempt in enumerate(progress.over(attempts, "Writing attempt"), start=1):
            recording = project.recordings.by_id[attempt.recording]
            is_whole = attempts_in[recording.id] == 1 and recording.duration_s <= WHOLE_WITHIN_S
            rig = f"{'simulated' if recording.simulated else 'sideline'}{number:05}"
            try:
                source = project.recordings.source(recording.id)
                frames = range(len(source.index)) if is_whole else frames_around(source, attempt, WINDOW_BEFORE_S)
                stem = stem_for(template, rig, frames.index(attempt.key_frame or 0), attempt)
                if stem.casefold() in written:
                    raise SidelineError(f"Two attempts would both be named {stem}; add {{rig}} to the template")
                _write_clip(recording, source, frames, folder, stem)
            except FileError as error:
                passed_over.setdefault(recording.id, str(error))
            else:
                written.add(stem.casefold())
    if not written:
        raise nothing_readable(list(passed_over.values()))
    return Written(counted(len(written), "attempt"), list(passed_over.values()))


def _write_clip(recording: Recording, source: Source, frames: range, folder: Path, stem: str) -> None:
    """Neither file appears unless both the pictures and the sound can be read."""
    size = even_size(recording, source, None)
    noon = datetime.fromisoformat(f"{recording.session}T12:00").astimezone(UTC)
    with ExitStack() as files:
        video = files.enter_context(replacing(folder / f"{stem}.mp4"))
        with closing(Film(video, size, 1 / source.index.frame_s, with_sound=False)) as film:
            film.tags["creation_time"] = f"{noon:%Y-%m-%dT%H:%M:%SZ}"
            film.tags.update(SIMULATED_TAG if recording.simulated else {})
            for time_s, picture in timed_pictures(source, frames, size):
                film.add_picture(time_s, picture)
        if source.sound:
            wav = files.enter_context(replacing(folder / f"{stem}.wav"))
            with closing(SoundFile(wav, SOUND_RATE)) as sound:
                sound.add(sound_of(source, frames), 0)
