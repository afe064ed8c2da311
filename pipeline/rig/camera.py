"""Cameras and streams, through OpenCV."""

import sys
import time
from collections.abc import Generator
from typing import Any
from urllib.parse import urlsplit

import cv2
import numpy as np

from pipeline.errors import SidelineError
from pipeline.rig.feed import Reading
from pipeline.rig.setup import CameraSetup
from pipeline.texts import folded

# OpenCV's headless wheel for Windows is built without Media Foundation.
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
_TIMEOUT_MS = 3000


def _cameras() -> list[Any]:
    from cv2_enumerate_cameras import enumerate_cameras

    return list(enumerate_cameras(_BACKEND))


def camera_names() -> list[str]:
    return list(dict.fromkeys(camera.name for camera in _cameras()))


def _ask_for_mode(capture: cv2.VideoCapture, setup: CameraSetup) -> None:
    jpeg = cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")  # raw pictures outrun USB 2 at 60 fps
    size = (cv2.CAP_PROP_FRAME_WIDTH, setup.width), (cv2.CAP_PROP_FRAME_HEIGHT, setup.height)
    rate = cv2.CAP_PROP_FPS, setup.rate
    # DirectShow forgets the format at each new rate or size. Elsewhere the format and size decide the rates on offer.
    for setting in (rate, *size, jpeg) if _BACKEND == cv2.CAP_DSHOW else (jpeg, *size, rate):
        capture.set(*setting)


def _open(setup: CameraSetup) -> cv2.VideoCapture:
    if "://" in setup.source:
        timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, _TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC, _TIMEOUT_MS]
        capture, name = cv2.VideoCapture(setup.source, cv2.CAP_FFMPEG, timeouts), urlsplit(setup.source).hostname
    else:
        found = [camera for camera in _cameras() if folded(camera.name) == folded(setup.source)]
        if len(found) != 1:
            state = "is the name of several cameras; unplug the others" if found else "is not plugged in"
            raise SidelineError(f"The camera “{setup.source}” {state}")
        capture, name = cv2.VideoCapture(found[0].index, _BACKEND), setup.source
        _ask_for_mode(capture, setup)
    if not capture.isOpened():
        raise SidelineError(f"The camera “{name}” cannot be opened")
    return capture


def _has_times(setup: CameraSetup, capture: cv2.VideoCapture) -> bool:
    """Motion JPEG over HTTP carries none, and FFmpeg makes some up at 25 fps."""
    is_jpeg = int(capture.get(cv2.CAP_PROP_FOURCC)) == cv2.VideoWriter.fourcc(*"MJPG")
    return not (is_jpeg and setup.source.lower().startswith(("http://", "https://")))


def _next_picture(capture: cv2.VideoCapture) -> np.ndarray:
    """Not by `read`, which passes off an unfilled buffer as a picture when DirectShow times out."""
    if capture.grab():
        got, picture = capture.retrieve()
        if got:  # DirectShow leaves a monochrome camera's pictures with one channel
            return cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) if picture.ndim == 2 else picture
    raise SidelineError("The camera has stopped sending")


def read_camera(setup: CameraSetup) -> Generator[Reading]:
    capture = _open(setup)
    try:
        stamp_s, was_stamped, has_times = -1.0, True, _has_times(setup, capture)
        while True:
            picture = _next_picture(capture)
            before_s, stamp_s = stamp_s, capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            stamped = has_times and stamp_s > before_s  # some drivers give no times, and arrival must then do
            # On Windows before Python 3.13, the monotonic clock's steps of 16 ms would look like dropped frames.
            yield Reading(picture, stamp_s if stamped else time.perf_counter(), after_loss=stamped != was_stamped)
            was_stamped = stamped
    finally:
        capture.release()
