"""Few real places are to be had, so each example is seen through another camera: its crop, colours and quality vary."""

import cv2
import numpy as np
from numpy.random import Generator

from pipeline.vision.camera import moved

_MOST_TILT_DEG = 8
_KEPT_INSIDE = 0.85  # the other crops may show black beyond the picture, as stabilised video does
_GREY = np.full((3, 3), 1 / 3)


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def crop_matrix(rng: Generator, pixels: np.ndarray, around: np.ndarray, scale: float, side: int) -> np.ndarray:
    """Return the (3, 3) matrix onto a square crop, perhaps mirrored, that has the place `around` somewhere in it."""
    matrix = np.eye(3)
    matrix[:2] = cv2.getRotationMatrix2D((0, 0), rng.normal(0, _MOST_TILT_DEG / 3), scale)
    matrix[0] *= rng.choice([-1, 1]) * log_uniform(rng, 0.85, 1.18)
    matrix[:2, 2] = rng.uniform(0.1, 0.9, 2) * side - matrix[:2, :2] @ around
    if rng.random() < _KEPT_INSIDE:
        corners = moved(np.array([(0, 0), pixels.shape[1::-1]]), matrix)
        overhang_before, overhang_after = corners.min(axis=0).clip(0), (side - corners.max(axis=0)).clip(0)
        matrix[:2, 2] += overhang_after - overhang_before
    return matrix


def colour_matrix(rng: Generator) -> np.ndarray:
    """Return a (3, 4) matrix for `cv2.transform` that changes hue, saturation, contrast and brightness."""
    mixing = np.eye(3)[rng.permutation(3)] if rng.random() < 0.4 else np.eye(3)
    saturation = rng.uniform(0.3, 1.4)
    contrast = log_uniform(rng, 0.55, 1.35)
    mixing = (saturation * mixing + (1 - saturation) * _GREY) * contrast * rng.uniform(0.88, 1.12, (3, 1))
    return np.column_stack([mixing, np.full(3, 110 * (1 - contrast) + rng.normal(0, 18))])


def degraded(rng: Generator, pictures: list[np.ndarray]) -> list[np.ndarray]:
    """Return the pictures as one worse camera would give them: in other colours, blurred, noisy and compressed."""
    colours = colour_matrix(rng)
    blur_px = rng.uniform(0.4, 1.3) if rng.random() < 0.3 else 0
    noise = rng.uniform(1, 6) if rng.random() < 0.2 else 0
    quality = int(rng.integers(25, 90)) if rng.random() < 0.6 else 0
    result = []
    for picture in pictures:
        picture = cv2.transform(picture, colours)
        if blur_px:
            picture = cv2.GaussianBlur(picture, (0, 0), blur_px)
        if noise:
            grain = rng.standard_normal((*picture.shape[:2], 1), np.float32) * noise
            picture = (picture + grain).clip(0, 255).astype(np.uint8)
        if quality:
            _, packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
            picture = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
        result.append(picture)
    return result
