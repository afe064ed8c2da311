"""A take is one recorded throw. Until it is filed in the project, a `.take` file lies beside it."""

import json
import logging
import uuid
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path

import numpy as np

from pipeline.catch.attempts import Attempt, Change
from pipeline.catch.passes import Pass
from pipeline.errors import FileError, describe
from pipeline.files import PARTIAL_PREFIX, content_hash, free_name, replacing
from pipeline.importing.clips import Clip, new_recording
from pipeline.media.overlays import Region
from pipeline.media.probe import check_sound, probe_video
from pipeline.rig.early_labels import early_labels, forget_early_labels
from pipeline.store.project import Project
from pipeline.texts import folded

PENDING_SUFFIX = ".take"
_USUAL_STEP_WITHIN = 0.5  # of the median step between frames
_DOUBT_NOTE = "The machine did not confirm this throw, so there may be no ball in it."
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PendingTake:
    """A pending take holds what is known of a throw before its take is filed."""

    thrown: Pass = field(default_factory=Pass)
    athlete: str = ""
    location: str = ""
    background: str = ""
    simulated: bool = False
    attempt_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    in_doubt: bool = False
    """It says whether the take was begun without word from the machine that its ball had left."""
    receiver_area: Region | None = None
    """This is the rig's, which its take inherits."""

    def write(self, video: Path) -> None:
        with replacing(video.with_suffix(PENDING_SUFFIX)) as partial:
            partial.write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "PendingTake":
        values = json.loads(path.read_text(encoding="utf-8"))
        area = Region(*edges) if (edges := values.get("receiver_area")) else None
        return cls(**values | {"thrown": Pass(**values["thrown"]), "receiver_area": area})


@dataclass(frozen=True)
class Take:
    """A take is a finished recording of one throw, with the attempt that it shows."""

    clip: Clip
    attempt: Attempt
    in_doubt: bool = False
    receiver_area: Region | None = None

    def confirmed(self, later_by_s: float) -> "Take":
        """Return the take of a doubtful throw, once the machine has said how much later than expected its ball left."""
        thrown = self.attempt.thrown
        assert thrown and thrown.release_s is not None
        thrown = replace(thrown, release_s=round(thrown.release_s + later_by_s, 4))
        note = self.attempt.note.removesuffix(_DOUBT_NOTE).strip()
        attempt = replace(self.attempt, thrown=thrown, note=note, flagged=bool(note))
        return replace(self, attempt=attempt, in_doubt=False)

    def store(self, project: Project, author: str = "rig") -> None:
        recording = self.clip.recording
        if recording.id not in project.recordings.by_id:
            names = {folded(known.name) for known in project.recordings.by_id.values()}
            named = replace(recording, name=free_name(recording.name, lambda name: folded(name) in names))
            project.recordings.add(named, self.clip.index)
        if not any(attempt.recording == recording.id for attempt in project.attempts.by_id.values()):
            label = early_labels(project).get(self.attempt.id)
            attempt = label.put_on(self.attempt) if label else self.attempt
            with project.database.transaction():
                forget_early_labels(project, [attempt.id])
                project.attempts.apply([Change(None, attempt)], "Record", author)
                if self.receiver_area:
                    project.receiver_areas.mark({recording.id: recording.box_of(self.receiver_area)}, author)
        with suppress(PermissionError):  # on Windows, while a verdict reads it; the next start removes it
            (project.root / recording.path).with_suffix(PENDING_SUFFIX).unlink(missing_ok=True)

    def discard(self, root: Path) -> None:
        """Delete a take that was never filed, because no ball was thrown in it."""
        for path in _files_of(root / self.clip.recording.path):
            path.unlink()


@dataclass(frozen=True)
class UnfiledTake:
    """An unfiled take lies in `media/` but is not listed in the project, as a kill leaves it."""

    pending: PendingTake
    files: list[Path]
    """These are its video, its sound and, last, its `.take` file, as far as they exist."""


def _files_of(take_file: Path) -> list[Path]:
    return [path for suffix in (".mp4", ".wav", PENDING_SUFFIX) if (path := take_file.with_suffix(suffix)).exists()]


def pending_takes(root: Path) -> dict[Path, PendingTake]:
    """Return the takes that are not filed, by the path of the video, which may not exist yet."""
    found = {}
    for path in sorted((root / "media").glob(f"*{PENDING_SUFFIX}")):
        # It may be damaged or filed meanwhile, and Windows denies access to a file that is being deleted.
        with suppress(FileNotFoundError, PermissionError, ValueError, TypeError, KeyError):
            if not path.name.startswith(PARTIAL_PREFIX):
                found[path.with_suffix(".mp4")] = PendingTake.read(path)
    return found


def unfiled_takes(project: Project) -> list[UnfiledTake]:
    """It changes nothing, and includes the takes that are too short to be recovered."""
    return [
        UnfiledTake(pending, _files_of(video))
        for video, pending in pending_takes(project.root).items()
        if pending.attempt_id not in project.attempts.by_id
    ]


def new_take_path(root: Path, simulated: bool) -> Path:
    """Name a new take by the time alone, so that no athlete's name travels with a file."""
    (media := root / "media").mkdir(exist_ok=True)
    prefix = "simulated " if simulated else ""
    name = f"{prefix}{datetime.now():%Y-%m-%d %H.%M.%S}.mp4"
    return media / free_name(name, lambda taken: bool(_files_of(media / taken)))


def count_drops(times_s: np.ndarray) -> int:
    """Count the frames missing at the usual rate. One that is only late, and followed at once by the next, is not."""
    if len(times_s) < 3:
        return 0
    steps = np.diff(times_s)
    usual = steps[np.abs(steps / np.median(steps) - 1) < _USUAL_STEP_WITHIN]
    return max(round(steps.sum() / usual.mean()) - len(steps), 0) if len(usual) else 0


def finish_take(video: Path, pending: PendingTake, note: str = "") -> Take:
    from pipeline.rig.take_files import settle

    settle(video)
    probe, sound = probe_video(video), video.with_suffix(".wav")
    try:
        check_sound(sound)
        settle(sound)
    except FileError:
        sound.unlink(missing_ok=True)
    recording = new_recording(
        content_hash(video), video.name, video, probe, pending.simulated, sound if sound.exists() else None
    )
    recording = replace(recording, dropped_frames=count_drops(probe.index.times_s))
    if pending.in_doubt:
        note = f"{note} {_DOUBT_NOTE}".strip()
    attempt = Attempt(
        recording.id,
        pending.attempt_id,
        athlete=pending.athlete,
        location=pending.location,
        background=pending.background,
        flagged=bool(note),
        note=note,
        thrown=pending.thrown,
    )
    return Take(Clip(recording, probe.index), attempt, pending.in_doubt, pending.receiver_area)


def interrupted_takes(root: Path) -> Iterator[Take]:
    """Yield the takes that a crash left. One without a picture stays unfiled, and its `.take` file says whose it is."""
    for video, pending in pending_takes(root).items():
        try:
            take = finish_take(video, pending, "Recovered after a crash; its end may be missing.")
        except FileNotFoundError:
            video.with_suffix(PENDING_SUFFIX).unlink(missing_ok=True)
        except (FileError, OSError) as error:
            log.warning("%s could not be recovered: %s", video.name, describe(error))
        else:
            yield take


def recover_takes(project: Project) -> int:
    takes = list(interrupted_takes(project.root))
    for take in takes:
        take.store(project)
    still_pending = {pending.attempt_id for pending in pending_takes(project.root).values()}
    forget_early_labels(project, early_labels(project).keys() - still_pending)
    return len(takes)
