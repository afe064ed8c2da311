"""A file's clock can restart or jump. This module finds where, to put its pictures and sound on one steady clock.

Joined camcorder files and recorded streams do this. FFmpeg itself follows the 33-bit wrap of MPEG's clock.
"""

from itertools import pairwise

import numpy as np

from pipeline.media.index import ASSUMED_RATE, Gap, Shift
from pipeline.media.scan import Packets

STREAM_FORMATS = ("mpegts", "mpeg", "flv")
"""These have no table of contents, so files can be joined end to end, and reading can start at any byte."""
MATROSKA = "matroska,webm"

_NEAR_PACKETS = 75  # the sound of a gap lies within this many pictures of it
_RECENT_PACKETS = 200  # enough to tell a part's frame rate by
_REORDERED = 16  # no codec shows a frame further than this from its place in the file
_STEP_BACK_S = 0.2  # less than this between keyframes is a camera's jitter
_JOIN_S = 1.0  # in a stream, a longer gap that ends at a keyframe is a join, and others are lost packets
_JUMP_S = 10.0  # FFmpeg's own limit for a gap that can be real
_SILENT_JUMP_S = 60.0  # with no sound to tell by, a gap may be a still scene that the camera did not repeat
_JUMP_FRAMES = 10  # in a time-lapse, seconds between frames are usual
_SOUND_JUMP_S = 0.5
_INTERLEAVE_S = 3.0  # how far apart in time the picture and sound that lie together in a file can be


def restart_shifts(pictures: Packets, format_name: str) -> np.ndarray:
    """Return the (packets,) ticks to add to each packet's stamps, so that every part follows on from the one before."""
    shifts = np.zeros(len(pictures), np.int64)
    starts = _restarts(pictures, format_name)
    if not starts:
        return shifts
    shown = np.where(np.isnan(pictures.pts), pictures.dts, pictures.pts)
    decoded = _filled(pictures.dts)
    for start, end in pairwise([*starts, len(pictures)]):
        before = slice(max(start - _REORDERED, 0), start)
        step = _usual_step(shown[: start + 1][-_RECENT_PACKETS:], pictures.tick_s)
        if pictures.is_key[start]:
            first = np.nanmin(shown[start:end][:_REORDERED])
            shift = np.nanmax(shown[before] + shifts[before], initial=-np.inf) + step - first
        else:  # frames from either side of the jump are shown among each other
            shift = decoded[start - 1] + shifts[start - 1] + step - decoded[start]
        shifts[start:end] = round(shift) if np.isfinite(shift) else shifts[start - 1]
    return shifts


def _restarts(pictures: Packets, format_name: str) -> list[int]:
    """Return the packets at which the stamps stop being in order."""
    if format_name == MATROSKA:  # it has no decoding times, but a keyframe is shown after the packets before it
        is_restart = pictures.is_key[1:] & (np.diff(pictures.pts) < 0)
    elif format_name in STREAM_FORMATS:
        decoded = _filled(pictures.dts)
        steps_s = np.diff(decoded) * pictures.tick_s
        # Where only the order of decoding lags behind a jump ahead, the stamps are in order all the same.
        leaps = (decoded[1:] - np.fmax(pictures.pts, decoded)[:-1]) * pictures.tick_s > _JUMP_S
        for at in np.flatnonzero(leaps):
            leaps[at] = not (pictures.pts[max(at - _REORDERED, 0) : at + 1] >= decoded[at + 1]).any()
        is_restart = np.where(pictures.is_key[1:], steps_s < 0, (steps_s < -_STEP_BACK_S) | leaps)
    else:
        return []
    return (np.flatnonzero(is_restart) + 1).tolist()


def find_gaps(stamps: np.ndarray, pictures: Packets, shifts: np.ndarray, sound: Packets, format_name: str) -> list[Gap]:
    """Find `FrameIndex.gaps` from the frames' increasing stamps. Time that the sound plays through is real."""
    steps, tick_s = np.diff(stamps), pictures.tick_s
    is_stream = format_name in STREAM_FORMATS
    least_s = _JOIN_S if is_stream else _JUMP_S
    if steps.max(initial=0) * tick_s <= least_s:
        return []
    usual = _usual_step(stamps, tick_s)
    gaps = []
    for before in np.flatnonzero(steps > max(least_s / tick_s, _JUMP_FRAMES * usual)).tolist():
        packet = _packet_of(stamps[before + 1], pictures, shifts)
        if is_stream:
            longest_s = _JOIN_S if pictures.is_key[packet] else _JUMP_S
        else:
            longest_s = _JUMP_S if len(sound) else _SILENT_JUMP_S
        start_s, end_s = (stamps[before : before + 2] - shifts[packet]) * tick_s
        if end_s - start_s > longest_s and not _sound_plays(start_s, end_s, sound, pictures, packet):
            gaps.append(Gap(before + 1, int(steps[before]) - usual))
    return gaps


