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
    # Pictures run side by side instead. Threads within one small picture would double its processor time by waiting.
    options.intra_op_num_threads = 1
    cv2.setNumThreads(1)
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def run_network(name: str, pixels: np.ndarray) -> np.ndarray:
    """Return the (channels, rows, columns) maps that a network makes of (height, width, channels) bytes."""
    height, width, channels = pixels.shape
    padded = np.zeros((channels, height + -height % SIDES_MULTIPLE, width + -width % SIDES_MULTIPLE), np.float32)
    padded[:, :height, :width] = pixels.transpose(2, 0, 1)
    [maps] = _session(weights_folder() / f"{name}.onnx").run(None, {"pixels": padded[None]})
    return maps[0]


def peaks(heat: np.ndarray, least: float, most_peaks: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and columns of the highest cells that are higher than their neighbours, highest first."""
    rows, columns = np.nonzero((heat >= least) & (heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    order = np.argsort(-heat[rows, columns])[:most_peaks]
    return rows[order], columns[order]
