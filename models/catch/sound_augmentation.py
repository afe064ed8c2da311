"""The catch paper has four ways to alter a waveform that is scaled to [−1, 1]."""

from collections.abc import Callable

import numpy as np

from pipeline.catch.attempts import WINDOW_BEFORE_S
from pipeline.catch.windows import WINDOW_S

# Each copy draws its amount from these ranges.
_SHIFTS_S = (-0.1, 0.1)
_GAINS = (0.5, 1.5)
_NOISE_LEVELS = (0.001, 0.01)
_STRETCHES = (0.85, 1.15)


def _resampled(wave: np.ndarray, positions: np.ndarray) -> np.ndarray:
    return np.interp(positions, np.arange(len(wave)), wave, left=0, right=0)


def shift(wave: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shift by up to 0.1 s either way."""
    return _resampled(wave, np.arange(len(wave)) + round(rng.uniform(*_SHIFTS_S) / WINDOW_S * len(wave)))


def gain(wave: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.clip(wave * rng.uniform(*_GAINS), -1, 1)


def noise(wave: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.clip(wave + rng.uniform(*_NOISE_LEVELS) * rng.standard_normal(len(wave), np.float32), -1, 1)


def stretch(wave: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Stretch by up to 15 %, around the key frame so that the touch stays in place."""
    key = WINDOW_BEFORE_S / WINDOW_S * len(wave)
    return _resampled(wave, key + (np.arange(len(wave)) - key) * rng.uniform(*_STRETCHES))


SOUND_AUGMENTATIONS: dict[str, Callable[[np.ndarray, np.random.Generator], np.ndarray]] = {
    augment.__name__: augment for augment in (shift, gain, noise, stretch)
}
