import numpy as np
import pytest

from models.catch.picture_augmentation import PICTURE_AUGMENTATIONS
from models.catch.sound_augmentation import SOUND_AUGMENTATIONS


@pytest.mark.parametrize("name", ["shift", "gain", "noise", "stretch"])
def test_altered_sound_keeps_its_length_its_range_and_the_touch_near_its_place(name):
    wave = np.zeros(50_000, np.float32)
    wave[12_500:12_600], wave[40_000:40_100] = 1, -0.5
    altered = SOUND_AUGMENTATIONS[name](wave, np.random.default_rng(1))
    assert altered.shape == wave.shape and np.abs(altered).max() <= 1 and not np.allclose(altered, wave)
    assert abs(int(altered.argmax()) - 12_500) <= 2600


@pytest.mark.parametrize("name", ["mirror", "crop", "noise", "histogram"])
def test_a_still_scene_is_altered_and_stays_still(name):
    scene = np.random.default_rng(0).integers(90, 160, (50, 50, 3), np.uint8)
    altered = PICTURE_AUGMENTATIONS[name](np.stack([scene] * 5), np.random.default_rng(1))
    assert (altered.shape, altered.dtype) == ((5, 50, 50, 3), np.uint8) and (altered[0] != scene).any()
    assert np.abs(altered[0].astype(int) - altered[4]).mean() <= (12 if name == "noise" else 0)
