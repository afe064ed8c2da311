import numpy as np
import pytest

from pipeline.errors import SidelineError
from pipeline.rig.calibration import LISTEN_S, ClapListener
from pipeline.rig.feed import Stamped
from tests.support.videos import SOUND_RATE, clicks

MEETINGS_S = np.array([1.203, 2.511, 3.707, 5.015])


def measured_late_s(heard_s):
    """Two hands close, meet at each of MEETINGS_S, rest and part slowly."""
    listener, rng = ClapListener(SOUND_RATE), np.random.default_rng(0)
    sound = clicks(heard_s, LISTEN_S, length_s=0.003)
    for n, block in enumerate((sound + rng.normal(0, 0.004, len(sound))).reshape(-1, SOUND_RATE // 100)):
        listener(Stamped(block, n / 100, is_sound=True))
    turns_s = (MEETINGS_S[:, None] + [-0.15, 0, 0.3, 0.9]).ravel()
    for time_s in np.arange(0, LISTEN_S, 1 / 60):
        picture = rng.integers(40, 44, (48, 320, 3), np.uint8)
        gap = round(np.interp(time_s, turns_s, [110, 0, 0, 110] * 4))
        picture[10:40, 130 - gap : 160 - gap] = picture[10:40, 160 + gap : 190 + gap] = 200
        listener(Stamped(picture, time_s, is_sound=False))
    return listener.late_s()


@pytest.mark.parametrize("late_s", [-0.12, 0, 0.08])
def test_claps_give_the_offset_within_a_frame(late_s):
    assert measured_late_s(MEETINGS_S + late_s) == pytest.approx(late_s, abs=1 / 60)


@pytest.mark.parametrize(
    ("heard_s", "advice"),
    [([], "0 claps"), (MEETINGS_S[:2], "2 claps"), (MEETINGS_S + np.array([-0.2, -0.1, 0.1, 0.2]), "disagree")],
)
def test_poor_claps_give_advice_and_no_figure(heard_s, advice):
    with pytest.raises(SidelineError, match=advice):
        measured_late_s(heard_s)
