"""Building a video's timestamp index, and refusing files that are not whole videos."""

from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideData

from pipeline.errors import FileError
from pipeline.media.container import media_errors, open_media, sound_track
from pipeline.media.index import FrameIndex

MAX_FRAMES = 5_000_000
MAX_PIXELS = 8192 * 4352
_FRAMES_CHECKED = 8
_CUT_SHORT = "is cut short; copy it from the camera again"
_Stamps = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Probe:
    index: FrameIndex
    width: int
    height: int
    has_sound: bool
    filmed_on: date
    tags: dict[str, str]
    notes: tuple[str, ...] = ()
    """What the user should know about a file that imports all the same, each to follow "NAME: "."""


def probe_video(path: Path) -> Probe:
    """Index `path` from its packets, decoding it all only if their stamps prove unreliable."""
    with media_errors(path), _open_video(path) as container:
        stream = container.streams.video[0]
        if stream.width * stream.height > MAX_PIXELS:
            raise FileError(path, f"is {stream.width}×{stream.height}; the limit is 8K")
        stamped = _packet_stamps(path, container)
        tick_s = float(stream.time_base or 0)
        aspect = float(stream.sample_aspect_ratio or 1)
        has_sound, filmed_on, tags = sound_track(container) is not None, _filmed_on(path, container), container.metadata
    with media_errors(path), open_media(path) as container:
        first = list(islice(container.decode(video=0), _FRAMES_CHECKED))
    if not first:
        raise FileError(path, "holds no picture that can be decoded")
    counted = stamped is None or [frame.pts for frame in first] != stamped[0][:_FRAMES_CHECKED].tolist()
    stamps, keyframes, key_stamps = _decoded_stamps(path) if counted or stamped is None else stamped
    turns, flipped = _orientation(first[0])
    width, height = first[0].width, first[0].height
    if turns % 2:
        width, height, aspect = height, width, 1 / aspect
    index = FrameIndex(stamps, tick_s, keyframes, key_stamps, counted, turns, flipped, aspect)
    return Probe(index, width, height, has_sound, filmed_on, tags)


def check_sound(path: Path) -> None:
    with media_errors(path), open_media(path) as container:
        if (stream := sound_track(container)) is None or next(container.decode(stream), None) is None:
            raise FileError(path, "holds no sound")


def _open_video(path: Path) -> InputContainer:
    if path.stat().st_size == 0:
        raise FileError(path, "is empty")
    try:
        container = open_media(path)
    except (av.InvalidDataError, av.EOFError, av.ArgumentError):
        with path.open("rb") as file:
            starts_like_mp4 = file.read(8)[4:] == b"ftyp"
        raise FileError(path, _CUT_SHORT if starts_like_mp4 else "is not a video") from None
    videos = container.streams.video
    if not videos or videos[0].disposition & av.stream.Disposition.attached_pic or not videos[0].codec_context:
        container.close()
        raise FileError(path, "has no video in it")
    return container


def _packet_stamps(path: Path, container: InputContainer) -> _Stamps | None:
    """Stamps, keyframes and their stamps, or None where packets lack stamps or share them."""
    video, size = container.streams.video[0], path.stat().st_size
    stamps: list[int | None] = []
    keys: list[int | None] = []
    packets, end_s = 0, 0.0
    for packet in container.demux():
        if packet.size == 0:
            continue
        if packet.pts is not None and packet.time_base:
            end_s = max(end_s, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        if packet.stream is not video:
            continue
        packets += 1
        if packets > MAX_FRAMES:
            raise FileError(path, f"has more than the limit of {MAX_FRAMES:,} frames; split it first")
        if packet.is_keyframe:
            keys.append(packet.pts)
        if not packet.is_discard:
            stamps.append(packet.pts)
    if _is_cut_short(container, size, end_s):
        raise FileError(path, _CUT_SHORT)
    if not stamps or not keys or None in stamps or len(set(stamps)) < len(stamps):
        return None
    ordered, key_stamps = np.sort(np.array(stamps, np.int64)), np.sort(np.array(keys, np.int64))
    keyframes = np.searchsorted(ordered, key_stamps)
    keyframes[0] = 0
    return ordered, keyframes, key_stamps


def _is_cut_short(container: InputContainer, size: int, end_s: float) -> bool:
    """Whether the file's header promises more than the file holds."""
    video = container.streams.video[0]
    if "mov" in container.format.name:
        entries = video.index_entries
        return len(entries) > 0 and entries[-1].pos + entries[-1].size > size
    if container.format.name == "avi":
        promised_s = float(video.frames * (video.time_base or 0))
    else:
        promised_s = (container.duration or 0) / av.time_base
    return 0 < end_s < promised_s - max(1.0, 0.01 * promised_s)


def _decoded_stamps(path: Path) -> _Stamps:
    with media_errors(path), open_media(path) as container:
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"
        frames = [(frame.pts, frame.key_frame) for frame in container.decode(stream)]
        step = max(round(1 / ((stream.guessed_rate or 25) * (stream.time_base or 1))), 1)
    own = [stamp for stamp, _ in frames]
    if None in own:
        return np.arange(len(own)) * step, np.zeros(1, np.int64), np.zeros(1, np.int64)
    raw = np.array(own, np.int64)
    values, uses = np.unique(raw, return_counts=True)
    usable = np.array([is_key for _, is_key in frames]) & np.isin(raw, values[uses == 1])
    usable[0] = True
    keyframes = np.flatnonzero(usable)
    order = np.arange(len(raw))
    increasing = np.maximum.accumulate(np.sort(raw) - order) + order
    return increasing, keyframes, raw[keyframes]


def _orientation(frame: av.VideoFrame) -> tuple[int, bool]:
    """Anticlockwise quarter turns, and whether to flip top and bottom first."""
    matrix = frame.side_data.get(SideData.DISPLAYMATRIX)
    if matrix is None:
        return 0, False
    a, b, _, c, d, *_ = np.frombuffer(bytes(matrix), np.int32).tolist()
    return round(frame.rotation / 90) % 4, a * d - b * c < 0


def _filmed_on(path: Path, container: InputContainer) -> date:
    try:
        filmed = datetime.fromisoformat(container.metadata.get("creation_time", ""))
        if filmed.year > 1990:  # cameras without a clock write 1904 or 1970
            return filmed.astimezone().date()
    except ValueError:
        pass
    return date.fromtimestamp(path.stat().st_mtime)
