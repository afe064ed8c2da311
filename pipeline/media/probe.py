"""Probing builds a video's timestamp index, and refuses files that are not whole videos."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.sidedata.sidedata import Type as SideData

from pipeline.errors import FileError
from pipeline.media import clock
from pipeline.media.container import media_errors, open_media, picture_track, sound_track
from pipeline.media.index import NEARLY_SQUARE, FrameIndex, Shift
from pipeline.media.joins import Joins, find_joins
from pipeline.media.numbering import number_frames
from pipeline.media.scan import Packets, scan_packets
from pipeline.media.slow_motion import slowdown_of, sound_stretch_of
from pipeline.media.sound import has_sound
from pipeline.media.truncation import is_cut_short
from pipeline.texts import counted

MAX_PIXELS = 8192 * 4352
MAX_HOURS = 24
_CUT_SHORT = "is cut short; copy it from the camera again"
_SIGNATURES = (b"\x1a\x45\xdf\xa3", b"FLV\x01")
"""Matroska and FLV files begin with these bytes."""
_FORMATS_WITHOUT_CONTENTS = (*clock.STREAM_FORMATS, clock.MATROSKA)
"""These have no list of their frames, so FFmpeg drops a damaged stretch without a word."""
_MOST_UNREAD_SHARE = 0.25  # a table of contents or tags at the end take far less
_LEAST_FRAMES_JUDGED = 50
_MOST_STRETCH = 4
_STEADY_SHARE = 0.9  # of the steps between frames, in a video whose rate is constant
_STEADY_WITHIN = 0.1  # of the usual step
_LAST_UNSET_YEAR = 1990  # cameras without a clock write 1904 or 1970


@dataclass(frozen=True)
class Probe:
    """A probe says what a video holds. Its width and height are as shown: upright, with square pixels."""

    index: FrameIndex
    width: int
    height: int
    has_sound: bool
    filmed_on: date
    tags: dict[str, str]
    notes: tuple[str, ...] = ()
    """It says what the user should know about a file that imports all the same, each to follow "NAME: "."""


def probe_video(path: Path) -> Probe:
    """Index `path` from its packets, decoding it all only if their stamps prove unreliable."""
    with media_errors(path):
        joins = find_joins(path)
    with media_errors(path), _open(path, joins) as container:
        video = picture_track(container)
        if video is None:
            raise FileError(path, "has no video in it")
        if video.cctx.width * video.cctx.height > MAX_PIXELS:
            raise FileError(path, f"is {video.cctx.width}×{video.cctx.height}; the limit is 8K")
        pictures, sound = scan_packets(path, container, video)
        if is_cut_short(path, container, video, max(pictures.end_s, sound.end_s)):
            raise FileError(path, _CUT_SHORT)
        format_name = container.format.name
        shifts = clock.restart_shifts(pictures, format_name)
        index, first = number_frames(path, video, pictures, shifts, joins)
        gaps = clock.find_gaps(index.stamps, pictures, shifts, sound, format_name)
        turns, flipped = _orientation(first)
        width, height = round(first.width * _pixel_aspect(video)), first.height
        if turns % 2:
            width, height = height, width
        index = replace(
            index,
            quarter_turns=turns,
            flipped=flipped,
            size=[width, height],
            gaps=gaps,
            sound_shifts=clock.sound_shifts(sound, pictures, shifts, index.stamps, gaps),
        )
        if (hours := index.duration_s / 3600) > MAX_HOURS:
            raise FileError(path, f"lasts {hours:,.0f} hours by its stamps; the limit is {MAX_HOURS}")
        if (slowdown := slowdown_of(video.metadata | container.metadata, index.frame_s)) != 1:
            stretch = sound_stretch_of(slowdown, index.duration_s, sound.end_s - index.start_s)
            index = replace(index, slowdown=slowdown, sound_stretch=stretch)
        if format_name == "avi" and not index.restamped and len(sound):
            index = replace(index, sound_shifts=_avi_sound_shifts(index, pictures, sound))
        notes = _notes(index, sound, format_name) + _unread_note(path, joins, pictures, sound, format_name)
        is_heard = sound_track(container) is not None
        return Probe(index, width, height, is_heard, _filmed_on(path, container), container.metadata, notes)


def check_sound(path: Path) -> None:
    if not has_sound(path):
        raise FileError(path, "holds no sound")


def _open(path: Path, joins: Joins) -> InputContainer:
    if path.stat().st_size == 0:
        raise FileError(path, "is empty")
    try:
        return open_media(path, joins.mends)
    except (av.InvalidDataError, av.EOFError, av.ArgumentError):
        with path.open("rb") as file:
            start = file.read(12)
        if start[4:8] == b"ftyp":
            raise FileError(path, _CUT_SHORT) from None
        if start.startswith(_SIGNATURES) or start.endswith(b"AVI "):
            raise FileError(path, "is damaged at its very start; copy it from the camera again") from None
        raise FileError(path, "is not a video") from None


def _avi_sound_shifts(index: FrameIndex, pictures: Packets, sound: Packets) -> list[Shift]:
    """An AVI file's sound starts with its first packet, which FFmpeg's guess puts before the first frame."""
    lag_s = index.start_s - float(pictures.dts[0]) * pictures.tick_s
    return [Shift(0, round(lag_s / sound.tick_s))] if lag_s > 0 else []


def _pixel_aspect(video: av.VideoStream) -> float:
    """Return the width of a stored pixel over its height."""
    if video.cctx.name == "h263":
        return 1  # its decoder reports a television's 12:11 for every file, but the phones that write it film square
    aspect = float(video.sample_aspect_ratio or 1)
    return aspect if abs(aspect - 1) > NEARLY_SQUARE and 1 / _MOST_STRETCH <= aspect <= _MOST_STRETCH else 1


def _orientation(frame: av.VideoFrame) -> tuple[int, bool]:
    """Return the anticlockwise quarter turns, and whether to flip top and bottom first."""
    side_data = frame.side_data.get(SideData.DISPLAYMATRIX)
    if side_data is None:
        return 0, False
    matrix = np.frombuffer(bytes(side_data), np.int32).reshape(3, 3)
    return round(frame.rotation / 90) % 4, bool(np.linalg.det(matrix[:2, :2]) < 0)


def _notes(index: FrameIndex, sound: Packets, format_name: str) -> tuple[str, ...]:
    notes = []
    if len(index.damaged) == 1:
        notes.append(f"1 frame is damaged (frame {index.damaged[0]}), and those just after it may look wrong")
    elif index.damaged:
        notes.append(f"{len(index.damaged):,} frames are damaged, from frame {index.damaged[0]}")
    # MP4 and AVI list every frame that was stored, so a longer step there is the camera's own timing.
    if format_name in _FORMATS_WITHOUT_CONTENTS and not index.damaged and (lost := _lost_frames(index)):
        notes.append(f"{counted(lost, 'frame')} {'is' if lost == 1 else 'are'} damaged or missing, and left out")
    if sound.is_broken.any():
        notes.append(f"its sound is damaged in {counted(int(sound.is_broken.sum()), 'packet')}")
    if jumps := len(index.picture_shifts) + len(index.gaps):
        notes.append(f"its clock jumps in {counted(jumps, 'place')}; the parts are played one after another")
    if index.slowdown != 1:
        notes.append(f"is slow motion, at 1/{index.slowdown:.3g} of real speed; models and reels take it in real time")
    return tuple(notes)


def _unread_note(path: Path, joins: Joins, pictures: Packets, sound: Packets, format_name: str) -> tuple[str, ...]:
    """FFmpeg can take damage for the end of a file that has no table of contents."""
    if joins.unread_parts:
        return (
            f"joins files with different tracks or codecs, so {counted(joins.unread_parts, 'part')} cannot be read",
        )
    if format_name not in _FORMATS_WITHOUT_CONTENTS or len(pictures) < _LEAST_FRAMES_JUDGED:
        return ()
    unread = 1 - max(pictures.positions.max(), sound.positions.max(initial=0)) / path.stat().st_size
    return (f"its last {unread:.0%} holds nothing that can be read",) if unread > _MOST_UNREAD_SHARE else ()


def _lost_frames(index: FrameIndex) -> int:
    """Return how many frames a video of constant rate lacks."""
    steps = np.diff(index.times_s) / index.frame_s
    if np.count_nonzero(np.abs(steps - 1) < _STEADY_WITHIN) < _STEADY_SHARE * len(steps):
        return 0
    return int(np.maximum(steps.round() - 1, 0).sum())


def _filmed_on(path: Path, container: InputContainer) -> date:
    try:
        filmed = datetime.fromisoformat(container.metadata.get("creation_time", ""))
        if filmed.year > _LAST_UNSET_YEAR:
            return filmed.astimezone().date()
    except (ValueError, OverflowError):
        pass
    return date.fromtimestamp(path.stat().st_mtime)
