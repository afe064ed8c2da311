import numpy as np
import pytest

from pipeline.media.downmix import Downmix
from pipeline.media.sound import read_sound
from tests.support.awkward import make_part, source_of

TIMES_S = np.arange(24_000) / 24_000
CLICK = np.cos(2 * np.pi * 3000 * TIMES_S) * (np.abs(TIMES_S - 0.5) < 0.004)


def mixed(*channels):
    downmix = Downmix()
    blocks = np.array_split(np.array(channels, np.float32), 48, axis=1)
    return np.concatenate([downmix.mono(block) for block in blocks])


@pytest.mark.parametrize(
    ("name", "gains", "level"),
    [
        ("a.mov", (1, 1), 1),
        ("a.mov", (1, -1), 1),
        ("a.mp4", (1, -0.6), 0.8),
        ("a.mts", (1, 1, -1, 0, -1, 0), 1),
        ("a.mov", (0, 0, 1, 0, 0, 0), 0.5),
    ],
)
def test_a_click_keeps_its_level_whatever_the_phase_of_its_channels(tmp_path, name, gains, level):
    samples = read_sound(source_of(make_part(tmp_path / name, gains=gains)), 2.5, 1, 24_000)
    assert np.abs(samples[12_100:12_400]).max() == pytest.approx(0.8 * level, rel=0.15)


def test_ordinary_stereo_gives_the_plain_mean():
    left, right = 0.01 * np.random.default_rng(0).standard_normal((2, 24_000)) + [CLICK, 0.5 * CLICK]
    assert mixed(left, right) == pytest.approx((left + right) / 2, abs=1e-6)


@pytest.mark.parametrize("hum_sign", [1, -1])
def test_a_click_survives_a_louder_hum_of_the_other_phase(hum_sign):
    hum = 0.7 * np.sin(2 * np.pi * 50 * TIMES_S)
    samples = mixed(hum + 0.2 * CLICK, hum_sign * (hum - 0.2 * CLICK))
    sharpness = np.abs(np.diff(samples))
    assert sharpness[11_900:12_100].max() > 0.1
    assert np.delete(sharpness, np.s_[11_890:12_110]).max() < 0.03, "turning a channel over must not click"
