"""How well throws are found and judged before any training, on real catches and on the simulator."""

import os
import tempfile
from argparse import ArgumentParser
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.measure import ROOT, Result, print_table
from benchmarks.throw_inputs import RATE, TEST_SOURCES, ThrowInputs
from pipeline.catch.attempts import Outcome
from pipeline.catch.pairing import pair_nearest
from pipeline.catch.throw_search import every_throw, lone_throw
from pipeline.catch.throws import Fate, Hints
from pipeline.labelling.suggesting import ONE_ATTEMPT_S
from pipeline.media.index import frame_showing
from pipeline.media.sound import read_sound
from pipeline.media.writer import SOUND_RATE
from pipeline.store.project import Project
from tests.support.projects import attempts_of

WITHIN_FRAMES = 2
WITHIN_PIXELS = 15
SAME_THROW_FRAMES = 6
"""In a practice, a suggestion this near a catch has found it, and any other is a false attempt."""
LEVELS_DB = (28, 22, 16)
"""A contact's peak is so far above the noise's RMS. At the last, the noise's own peaks are often as high."""
PRACTICE_LEVEL_DB = 22
SIMULATED_THROWS = 100
_WEIGHTS = "SIDELINE_VISION_WEIGHTS"


@dataclass(frozen=True)
class Sources:
    """These source videos are scored together. Each fold's are searched with networks that never saw them."""

    name: str
    inputs: ThrowInputs
    by_weights: dict[Path | None, list[str]]

    def each_fold(self):
        """Yield each fold's source videos while its networks are in use."""
        for weights, source_videos in self.by_weights.items():
            if source_videos:
                with _using(weights):
                    yield source_videos

    def each_clip(self):
        for source_videos in self.each_fold():
            yield from self.inputs.clips(source_videos)


@contextmanager
def _using(weights):
    if weights:
        os.environ[_WEIGHTS] = str(weights)
    try:
        yield
    finally:
        os.environ.pop(_WEIGHTS, None)


def _share(name, are_right, beside="", **target):
    about = "; ".join(filter(None, (f"{sum(are_right)} of {len(are_right)}", beside)))
    return Result(name, 100 * np.mean(are_right), "%", beside=about, **target)


def _lone_throw(case):
    return lone_throw(case.source, case.size, Hints())


def _is_on_time(throw, frame):
    return throw is not None and abs(throw.frame - frame) <= WITHIN_FRAMES


def silent(sources):
    found = [(_lone_throw(clip), clip.catches[0]) for clip in sources.each_clip()]
    on_time = [_is_on_time(throw, catch.frame) for throw, catch in found]
    with_ball = [
        is_on_time and throw.place is not None and np.hypot(*np.subtract(throw.place, catch.place)) <= WITHIN_PIXELS
        for is_on_time, (throw, catch) in zip(on_time, found, strict=True)
    ]
    nothing = f"nothing is suggested in {sum(throw is None for throw, _ in found)}"
    yield _share(f"{sources.name}: silent catches within two frames", on_time, nothing, at_least=80)
    yield _share(f"{sources.name}: the same, with the ball within 15 pixels", with_ball, at_least=80)
    fates = [throw.fate if throw else Fate.UNSURE for throw, catch in found if catch.is_held]
    yield _share(f"{sources.name}: catches called catches", [fate is Fate.HELD for fate in fates], at_least=70)
    yield _share(f"{sources.name}: catches called drops", [fate is Fate.LOST for fate in fates], at_most=5)


def _loudest_frame(source):
    samples = read_sound(source, 0, source.index.duration_s, SOUND_RATE)
    return frame_showing(source.index.times_s, np.abs(samples).argmax() / SOUND_RATE)


def with_sound(sources):
    for level_db in LEVELS_DB:
        on_time, loudest = [], []
        for clip in sources.each_clip():
            case, key_frame = sources.inputs.with_sound(clip, level_db), clip.catches[0].frame
            on_time.append(_is_on_time(_lone_throw(case), key_frame))
            loudest.append(abs(_loudest_frame(case.source) - key_frame) <= WITHIN_FRAMES)
        name = f"{sources.name}: within two frames, with a contact {level_db} dB above the noise"
        yield _share(name, on_time, f"the loudest sample gets {sum(loudest)}", at_least=max(95, 100 * np.mean(loudest)))


