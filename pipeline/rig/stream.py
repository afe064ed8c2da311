"""Network cameras and other streams are read through PyAV. No message repeats an address, which can hold a password."""

import math
import time
import warnings
from collections.abc import Generator, Iterator
from contextlib import suppress
from urllib.parse import urlsplit

import av

from pipeline.errors import SidelineError
from pipeline.rig.feed import PictureTimes, Reading

_TIMEOUT_S = 3.0
_OPTIONS = {"rtsp_flags": "prefer_tcp"}  # over UDP, a busy network loses parts of pictures
warnings.filterwarnings("ignore", ".*rtsp_flags", av.error.UnusedOptionWarning)  # other protocols have no use for it
_GAIN_S = 0.02  # a picture that is less late than all before it by this much is still part of the backlog
_LEVEL_FOR_S = 0.25
_LONGEST_BACKLOG_S = 3.0


def read_stream(url: str) -> Generator[Reading]:
    opened = False
    try:
        with av.open(url, options=_OPTIONS, timeout=_TIMEOUT_S) as container:
            if container.streams.video:
                opened = True
                yield from _after_backlog(_readings(container))
    except (av.FFmpegError, OSError):
        pass  # its text would give the address away
    raise SidelineError("The camera has stopped sending" if opened else f"{_camera_at(url)} cannot be opened")


def _camera_at(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        # A password with / or # in it ends the host early, and its first part would be taken for the host.
        if parts.hostname and url.count("@") == parts.netloc.count("@"):
            return f"The camera “{parts.hostname}”"
    return "The camera's stream"


def _readings(container: av.container.InputContainer) -> Iterator[Reading]:
    stream, times = container.streams.video[0], PictureTimes()
    # Motion JPEG over HTTP and bare H.264 carry no times, and FFmpeg would make some up at 25 fps.
    has_times = av.format.Flags.no_timestamps not in av.format.Flags(container.format.flags)
    # H.264 and its kind send "no change" for a still scene, which decodes to exactly the same picture.
    sends_changes = not stream.cctx.codec.intra_only
    for packet in container.demux(stream):
        try:
            frames = stream.decode(packet)
        except av.InvalidDataError:  # it leaves a gap, which counts as a dropped frame
            continue
        for frame in frames:
            device_s, after_loss = times.place(frame.time if has_times else None)
            may_repeat = sends_changes and (times.from_device or not has_times)
            yield Reading(frame.to_ndarray(format="bgr24"), device_s, after_loss=after_loss, may_repeat=may_repeat)


def _after_backlog(readings: Iterator[Reading]) -> Iterator[Reading]:
    """Pictures pile up while a stream is being opened, and then come in a rush that would pass for a higher rate."""
    least_delay_s = math.inf
    started_s = gained_s = time.monotonic()
    for reading in readings:
        now_s = time.monotonic()
        if (delay_s := now_s - reading.device_s) < least_delay_s - _GAIN_S:
            least_delay_s, gained_s = delay_s, now_s
        if now_s - gained_s > _LEVEL_FOR_S or now_s - started_s > _LONGEST_BACKLOG_S:
            break
    yield from readings
