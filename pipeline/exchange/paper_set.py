"""This export writes the catch paper's data set: a video and a WAV file for each attempt."""

from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pipeline.catch.attempts import WINDOW_BEFORE_S, Recording
from pipeline.errors import FileError, SidelineError
from pipeline.exchange.cutting import WHOLE_WITHIN_S, even_size, frames_around, sound_of, timed_pictures
from pipeline.exchange.marks import check_no_leftovers
from pipeline.exchange.paper_names import check_template, stem_for
from pipeline.exchange.selection import EVERYTHING, Selection
from pipeline.exchange.written import Written, nothing_readable
from pipeline.files import replacing
from pipeline.importing.clips import SIMULATED_TAG
from pipeline.media.index import Source
from pipeline.media.writer import SOUND_RATE, Film
from pipeline.progress import Progress
from pipeline.rig.take_files import SoundFile
from pipeline.store.project import Project
from pipeline.texts import counted

_SUFFIXES = (".mp4", ".wav")


@dataclass(frozen=True)
class _Cut:
    """A cut is the frames of a recording that go into one attempt's files."""

    recording: Recording
    frames: range
    stem: str


def export_paper_set(
    root: Path, template: str, folder: Path, progress: Progress, selection: Selection = EVERYTHING
) -> Written:
    """A short recording of one attempt goes whole, so its frames keep their numbers. Others give the window."""
    check_template(template)
    passed_over: dict[str, str] = {}
    written = 0
    with Project(root, writable=False) as project:
        cuts = _cuts(project, template, selection, passed_over)
        if not selection.is_everything:
            paths = [folder / f"{cut.stem}{suffix}" for cut in cuts for suffix in _SUFFIXES]
            check_no_leftovers(folder, paths, _SUFFIXES)
        for cut in progress.over(cuts, "Writing attempt"):
            try:
                source = project.recordings.source(cut.recording.id)
                _write_clip(cut.recording, source, cut.frames, folder, cut.stem)
            except FileError as error:
                passed_over.setdefault(cut.recording.id, str(error))
            else:
                written += 1
    if not written:
        raise nothing_readable(list(passed_over.values()))
    return Written(counted(written, "attempt"), list(passed_over.values()))


def _cuts(project: Project, template: str, selection: Selection, passed_over: dict[str, str]) -> list[_Cut]:
    """Settle every name before anything is written. A recording that is missing goes into `passed_over`, by its id."""
    attempts = [attempt for attempt in selection.attempts(project) if attempt.key_frame is not None]
    if not attempts:
        raise SidelineError("No attempt has a key frame yet")
    # Attempts outside the selection count too, or a whole recording would show another athlete's throw.
    neighbours = attempts if selection.is_everything else project.attempts.by_id.values()
    attempts_in = Counter(attempt.recording for attempt in neighbours)
    cuts: dict[str, _Cut] = {}
    for number, attempt in enumerate(attempts, start=1):
        recording = project.recordings.by_id[attempt.recording]
        try:
            source = project.recordings.source(recording.id)
        except FileError as error:
            passed_over.setdefault(recording.id, str(error))
            continue
        is_whole = attempts_in[recording.id] == 1 and recording.duration_s <= WHOLE_WITHIN_S
        frames = range(len(source.index)) if is_whole else frames_around(source, attempt, WINDOW_BEFORE_S)
        rig = f"{'simulated' if recording.simulated else 'sideline'}{number:05}"
        stem = stem_for(template, rig, frames.index(attempt.key_frame or 0), attempt)
        if stem.casefold() in cuts:
            raise SidelineError(f"Two attempts would both be named {stem}; add {{rig}} to the template")
        cuts[stem.casefold()] = _Cut(recording, frames, stem)
    return list(cuts.values())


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
