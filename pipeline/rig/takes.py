"""A take from its first byte to its place in the project. A slip beside it marks it as not yet filed."""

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
from pipeline.catch.clips import Clip, new_recording
from pipeline.catch.passes import Pass
from pipeline.errors import FileError
from pipeline.files import content_hash, free_name, replacing
from pipeline.media.probe import check_sound, probe_video
from pipeline.store.project import Project
from pipeline.texts import folded

SLIP_SUFFIX = ".take"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Slip:
    """What is known of a throw before it is recorded."""

    thrown: Pass = field(default_factory=Pass)
    athlete: str = ""
    location: str = ""
    background: str = ""
    simulated: bool = False
    attempt_id: str = field(default_factory=lambda: str(uuid.uuid4()))

    def write(self, video: Path) -> None:
        with replacing(video.with_suffix(SLIP_SUFFIX)) as partial:
            partial.write_text(json.dumps(asdict(self)), encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "Slip":
        values = json.loads(path.read_text(encoding="utf-8"))
        return cls(**values | {"thrown": Pass(**values["thrown"])})


@dataclass(frozen=True)
class Take:
    clip: Clip
    attempt: Attempt

    def store(self, project: Project, author: str = "rig") -> None:
        recording = self.clip.recording
        if recording.id not in project.recordings.by_id:
            names = {folded(known.name) for known in project.recordings.by_id.values()}
            named = replace(recording, name=free_name(recording.name, lambda name: folded(name) in names))
            project.recordings.add(named, self.clip.index)
        if not any(attempt.recording == recording.id for attempt in project.attempts.by_id.values()):
            project.attempts.apply([Change(None, self.attempt)], "Record", author)
        with suppress(PermissionError):  # on Windows, while a verdict reads it; the next start removes it
            (project.root / recording.path).with_suffix(SLIP_SUFFIX).unlink(missing_ok=True)


def new_take_path(root: Path, simulated: bool) -> Path:
    """Named by the time alone, so that no athlete's name travels with a file."""
    (media := root / "media").mkdir(exist_ok=True)
    name = f"{'simulated ' * simulated}{datetime.now():%Y-%m-%d %H.%M.%S}.mp4"
    return media / free_name(name, lambda taken: (media / taken).exists())


def count_drops(times_s: np.ndarray) -> int:
    """Frames missing at the usual rate. One that is merely late, and followed at once by the next, is not."""
    if len(times_s) < 3:
        return 0
    steps = np.diff(times_s)
    usual = steps[np.abs(steps / np.median(steps) - 1) < 0.5]
    return max(round(steps.sum() / usual.mean()) - len(steps), 0) if len(usual) else 0


def finish_take(video: Path, slip: Slip, note: str = "") -> Take:
    from pipeline.rig.take_files import settle

    settle(video)
    probe, sound = probe_video(video), video.with_suffix(".wav")
    try:
        check_sound(sound)
        settle(sound)
    except FileError:
        sound.unlink(missing_ok=True)
    recording = new_recording(
        content_hash(video), video.name, video, probe, slip.simulated, sound if sound.exists() else None
    )
    recording = replace(recording, dropped_frames=count_drops(probe.index.times_s))
    details = {name: getattr(slip, name) for name in ("athlete", "location", "background", "thrown")}
    attempt = Attempt(recording.id, slip.attempt_id, flagged=bool(note), note=note, **details)
    return Take(Clip(recording, probe.index), attempt)


def interrupted_takes(root: Path) -> Iterator[Take]:
    """Those that a crash left. One without a single picture stays on disk, unfiled."""
    for path in sorted((root / "media").glob(f"*{SLIP_SUFFIX}")):
        try:
            slip = Slip.read(path)
            take = finish_take(path.with_suffix(".mp4"), slip, "Recovered after a crash; its end may be missing.")
        except (FileError, FileNotFoundError, ValueError, TypeError, KeyError):
            log.exception("%s could not be recovered", path)
            path.unlink()
        except OSError:
            log.exception("%s is left for the next start", path)
        else:
            yield take


def recover_takes(project: Project) -> int:
    takes = list(interrupted_takes(project.root))
    for take in takes:
        take.store(project)
    return len(takes)