def practice(sources):
    for kind in ("silent", "with sound"):
        frames_off, catches, false = [], 0, 0
        for source_videos in sources.each_fold():
            case = sources.inputs.practice(source_videos)
            if kind == "with sound":
                case = sources.inputs.with_sound(case, PRACTICE_LEVEL_DB)
            found = {throw.frame: throw.frame / RATE for throw in every_throw(case.source, case.size, Hints())}
            true = {str(catch.frame): catch.frame / RATE for catch in case.catches}
            pairs = pair_nearest(found, true, SAME_THROW_FRAMES / RATE)
            frames_off += [abs(frame - int(true_frame)) for frame, true_frame in pairs.items()]
            catches, false = catches + len(true), false + len(found) - len(pairs)
        name, on_time = f"{sources.name}: practice, {kind}", sum(off <= WITHIN_FRAMES for off in frames_off)
        about = f"{len(frames_off)} of {catches}; {on_time} within two frames"
        yield Result(f"{name}, throws found", 100 * len(frames_off) / catches, "%", at_least=95, beside=about)
        about = f"{false} for {catches} throws"
        yield Result(f"{name}, false attempts for ten throws", 10 * false / catches, "", at_most=1, beside=about)


def cut_off(sources):
    for kind in ("silent", "with noise"):
        found = []
        for source_videos in sources.each_fold():
            for clip in sources.inputs.cut_off_clips(source_videos):
                found.append(_lone_throw(clip if kind == "silent" else sources.inputs.with_sound(clip, 0)) is not None)
        name = f"{sources.name}: attempts in clips that end before the ball arrives, {kind}"
        yield Result(name, sum(found), "", at_most=0, beside=f"{len(found)} clips")


def phone_clips(inputs):
    cases, found = inputs.phone_clips(), 0
    for case in cases:
        if case.source.in_real_time.index.duration_s <= ONE_ATTEMPT_S:
            found += _lone_throw(case) is not None
        else:
            found += len(every_throw(case.source, case.size, Hints()))
    yield Result("attempts in phone clips with no throw", found, "", at_most=0, beside=f"{len(cases)} clips")


def simulated(inputs):
    with Project(inputs.throws(), writable=False) as project:
        attempts = attempts_of(project)[:SIMULATED_THROWS]
        recordings = [project.recordings.by_id[attempt.recording] for attempt in attempts]
        sources = [project.recordings.source(recording.id) for recording in recordings]
    for kind, has_sound, knows_pass in (
        ("from the rig", True, True),
        ("imported", True, False),
        ("imported and silent", False, False),
    ):
        on_time, right, wrong = [], [], 0
        for attempt, recording, source in zip(attempts, recordings, sources, strict=True):
            hints = Hints(thrown=attempt.thrown if knows_pass else None)
            size = recording.width, recording.height
            throw = lone_throw(source if has_sound else replace(source, sound=None), size, hints)
            fate = throw.fate if throw else Fate.UNSURE
            on_time.append(_is_on_time(throw, attempt.key_frame))
            right.append(fate is (Fate.HELD if attempt.outcome is Outcome.CATCH else Fate.LOST))
            wrong += not right[-1] and fate is not Fate.UNSURE
        yield _share(f"simulated, {kind}: within two frames at 60 fps", on_time, at_least=95 if has_sound else 80)
        yield _share(f"simulated, {kind}: verdicts right", right, f"{wrong} wrong, the rest unsure", at_least=95)


REAL_PARTS = {part.__name__: part for part in (silent, with_sound, practice, cut_off)}
OTHER_PARTS = {part.__name__: part for part in (phone_clips, simulated)}


def _sources(name, inputs, folds):
    wanted = [each for each in inputs.source_videos if (each in TEST_SOURCES) == (name == "test")]
    if folds is None:
        return Sources(f"{name}, seen by the networks", inputs, {None: wanted})
    held_out = {path.parent: path.read_text().split() for path in sorted(folds.absolute().glob("*/held-out.txt"))}
    by_weights = {weights: [each for each in wanted if each in names] for weights, names in held_out.items()}
    if sorted(each for names in by_weights.values() for each in names) != wanted:
        raise SystemExit(f"Each of {', '.join(wanted)} must be held out by one fold in {folds}")
    return Sources(name, inputs, by_weights)


def _results(arguments, inputs):
    parts = arguments.parts or [*REAL_PARTS, *OTHER_PARTS]
    for name in [arguments.only] if arguments.only else ["test", "development"]:
        for part in filter(None, map(REAL_PARTS.get, parts)):
            yield from part(_sources(name, inputs, arguments.folds))
    for part in filter(None, map(OTHER_PARTS.get, parts)):
        yield from part(inputs)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join([*REAL_PARTS, *OTHER_PARTS]))
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="holds the real data")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the inputs here for the next run")
    parser.add_argument("--only", choices=("test", "development"), help="score only these source videos")
    parser.add_argument(
        "--folds",
        type=Path,
        metavar="FOLDER",
        help="holds a folder of networks for each fold, whose held-out.txt names the source videos that they never saw",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - REAL_PARTS.keys() - OTHER_PARTS.keys():
        parser.error(f"there is no part named {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CONFIG_HOME=scratch, XDG_STATE_HOME=scratch)
        print_table(_results(arguments, ThrowInputs(arguments.data, (arguments.keep or Path(scratch)).absolute())))


if __name__ == "__main__":
    main()
