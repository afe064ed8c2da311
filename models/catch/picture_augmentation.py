"""The catch paper has four ways to alter a window's (frames, size, size, 3) RGB pictures, all frames alike."""

from collections.abc import Callable

import cv2
import numpy as np

# Each copy draws its amount from these ranges.
_CROPPED_SHARES = (0.75, 0.9)
_NOISE_LEVELS = (3, 10)


def mirror(pictures: np.ndarray, _: np.random.Generator) -> np.ndarray:
    return pictures[:, :, ::-1]


def crop(pictures: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Crop to between 75 and 90 % of each side."""
    size = pictures.shape[1]
    kept = round(size * rng.uniform(*_CROPPED_SHARES))
    top, left = rng.integers(size - kept + 1, size=2)
    return np.stack([cv2.resize(picture[top : top + kept, left : left + kept], (size, size)) for picture in pictures])


def noise(pictures: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    grain = rng.uniform(*_NOISE_LEVELS) * rng.standard_normal(pictures.shape)
    return (pictures + grain).clip(0, 255).astype(np.uint8)


def histogram(pictures: np.ndarray, _: np.random.Generator) -> np.ndarray:
    """Equalise the brightness and leave the colours."""
    planes = cv2.cvtColor(pictures.reshape(-1, *pictures.shape[2:]), cv2.COLOR_RGB2YCrCb)
    planes[..., 0] = cv2.equalizeHist(np.ascontiguousarray(planes[..., 0]))
    return cv2.cvtColor(planes, cv2.COLOR_YCrCb2RGB).reshape(pictures.shape)


PICTURE_AUGMENTATIONS: dict[str, Callable[[np.ndarray, np.random.Generator], np.ndarray]] = {
    augment.__name__: augment for augment in (mirror, crop, noise, histogram)
}
