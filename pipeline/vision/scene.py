"""A scene is all that was seen in a stretch of video: its pictures' people, and the spots that may be a ball."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise, repeat

import numpy as np

from pipeline.media.converter import fitted_size
from pipeline.media.index import Source
from pipeline.media.reader import FrameReader
from pipeline.progress import Progress
from pipeline.threads import started_ahead
from pipeline.vision.balls import NEIGHBOURS, Spot, find_spots
from pipeline.vision.camera import Picture, Viewpoint, follow_camera, moved
from pipeline.vision.people import find_people
from pipeline.vision.tracks import Box, Point

# Pictures are scaled so that their shorter side is one of these. The larger is for video of 720 lines or more.
_SHORTER_SIDE, _SHORTER_SIDE_OF_HD = 240, 360
_HD_LINES = 720
_LONGEST_SHAPE = 4  # a panorama is scaled as if it were only so many times as wide as high
_LEAST_APART_S = 1 / 40  # the networks know 10 to 30 pictures a second, so faster video is thinned
_PEOPLE_EVERY_PICTURES = 4
_REPORT_EVERY_PICTURES = 30


@dataclass(frozen=True, eq=False)
class Moment:
    """A moment is what was seen in one picture."""

    frame: int
    time_s: float
    """This is real time, also in slow motion."""
    viewpoint: Viewpoint
    spots: list[Spot]
    people: list[Box] | None
    """People move little, so they are looked for only in some pictures."""


@dataclass(frozen=True, eq=False)
class Scene:
    """A scene numbers its moments from 0. Its places are in the pixels to which the video was scaled."""

    moments: list[Moment]
    end_s: float
    """The stretch ends at this real time."""
    to_upright: np.ndarray
    """This (3, 3) matrix turns its places into the recording's upright pixels."""

    def upright(self, place: Point) -> Point:
        return Point(*moved(np.array(place), self.to_upright).tolist())

    def scaled(self, upright: Point) -> Point:
        return Point(*moved(np.array(upright), np.linalg.inv(self.to_upright)).tolist())

    @cached_property
    def frames(self) -> np.ndarray:
        return np.array([moment.frame for moment in self.moments])

    @cached_property
    def shots(self) -> list[range]:
        """Return the numbers of each shot's moments."""
        cuts = np.flatnonzero(np.diff([moment.viewpoint.shot for moment in self.moments])) + 1
        return [range(first, end) for first, end in pairwise([0, *cuts.tolist(), len(self.moments)])]

    def shot_of(self, number: int) -> range:
        return self.shots[self.moments[number].viewpoint.shot]

    def end_of_shot_s(self, number: int) -> float:
        following = self.shot_of(number).stop
        return self.moments[following].time_s if following < len(self.moments) else self.end_s

    def number_showing(self, frame: int) -> int:
        """Return the number of the moment whose picture is on screen in a frame."""
        return max(int(np.searchsorted(self.frames, frame, side="right")) - 1, 0)

    def people_at(self, number: int) -> list[Box]:
        """Return the people of the nearest pictures before and after in which they were looked for."""
        shot, viewpoint = self.shot_of(number), self.moments[number].viewpoint
        nearby = range(
            max(number - _PEOPLE_EVERY_PICTURES + 1, shot.start), min(number + _PEOPLE_EVERY_PICTURES, shot.stop)
        )
        moments = [self.moments[other] for other in nearby]
        return [box.moved(moment.viewpoint.to(viewpoint)) for moment in moments for box in moment.people or ()]


@dataclass(frozen=True, eq=False)
class _Surrounded:
    """This is a picture with its neighbours, as the ball's network wants them."""

    picture: Picture
    neighbours: list[Picture]
    is_due_for_people: bool


def watch(source: Source, size: tuple[int, int], frames: range, progress: Progress) -> Scene:
    """Watch some frames of a recording whose upright width and height are `size`."""
    times_s = source.in_real_time.index.times_s
    small = _working_size(source, size)

    def look(at: _Surrounded) -> Moment:
        picture = at.picture
        people = find_people(picture.pixels) if at.is_due_for_people else None
        spots = find_spots(picture, at.neighbours)
        return Moment(picture.frame, float(times_s[picture.frame]), picture.viewpoint, spots, people)

    moments: list[Moment] = []
    with FrameReader(source) as reader:
        pictures = follow_camera((frame, reader.picture(frame, small)) for frame in _thinned(frames, times_s))
        for future in started_ahead(look, _with_neighbours(pictures)):
            moments.append(future.result())
            if len(moments) % _REPORT_EVERY_PICTURES == 0:
                progress.report((moments[-1].frame - frames.start) / len(frames), "Following the ball")
    return Scene(moments, float(times_s[frames[-1]]), np.diag([*np.divide(size, small), 1]))


def _working_size(source: Source, size: tuple[int, int]) -> tuple[int, int]:
    shorter = _SHORTER_SIDE_OF_HD if min(size) >= _HD_LINES else _SHORTER_SIDE
    return fitted_size(*size, source.index, round(shorter * min(max(size) / min(size), _LONGEST_SHAPE)))


def _thinned(frames: range, times_s: np.ndarray) -> Iterator[int]:
    last_s = -np.inf
    for frame in frames:
        if times_s[frame] - last_s >= _LEAST_APART_S:
            last_s = times_s[frame]
            yield frame


def _with_neighbours(pictures: Iterable[Picture]) -> Iterator[_Surrounded]:
    """Only a few pictures are held at once. Past the ends of its shot, a picture is its own neighbour."""
    reach = max(NEIGHBOURS)
    for _, shot in groupby(pictures, key=lambda picture: picture.viewpoint.shot):
        held: deque[Picture | None] = deque([None] * (2 * reach + 1), maxlen=2 * reach + 1)
        for number, newest in enumerate(chain(shot, repeat(None, reach)), start=-reach):
            held.append(newest)
            if middle := held[reach]:
                neighbours = [held[reach + offset] or middle for offset in NEIGHBOURS]
                yield _Surrounded(middle, neighbours, number % _PEOPLE_EVERY_PICTURES == 0)
