"""The timestamp index is the one answer to which picture is frame N, and when it shows."""

import json
import zlib
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

ASSUMED_RATE = 25
"""A video that does not tell its rate is taken to have this many frames a second."""
NEARLY_SQUARE = 0.005
"""A pixel this close to square is square: encoders leave such ratios when they round a size to even numbers."""
_ROUNDING_S = 1e-9


class Shift(NamedTuple):
    """From the byte at `position` on, `ticks` are added to a track's stamps."""

    position: int
    ticks: int


class Gap(NamedTuple):
    """Just before `frame`, the clock leaps `ticks` in which no time passed."""

    frame: int
    ticks: int


class Mend(NamedTuple):
    """At `position`, FFmpeg is shown these bytes in place of the file's own."""

    position: int
    hex: str


class Setup(NamedTuple):
    """From the byte at `position` on, a track's decoder needs these settings, which FFmpeg calls extradata."""

    position: int
    hex: str


_PAIRS = {
    "picture_shifts": Shift,
    "gaps": Gap,
    "sound_shifts": Shift,
    "mends": Mend,
    "picture_setups": Setup,
    "sound_setups": Setup,
}
"""These fields of an index are lists of pairs, which JSON gives back as bare lists."""


@dataclass(frozen=True, eq=False)
class FrameIndex:
    """An index holds what importing learned about a video. Those of format 1 lack the fields that have defaults."""

    stamps: np.ndarray
    """These are (frames,) increasing presentation times, in ticks."""
    tick_s: float
    keyframes: np.ndarray
    """These are (k,) numbers of the frames at which decoding can start; the first is 0."""
    key_stamps: np.ndarray
    """With these (k,) stamps, those frames leave the decoder."""
    counted: bool
    """It says whether the file's own stamps are unusable, so that frames are counted from a keyframe."""
    quarter_turns: int
    """So many anticlockwise turns, made after any flip, bring the picture upright."""
    flipped: bool
    pixel_aspect: float
    """It says what the recording's width must be multiplied by to be shown. It is 1 wherever `size` is known."""
    size: list[int] | None = None
    """The width and height are as shown: upright, and with square pixels."""
    track: int = 0
    """It says which of the file's video tracks holds the pictures."""
    damaged: list[int] = field(default_factory=list)
    """These frames are known to be damaged."""
    starts_broken: bool = False
    """It says whether the first keyframe is lost, so that the frames after it must be shown without it."""
    restamped: bool = False
    """It says whether packets are given stamps as they are read, since the file stores no times of showing."""
    key_positions: list[int] = field(default_factory=list)
    """This is the byte at which each keyframe lies, for a file in which a stamp cannot be sought."""
    picture_shifts: list[Shift] = field(default_factory=list)
    """These make each part follow on from the last, where the clock restarts."""
    gaps: list[Gap] = field(default_factory=list)
    """It says where the clock jumps ahead."""
    sound_shifts: list[Shift] = field(default_factory=list)
    """These keep the sound track in step with the pictures."""
    mends: list[Mend] = field(default_factory=list)
    """These let FFmpeg read on past the headers of joined files."""
    picture_setups: list[Setup] = field(default_factory=list)
    sound_setups: list[Setup] = field(default_factory=list)
    """Each joined part has one of these and of `picture_setups`, if the parts were encoded differently."""
    slowdown: float = 1.0
    """It says how many seconds the file takes to play one second of real time."""
    sound_stretch: float = 1.0
    """It says how many seconds of the pictures one second of the sound track goes with."""

    def __len__(self) -> int:
        return len(self.stamps)

    @cached_property
    def times_s(self) -> np.ndarray:
        """Return (frames,) seconds of playing from the first frame."""
        return (_without_gaps(self.stamps, self.gaps) - self.stamps[0]) * self.tick_s

    @property
    def file_times_s(self) -> np.ndarray:
        """Return (frames,) values that say when each frame shows on the file's own clock, which need not start at 0."""
        return self.stamps * self.tick_s

    @property
    def start_s(self) -> float:
        """Return when the first frame shows on the file's own clock, which its sound shares."""
        return float(self.stamps[0] * self.tick_s)

    @cached_property
    def frame_s(self) -> float:
        """Return the usual time from one frame to the next."""
        return float(np.median(np.diff(self.times_s))) if len(self) > 1 else 1 / ASSUMED_RATE

    @property
    def duration_s(self) -> float:
        return float(self.times_s[-1] + self.frame_s)

    def nearest(self, time_s: float) -> int:
        return nearest_frame(self.times_s, time_s)

    def keyframe_before(self, frame: int) -> int:
        """Return the position in `keyframes` of the last one at or before `frame`."""
        return int(np.searchsorted(self.keyframes, frame, side="right")) - 1

    def to_bytes(self) -> bytes:
        """Write a line of JSON, then the three arrays as little-endian integers.

        A season has 25,000 of these to read.
        """
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        steps = np.diff(values.pop("stamps"), prepend=0)  # steps repeat, so they compress
        numbers = np.concatenate([steps, values.pop("keyframes"), values.pop("key_stamps")]).astype("<i8")
        values = {name: value for name, value in values.items() if value != []}
        header = json.dumps({"frames": len(self), **values}, default=lambda number: number.item())
        return f"{header}\n".encode() + zlib.compress(numbers.tobytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> "FrameIndex":
        header, _, packed = data.partition(b"\n")
        values, numbers = json.loads(header), np.frombuffer(zlib.decompress(packed), "<i8")
        frames = values.pop("frames")
        for name in values.keys() & _PAIRS.keys():
            values[name] = [_PAIRS[name](*pair) for pair in values[name]]
        keyframes, key_stamps = numbers[frames:].reshape(2, -1)
        return cls(numbers[:frames].cumsum(), keyframes=keyframes, key_stamps=key_stamps, **values)


def _without_gaps(stamps: np.ndarray, gaps: list[Gap]) -> np.ndarray:
    """Return the (frames,) stamps as they would be if the clock had not jumped ahead."""
    if not gaps:
        return stamps
    skipped = np.zeros_like(stamps)
    for gap in gaps:
        skipped[gap.frame] = gap.ticks
    return stamps - skipped.cumsum()


def nearest_frame(times_s: np.ndarray, time_s: float) -> int:
    """Return the frame whose time is nearest; of two as near, the earlier."""
    after = min(int(np.searchsorted(times_s, time_s)), len(times_s) - 1)
    before = max(after - 1, 0)
    return before if time_s - times_s[before] <= times_s[after] - time_s + _ROUNDING_S else after


def frame_showing(times_s: np.ndarray, time_s: float) -> int:
    """Return the frame that is on screen at `time_s`."""
    return max(int(np.searchsorted(times_s, time_s + _ROUNDING_S, side="right")) - 1, 0)


@dataclass(frozen=True)
class Source:
    """A source holds all that it takes to read one recording."""

    video: Path
    index: FrameIndex
    sound: Path | None
    """This is the video itself, a WAV file that starts with its first frame, or None if silent."""
    speed: float = 1.0
    """It says how many seconds of the file's playing clock pass in one second of `index`."""

    @cached_property
    def in_real_time(self) -> "Source":
        """Return the same frames and sound, timed as they happened. It differs only for slow motion."""
        slowdown = self.index.slowdown
        if slowdown == 1:
            return self
        index = replace(self.index, tick_s=self.index.tick_s / slowdown, slowdown=1.0)
        return replace(self, index=index, speed=slowdown)
