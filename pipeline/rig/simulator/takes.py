"""These takes are simulated as fast as they can be drawn, for the demo, tests and benchmarks."""

from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from pipeline.catch.attempts import Attempt
from pipeline.catch.passes import DEFAULT_PRESETS, QUADRANTS, Pass
from pipeline.importing.clips import Clip
from pipeline.media.index import frame_showing
from pipeline.progress import Progress
from pipeline.rig.setup import CameraSetup, MicrophoneSetup, Timing
from pipeline.rig.simulator.picture import Scenery
from pipeline.rig.simulator.script import Script, write_script
from pipeline.rig.simulator.sound import mix, throw_sounds, tone
from pipeline.rig.simulator.staging import Staging, draw_staging
from pipeline.rig.take_files import SoundFile, VideoFile
from pipeline.rig.takes import PendingTake, Take, finish_take
from pipeline.store.project import Project

_ATHLETES = ("Simulated A", "Simulated B", "Simulated C")
_OFFSET_M = 0.4  # from the chest, both aside and up or down
_WEEKS = 4


@dataclass(frozen=True)
class SimulatedTake:
    """A simulated take comes with the script that it was drawn from, and so with its true labels."""

    take: Take
    script: Script
    scenery: Scenery
    """It knows where the people and the ball are in each frame."""
    truth: Attempt
    """The truth is the take's attempt with its labels."""

    @property
    def labelled(self) -> Take:
        return replace(self.take, attempt=self.truth)


def _name(seed: int) -> str:
    return f"simulated {seed:04}.mp4"


def simulate_take(
    root: Path,
    seed: int,
    camera: CameraSetup,
    thrown: Pass | None = None,
    story: str = "",
    noise: np.ndarray | None = None,
    staging: Staging | None = None,
) -> SimulatedTake:
    """`noise` is mixed under the sound, and is at least as long. What is not given is drawn from the seed."""
    rng, timing, rate = np.random.default_rng(seed), Timing(), MicrophoneSetup().rate
    if thrown is None:
        preset = DEFAULT_PRESETS[rng.integers(len(DEFAULT_PRESETS))]
        thrown = preset.towards(str(rng.choice(QUADRANTS)), _OFFSET_M, _OFFSET_M)
    script = write_script(replace(thrown, release_s=timing.before_s), rng, story)
    staging = staging or draw_staging(rng)
    scenery = Scenery((camera.width, camera.height), script, staging, rng)
    length_s = timing.before_s + thrown.flight_s + timing.after_s
    (path := root / "media" / _name(seed)).parent.mkdir(parents=True, exist_ok=True)
    with closing(VideoFile(path, (camera.width, camera.height), camera.rate, simulated=True)) as video:
        for frame, time_s in enumerate(np.arange(0, length_s, 1 / camera.rate).tolist()):
            video.add(scenery.draw(time_s - timing.before_s, frame), time_s)
    samples = mix(
        [(-1, tone(rate, 1)), *throw_sounds(script, staging, rate)], -timing.before_s, round(length_s * rate), rate, rng
    )
    with closing(SoundFile(path.with_suffix(".wav"), rate)) as sound:
        sound.add(samples if noise is None else samples + noise[: len(samples)], 0)
    take = finish_take(
        path,
        PendingTake(script.thrown, _ATHLETES[seed % len(_ATHLETES)], "Simulator", staging.place, simulated=True),
    )
    times_s = take.clip.index.times_s
    key = frame_showing(times_s, timing.before_s + script.touch_s)
    marked = replace(take.attempt, key_frame=key, key_time_s=float(times_s[key]), author="simulator")
    return SimulatedTake(take, script, scenery, replace(marked, outcome=script.outcome, subclasses=(script.style,)))


def simulate_session(root: Path, count: int, progress: Progress) -> None:
    """Deliver takes over four weekly sessions. Those of the last are not labelled."""
    with Project(root, writable=False) as project:
        filed = {recording.name for recording in project.recordings.by_id.values()}
    for seed in progress.over([seed for seed in range(count) if _name(seed) not in filed], "Simulating throw"):
        simulated = simulate_take(root, seed, CameraSetup(width=480, height=384, rate=30))
        weeks_ago = _WEEKS - 1 - _WEEKS * seed // count
        take = simulated.labelled if weeks_ago else simulated.take
        recording = replace(take.clip.recording, session=(date.today() - timedelta(weeks=weeks_ago)).isoformat())
        progress.deliver(replace(take, clip=Clip(recording, take.clip.index)))