def _sound_plays(start_s: float, end_s: float, sound: Packets, pictures: Packets, packet: int) -> bool:
    """Return whether the sound that lies near picture `packet` in the file fills most of the time from start to end."""
    first, last = pictures.positions[np.clip([packet - _NEAR_PACKETS, packet + _NEAR_PACKETS], 0, len(pictures) - 1)]
    near = slice(sound.positions.searchsorted(first), sound.positions.searchsorted(last, side="right"))
    times_s = sound.pts[near] * sound.tick_s
    heard = np.count_nonzero((start_s < times_s) & (times_s < end_s))
    heard_s = heard * sound.usual_duration * sound.tick_s
    return bool(heard_s > (end_s - start_s) / 2)


def shifts_by_position(pictures: Packets, shifts: np.ndarray) -> list[Shift]:
    """Work out `FrameIndex.picture_shifts` from each packet's shift."""
    return [Shift(int(pictures.positions[at]), int(shifts[at])) for at in np.flatnonzero(np.diff(shifts)) + 1]


def sound_shifts(
    sound: Packets, pictures: Packets, shifts: np.ndarray, stamps: np.ndarray, gaps: list[Gap]
) -> list[Shift]:
    """Find `FrameIndex.sound_shifts`. Where the sound's clock jumps with the picture's, both move by the same time."""
    starts_s = _filled(sound.pts) * sound.tick_s
    ends_s = starts_s + np.minimum(sound.durations, 2 * sound.usual_duration) * sound.tick_s
    steps_s = np.diff(starts_s)
    breaks = (np.flatnonzero((steps_s < 0) | (starts_s[1:] - ends_s[:-1] > _SOUND_JUMP_S)) + 1).tolist()
    if not len(sound) or not (breaks or gaps or shifts.any()):
        return []
    moves_s = _picture_moves_s(pictures, shifts, stamps, gaps)
    picture_times_s = _filled(pictures.pts) * pictures.tick_s + moves_s
    if np.isnan(picture_times_s).all():
        return []
    reach = round(_INTERLEAVE_S / pictures.tick_s / _usual_step(stamps, pictures.tick_s)) + 1
    found, move_s = [], 0.0
    for start in [0, *breaks]:
        packet = min(int(pictures.positions.searchsorted(sound.positions[start])), len(pictures) - 1)
        # Sound can lie a little before or after its pictures, and so on the other side of their jump.
        choices_s = np.unique(moves_s[max(packet - reach, 0) : packet + reach])
        follows_s = ends_s[start - 1] + move_s - starts_s[start] if start else 0.0
        choices_s = choices_s[np.abs(starts_s[start] + choices_s - picture_times_s[packet]) < _JUMP_S]
        if start and len(choices_s) > 1:  # sound does not go back over itself
            onward_s = choices_s[choices_s > follows_s - _SOUND_JUMP_S]
            choices_s = onward_s if len(onward_s) else choices_s
        if len(choices_s):
            new_move_s = float(choices_s[np.abs(choices_s - follows_s).argmin()])
        elif follows_s < move_s and starts_s[start] + move_s < np.nanmax(picture_times_s):
            new_move_s = move_s  # a real pause, in a file that keeps its sound far from its pictures
        else:  # only the sound's clock jumped
            new_move_s = follows_s if np.isfinite(follows_s) else move_s
        if new_move_s != move_s:
            move_s = new_move_s
            found.append(Shift(int(sound.positions[start]), round(move_s / sound.tick_s)))
    return found


def _picture_moves_s(pictures: Packets, shifts: np.ndarray, stamps: np.ndarray, gaps: list[Gap]) -> np.ndarray:
    """Return the (packets,) seconds from each packet's own time to its time on the steady clock."""
    gap_ends = [stamps[gap.frame] for gap in gaps]
    skipped = np.cumsum([0, *(gap.ticks for gap in gaps)])
    gaps_before = np.searchsorted(gap_ends, _filled(pictures.pts) + shifts, side="right")
    return (shifts - skipped[gaps_before]) * pictures.tick_s


def _packet_of(stamp: int, pictures: Packets, shifts: np.ndarray) -> int:
    return int(np.nan_to_num(np.abs(pictures.pts + shifts - stamp), nan=np.inf).argmin())


def _usual_step(stamps: np.ndarray, tick_s: float) -> int:
    steps = np.diff(np.sort(stamps))
    steps = steps[steps > 0]
    return max(round(np.median(steps) if len(steps) else 1 / ASSUMED_RATE / tick_s), 1)


def _filled(stamps: np.ndarray) -> np.ndarray:
    """Return the stamps, with the last known one standing in for each that is NaN."""
    return stamps[np.maximum.accumulate(np.where(np.isnan(stamps), 0, np.arange(len(stamps))))]
