"""Writing the catch paper's data set."""

from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from pipeline.catch.attempts import WINDOW_BEFORE_S
from pipeline.catch.clips import SIMULATED_TAG
from pipeline.catch.label_sheet import confirmed
from pipeline.errors import SidelineError
from pipeline.exchange.cutting import WHOLE_WITHIN_S, even_size, frames_around, sound_of, timed_pictures
from pipeline.exchange.paper_names import stem_for
from pipeline.files import replacing
from pipeline.media.writer import SOUND_RATE, Film
from pipeline.progress import Progress
from pipeline.rig.take_files import SoundFile
from pipeline.store.project import Project
from pipeline.texts import counted


def export_paper_set(root: Path, template: str, folder: Path, progress: Progress) -> str:
    """A short recording of one attempt goes whole, so its frames keep their numbers. Others give the window."""
    with Project(root, writable=False) as project:
        attempts = [attempt for attempt in confirmed(project) if attempt.key_frame is not None]
        if not attempts:
            raise SidelineError("No attempt has a key frame yet")
        counts, written = Counter(attempt.recording for attempt in attempts), set()
        for number, attempt in enumerate(progress.over(attempts, "Writing attempt"), start=1):
            recording = project.recordings.by_id[attempt.recording]
            source = project.recordings.source(attempt.recording)
            index, size = source.index, even_size(recording, source, None)
            whole = counts[recording.id] == 1 and recording.duration_s <= WHOLE_WITHIN_S
            frames = range(len(index)) if whole else frames_around(source, attempt, WINDOW_BEFORE_S)
            rig = f"{'simulated' if recording.simulated else 'sideline'}{number:05}"
            stem = stem_for(template, rig, frames.index(attempt.key_frame or 0), attempt)
            if stem.casefold() in written:
                raise SidelineError(f"Two attempts would both be named {stem}; add {{rig}} to the template")
            written.add(stem.casefold())
            with (
                replacing(folder / f"{stem}.mp4") as partial,
                closing(Film(partial, size, 1 / index.frame_s, False)) as film,
            ):
                noon = datetime.fromisoformat(f"{recording.session}T12:00").astimezone(UTC)
                film.tags["creation_time"] = f"{noon:%Y-%m-%dT%H:%M:%SZ}"
                film.tags.update(SIMULATED_TAG if recording.simulated else {})
                for time_s, picture in timed_pictures(source, frames, size):
                    film.add_picture(time_s, picture)
            if source.sound:
                with replacing(folder / f"{stem}.wav") as partial, closing(SoundFile(partial, SOUND_RATE)) as sound:
                    sound.add(sound_of(source, frames), 0)
    return counted(len(attempts), "attempt")
