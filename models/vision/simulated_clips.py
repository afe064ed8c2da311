"""The networks also learn a little from the simulator, so that its takes can stand in for a rig."""

from collections.abc import Iterator
from itertools import groupby

import cv2
import numpy as np

from models.vision.clips import Clip, Flight
from pipeline.catch.passes import DEFAULT_PRESETS
from pipeline.rig.simulator.picture import Scenery, Truth
from pipeline.rig.simulator.script import Script, write_script
from pipeline.rig.simulator.staging import draw_staging
from pipeline.vision.camera import follow_camera

SEEDS = range(900_000, 900_120)
"""No test or benchmark uses these seeds."""
_DRAWN_SIZE = (640, 512)
_SCALE = 240 / 512
_BEFORE_S, _AFTER_S = 0.8, 1.6  # of the first touch
_PICTURE_S = 1 / 30


def simulated_clip(seed: int) -> Clip:
    rng = np.random.default_rng(seed)
    script = write_script(DEFAULT_PRESETS[seed % len(DEFAULT_PRESETS)], rng)
    scenery = Scenery(_DRAWN_SIZE, script, draw_staging(rng), rng)
    times_s = np.arange(script.touch_s - _BEFORE_S + rng.uniform(0, _PICTURE_S), script.touch_s + _AFTER_S, _PICTURE_S)

    def frames() -> Iterator[tuple[int, np.ndarray]]:
        for frame, time_s in enumerate(times_s):
            small = cv2.resize(scenery.draw(time_s, frame), None, fx=_SCALE, fy=_SCALE, interpolation=cv2.INTER_AREA)
            yield frame, cv2.cvtColor(small, cv2.COLOR_BGR2RGB)

    pictures = list(follow_camera(frames()))
    times_s = times_s[[picture.frame for picture in pictures]]
    truths = [scenery.truth(time_s) for time_s in times_s]
    scaling = np.diag([_SCALE, _SCALE, 1])
    people = {number: [box.moved(scaling) for box in truth.people] for number, truth in enumerate(truths)}
    return Clip("simulated", pictures, list(_flights(script, times_s, truths)), people)


def _flights(script: Script, times_s: np.ndarray, truths: list[Truth]) -> Iterator[Flight]:
    """A flight ends at each touch, and where the ball is hidden. A ball that rolls away is left unsure."""
    touches = [int(np.abs(times_s - time_s).argmin()) for time_s in script.touches_s if time_s < times_s[-1]]
    rolls_from_s = script.bounces_s[-1][0] if script.bounces_s else np.inf

    def stretch(number: int) -> tuple[int, bool] | None:
        truth, is_rolling = truths[number], bool(times_s[number] >= rolls_from_s)
        if truth.ball is None or not (truth.is_in_flight or number in touches or is_rolling):
            return None
        return sum(touch < number for touch in touches), is_rolling

    for key, group in groupby(range(len(truths)), key=stretch):
        if key is not None:
            _, is_rolling = key
            numbers = list(group)
            boxes = [ball for number in numbers if (ball := truths[number].ball)]
            circles = np.array([(box.x, box.y, min(box.width, box.height)) for box in boxes]) * _SCALE
            yield Flight(numbers[0], circles, is_touched=numbers[-1] in touches, is_sure=not is_rolling)
