"""These numbered videos have clocks on which other tools' times differ from ours."""

from fractions import Fraction

import numpy as np

from tests.support.videos import clicks, make_video

FRAMES = 60
TRANSPORT_STREAM = "later than its sound.ts"
NUMBERS_APART = 100
"""Each video's frames are numbered from another multiple of this."""


def make_clock_videos(folder):
    """A browser plays all of them but the MPEG-TS file."""
    steady_s = np.arange(FRAMES) / 30
    uneven_s = np.cumsum(np.random.default_rng(0).choice([1 / 120, 1 / 30, 0.07], FRAMES))
    kinds = {
        "steady é.mp4": {"rate": Fraction(30000, 1001)},
        "fast.mp4": {"rate": 240},
        "variable.mp4": {"times_s": uneven_s - uneven_s[0]},
        "late.mp4": {"times_s": steady_s + 0.2},
        "late after its sound.mp4": {"times_s": steady_s + 0.21, "sound": clicks([1], 2.3)},
        "late and variable.mkv": {"times_s": uneven_s + 0.5, "rate": 120},
        "later than its sound.mkv": {"times_s": steady_s + 0.71, "sound": clicks([1], 2.3), "sound_start_s": 0.5},
        "late by part of a frame.mkv": {"times_s": steady_s + 0.21},
        TRANSPORT_STREAM: {"times_s": steady_s + 1.6, "sound": clicks([1], 2.3), "sound_start_s": 1.4},
    }
    for number, (name, kind) in enumerate(kinds.items()):
        make_video(folder / name, FRAMES, first_number=NUMBERS_APART * number, options={"g": "2"}, **kind)
    return folder
