"""Two small networks ship with Sideline: one finds people, and one finds a ball in flight."""

import os
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from resources import RESOURCES

WEIGHTS_VARIABLE = "SIDELINE_VISION_WEIGHTS"
"""This environment variable names another folder of weights, such as those that a benchmark holds clips out of."""
SIDES_MULTIPLE = 16
"""Both networks halve a picture four times, so its sides must be multiples of this."""


def weights_folder() -> Path:
    return Path(os.environ.get(WEIGHTS_VARIABLE) or RESOURCES / "weights")


@cache
def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pictures run side by side instead, which wastes no time on waiting
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def run_network(name: str, pixels: np.ndarray) -> np.ndarray:
    """Return the (channels, rows, columns) maps that a network makes of (height, width, channels) bytes."""
    height, width, _ = pixels.shape
    padded = np.pad(pixels, ((0, -height % SIDES_MULTIPLE), (0, -width % SIDES_MULTIPLE), (0, 0)))
    [maps] = _session(weights_folder() / f"{name}.onnx").run(None, {"pixels": padded[None]})
    return maps[0]


def peaks(heat: np.ndarray, least: float, most_peaks: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and columns of the highest cells that are higher than their neighbours, highest first."""
    rows, columns = np.nonzero((heat >= least) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    order = np.argsort(-heat[rows, columns])[:most_peaks]
    return rows[order], columns[order]
