"""Clips are the videos that the networks learn from, with what is known of their people and balls."""

import csv
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import count, groupby, islice
from pathlib import Path

import cv2
import numpy as np

from pipeline.vision.camera import Picture, follow_camera
from pipeline.vision.tracks import Box

FLIGHTS = Path(__file__).with_name("flights.csv")
"""This table has every flight in the clips of real catches. It is model-labelled."""
PEOPLE = Path(__file__).with_name("people.csv")
"""This table has the people in those clips, as `teacher.py` marks them."""
SURE_PERSON = 0.8
"""The teacher's boxes count from this score. Weaker ones are neither people nor background."""
_FRAMES_OF_A_BACKGROUND = 120


@dataclass(frozen=True, eq=False)
class Flight:
    """A flight is a ball's free path through pictures that follow one another."""

    first: int
    """It starts in the picture of this number."""
    circles: np.ndarray
    """These are (pictures, 3) values: the ball's x, y and diameter in each picture."""
    is_thrown: bool = False
    """It says whether the ball leaves a person in the first picture."""
    is_touched: bool = False
    """It says whether the ball reaches a person in the last."""
    is_sure: bool = True
    """A ball that rolls, or that can hardly be seen, is neither an example nor background."""

    @property
    def last(self) -> int:
        return self.first + len(self.circles) - 1

    def backwards(self) -> "Flight":
        """Return it with time running backwards, in which a throw is a catch and picture n is numbered −n."""
        return Flight(-self.last, self.circles[::-1], self.is_touched, self.is_thrown, self.is_sure)


@dataclass(frozen=True, eq=False)
class Clip:
    """A clip holds a short video's pictures, which are numbered from 0 without the frames that repeat."""

    source: str
    """Clips of one source video share this name, and are held out together."""
    pictures: list[Picture]
    flights: list[Flight] = field(default_factory=list)
    people: dict[int, list[Box]] = field(default_factory=dict)
    """These are the people in the pictures of some numbers."""
    doubtful_people: dict[int, list[Box]] = field(default_factory=dict)


def read_frames(path: Path, height: int | None = None) -> Iterator[tuple[int, np.ndarray]]:
    """Yield a video's numbered RGB frames. OpenCV reads them, so that training needs little else installed."""
    video = cv2.VideoCapture(str(path))
    for number in count():
        if (pixels := video.read()[1]) is None:
            return
        if height:
            scale = height / len(pixels)
            pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        yield number, cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)


def rows_by_file(table: Path) -> dict[str, list[dict[str, str]]]:
    found = defaultdict(list)
    with table.open(newline="") as file:
        for row in csv.DictReader(file):
            found[row["file"]].append(row)
    return found


def _number_showing(pictures: list[Picture], frame: int) -> int:
    return int(np.searchsorted([picture.frame for picture in pictures], frame, side="right")) - 1


def _flights(pictures: list[Picture], rows: list[dict[str, str]]) -> Iterator[Flight]:
    for _, group in groupby(rows, key=lambda row: row["flight"]):
        marks = list(group)
        numbers = [_number_showing(pictures, int(mark["frame"])) for mark in marks]
        every_number = np.arange(numbers[0], numbers[-1] + 1)
        columns = [
            np.interp(every_number, numbers, [float(mark[name]) for mark in marks]) for name in ("x", "y", "size")
        ]
        yield Flight(
            numbers[0],
            np.column_stack(columns),
            is_thrown=marks[0]["event"] == "throw",
            is_touched=marks[-1]["event"] == "touch",
            is_sure=marks[0]["event"] != "unsure",
        )


def catch_clips(folder: Path, held_out: Collection[str]) -> list[Clip]:
    """Read the real catches, but for the source videos that are held out."""
    flights, people = rows_by_file(FLIGHTS), rows_by_file(PEOPLE)
    clips = []
    for path in sorted(folder.glob("*.avi")):
        if (source := path.name.split("-")[0]) in held_out:
            continue
        pictures = list(follow_camera(read_frames(path)))
        clip = Clip(source, pictures, list(_flights(pictures, flights[path.name])))
        for frame, group in groupby(people[path.name], key=lambda row: int(row["frame"])):
            sure: list[Box] = []
            doubtful: list[Box] = []
            for row in group:
                box = Box(*(float(row[name]) for name in Box._fields))
                (sure if float(row["score"]) >= SURE_PERSON else doubtful).append(box)
            number = _number_showing(pictures, frame)
            clip.people[number], clip.doubtful_people[number] = sure, doubtful
        clips.append(clip)
    return clips


def background_clip(path: Path, height: int) -> Clip:
    """Read the start of a video in which things move, but no ball that can be seen is in flight."""
    return Clip(path.stem, list(follow_camera(islice(read_frames(path, height), _FRAMES_OF_A_BACKGROUND))))
