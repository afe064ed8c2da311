"""A recording is one video, and an attempt is one throw that is marked in it."""

import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from pipeline.catch.passes import QUADRANTS, Pass
from pipeline.media.overlays import Region
from pipeline.vision.tracks import Box, Point

WINDOW_BEFORE_S = 0.5
WINDOW_AFTER_S = 1.5
DEFAULT_SUBCLASSES = ("jump", "one-handed", "run", "stand")
ARRIVALS = (*QUADRANTS, "chest", "high", "low")
"""An attempt can have any of these as its quadrant.

A ball at the chest is in none of the four, and a camera at the side shows only whether a ball is high or low.
"""


class Outcome(StrEnum):
    """An outcome says how an attempt ended."""

    CATCH = "catch"
    DROP = "drop"
    BAD_THROW = "bad_throw"
    UNCLEAR = "unclear"

    @property
    def counts(self) -> bool:
        """Return whether it counts in training and in catch rates."""
        return self in (Outcome.CATCH, Outcome.DROP)

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


def box_in(region: Region, size: tuple[int, int]) -> Box:
    """Return a region of a picture of this width and height in pixels."""
    width, height = size
    left, right, top, bottom = region.left * width, region.right * width, region.top * height, region.bottom * height
    return Box(*(round(value, 1) for value in ((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)))


@dataclass(frozen=True, slots=True)
class Recording:
    """A recording is one video in a project, with its sound."""

    id: str
    """The id is the SHA-256 of the video file that was first imported, here or in the project it was merged from."""
    name: str
    path: str
    """The path is relative to the project, or absolute if the file is linked."""
    size_bytes: int
    sound_path: str | None
    """This is a separate WAV file, if there is one."""
    sound_hash: str | None
    has_sound: bool
    frames: int
    width: int
    height: int
    duration_s: float
    session: str
    """This is the day it was filmed, as YYYY-MM-DD."""
    dropped_frames: int | None = None
    simulated: bool = False
    origin: str = ""
    """These are the last folders and the name of the file that was imported, such as `card/day2/IMG_0001.MOV`."""
    video_sample: str = ""
    """This is a quick hash of the file, to notice that it was replaced.

    It and the three below are empty in format 1.
    """
    video_streams: str = ""
    """This is a hash of the file's picture and sound alone, which a bundle's copy shares."""
    sound_sample: str = ""
    sound_streams: str = ""
    slowdown: float = 1.0
    """It says how many times slower than life it plays."""

    def window_s(self, key_time_s: float) -> tuple[float, float]:
        """Return where a model's window starts and ends on the playing clock, which slow motion stretches."""
        return key_time_s - WINDOW_BEFORE_S * self.slowdown, key_time_s + WINDOW_AFTER_S * self.slowdown

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def frames_in(self, real_s: float) -> float:
        """Return how many of its frames show so many seconds of real time, on average."""
        return real_s * self.slowdown * self.frames / self.duration_s

    def box_of(self, region: Region) -> Box:
        """Return a region of its picture in pixels."""
        return box_in(region, self.size)

    def region_of(self, box: Box) -> Region:
        return Region(box.left / self.width, box.top / self.height, box.right / self.width, box.bottom / self.height)


class BallMark(NamedTuple):
    """A person has pointed out the ball here, in one frame of its flight. The place is in upright pixels."""

    frame: int
    x: float
    y: float

    @property
    def place(self) -> Point:
        return Point(self.x, self.y)


@dataclass(frozen=True, slots=True)
class Attempt:
    """An attempt is one throw at an athlete, with what people have said about it."""

    recording: str
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    key_frame: int | None = None
    key_time_s: float | None = None
    outcome: Outcome | None = None
    subclasses: tuple[str, ...] = ()
    athlete: str = ""
    location: str = ""
    background: str = ""
    flagged: bool = False
    note: str = ""
    author: str = ""
    sheet_row: str = ""
    """This digest names the sheet row that last set it: the same row again must not undo later corrections."""
    thrown: Pass | None = None
    ball: BallMark | None = None
    quadrant: str = ""
    """This is a person's word on where the ball arrived. It overrules the rig's aim and the picture."""

    @property
    def labelled(self) -> bool:
        """An attempt is labelled once it has an outcome. A catch or a drop also needs its key frame."""
        return self.outcome is not None and (self.key_frame is not None or not self.outcome.counts)


TEXT_FIELDS = ("athlete", "location", "background", "note")
"""People type these fields of an attempt. Label, its search, lists, sheets and merging all offer whatever is here."""


@dataclass(frozen=True, slots=True)
class Change:
    """A change adds one attempt (no `before`), removes it (no `after`) or edits it."""

    before: Attempt | None
    after: Attempt | None

    @property
    def attempt(self) -> Attempt:
        attempt = self.after or self.before
        assert attempt
        return attempt

    def reversed(self) -> "Change":
        return Change(self.after, self.before)


def by_recording(attempts: Iterable[Attempt]) -> defaultdict[str, list[Attempt]]:
    found = defaultdict(list)
    for attempt in attempts:
        found[attempt.recording].append(attempt)
    return found
