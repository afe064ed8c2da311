"""Cameras that are plugged into the computer are read through OpenCV."""

import sys
from collections.abc import Generator
from typing import TYPE_CHECKING

import cv2
import numpy as np

from pipeline.errors import SidelineError
from pipeline.rig.feed import PictureTimes, Reading
from pipeline.rig.setup import CameraSetup
from pipeline.rig.stream import read_stream
from pipeline.texts import folded

if TYPE_CHECKING:
    from cv2_enumerate_cameras import CameraInfo

# OpenCV's headless wheel for Windows is built without Media Foundation.
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def _cameras() -> list["CameraInfo"]:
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
    found = [camera for camera in _cameras() if folded(camera.name) == folded(setup.source)]
    if not found and any(mark in setup.source for mark in "@?"):  # a mistyped address, which can hold a password
        raise SidelineError("The camera is not plugged in, or its address lacks a start such as rtsp://")
    if len(found) != 1:
        state = "is the name of several cameras; unplug the others" if found else "is not plugged in"
        raise SidelineError(f"The camera “{setup.source}” {state}")
    capture = cv2.VideoCapture(found[0].index, _BACKEND)
    _ask_for_mode(capture, setup)
    if not capture.isOpened():
        raise SidelineError(f"The camera “{setup.source}” cannot be opened")
    return capture


def _next_picture(capture: cv2.VideoCapture) -> np.ndarray:
    """Avoid `read`, which passes off an unfilled buffer as a picture when DirectShow times out."""
    if capture.grab():
        got, picture = capture.retrieve()
        if got:  # DirectShow leaves a monochrome camera's pictures with one channel
            return cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) if picture.ndim == 2 else picture
    raise SidelineError("The camera has stopped sending")


def read_camera(setup: CameraSetup) -> Generator[Reading]:
    """Yield the pictures of a plugged-in camera or of a stream, whichever the source names."""
    if "://" in setup.source:
        yield from read_stream(setup.source.strip())
        return
    capture, times = _open(setup), PictureTimes()
    try:
        while True:
            picture = _next_picture(capture)
            stamp_ms = capture.get(cv2.CAP_PROP_POS_MSEC)
            device_s, after_loss = times.place(stamp_ms / 1000 if stamp_ms >= 0 else None)
            yield Reading(picture, device_s, after_loss=after_loss)
    finally:
        capture.release()
