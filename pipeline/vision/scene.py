"""A scene is all that was seen in a stretch of video: its pictures' people, and the spots that may be a ball."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby, pairwise, repeat

import numpy as np

from pipeline.files import content_hash, digest
from pipeline.media.converter import fitted_size
from pipeline.media.index import Source
from pipeline.media.reader import FrameReader
from pipeline.progress import Progress
from pipeline.threads import started_ahead
from pipeline.vision.balls import NEIGHBOURS, Spot, find_spots
from pipeline.vision.camera import Picture, Viewpoint, follow_camera, moved
from pipeline.vision.networks import weights_folder
from pipeline.vision.people import find_people
from pipeline.vision.tracks import Box, Point

# Pictures are scaled so that their shorter side is one of these. The larger is for video of 720 lines or more.
_SHORTER_SIDE, _SHORTER_SIDE_OF_HD = 240, 360
_HD_LINES = 720
_LONGEST_SHAPE = 4  # a panorama is scaled as if it were only so many times as wide as high
_LEAST_APART_S = 1 / 40  # the networks know 10 to 30 pictures a second, so faster video is thinned
_PEOPLE_EVERY_PICTURES = 4
_REPORT_EVERY_PICTURES = 30
_RUN_UP_PICTURES = 6  # repeats and cuts are told by comparing with so many pictures before them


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

    @property
    def frames(self) -> tuple[int, ...]:
        return tuple(each.frame for each in (self.picture, *self.neighbours))


def watch(source: Source, size: tuple[int, int], frames: range, progress: Progress) -> Scene:
    """Watch some frames of a recording whose upright width and height are `size`. Few pictures are held at once."""
    times_s = source.in_real_time.index.times_s
    small, thinned = working_size(source, size), _thinned(times_s[: frames.stop])

    def look(at: _Surrounded) -> Moment:
        picture = at.picture
        people = find_people(picture.pixels) if at.is_due_for_people else None
        spots = find_spots(picture, at.neighbours)
        return Moment(picture.frame, float(times_s[picture.frame]), picture.viewpoint, spots, people)

    moments: list[Moment] = []
    with FrameReader(source) as reader:
        pictures = follow_camera((frame, reader.picture(frame, small)) for frame in _among(thinned, frames))
        for future in started_ahead(look, _with_neighbours(pictures, thinned)):
            moments.append(future.result())
            if len(moments) % _REPORT_EVERY_PICTURES == 0:
                progress.report((moments[-1].frame - frames.start) / len(frames), "Following the ball")
    return Scene(moments, float(times_s[frames[-1]]), _to_upright(size, small))


class Watcher:
    """A watcher answers many questions about a few seconds of one recording, which may still be growing.

    It holds the pictures and what the networks made of them, so no frame is watched twice. Its scenes are those that
    `watch` would give.
    """

    def __init__(self) -> None:
        self._pictures: list[Picture] = []
        self._read = range(0)
        self._spots: dict[tuple[int, ...], list[Spot]] = {}
        self._people: dict[int, list[Box]] = {}

    def look_ahead(self, source: Source, size: tuple[int, int], frames: range) -> None:
        """Do the work of scenes that will begin with these frames, and go on past them."""
        surrounded = self._surrounded(source, size, frames)
        self._look(surrounded[: -max(NEIGHBOURS)])  # the last ones have yet to get their neighbours

    def scene(self, source: Source, size: tuple[int, int], frames: range) -> Scene:
        surrounded, times_s = self._surrounded(source, size, frames), source.in_real_time.index.times_s
        self._look(surrounded)
        first_shot, moments = surrounded[0].picture.viewpoint.shot, []
        for at in surrounded:
            frame, viewpoint = at.picture.frame, at.picture.viewpoint
            renumbered = replace(viewpoint, shot=viewpoint.shot - first_shot)
            people = self._people[frame] if at.is_due_for_people else None
            moments.append(Moment(frame, float(times_s[frame]), renumbered, self._spots[at.frames], people))
        return Scene(moments, float(times_s[frames[-1]]), _to_upright(size, working_size(source, size)))

    def people(self, source: Source, size: tuple[int, int], frames: range) -> list[list[Box]]:
        """Return the people that a scene of these frames would have, at a small part of its cost."""
        pictures = [at.picture for at in self._surrounded(source, size, frames) if at.is_due_for_people]
        return list(map(self._people_in, pictures))

    def _people_in(self, picture: Picture) -> list[Box]:
        if picture.frame not in self._people:
            self._people[picture.frame] = find_people(picture.pixels)
        return self._people[picture.frame]

    def pixels(self, frame: int) -> np.ndarray:
        """Return the (height, width, 3) RGB picture of a moment in the last scene."""
        return self._pictures[self._number_showing(frame)].pixels

    def _number_showing(self, frame: int) -> int:
        return bisect_right(self._pictures, frame, key=lambda picture: picture.frame) - 1

    def _surrounded(self, source: Source, size: tuple[int, int], frames: range) -> list[_Surrounded]:
        thinned = _thinned(source.in_real_time.index.times_s[: frames.stop])
        if frames.start not in self._read:
            self._pictures, self._read = [], range(frames.start, frames.start)
        if frames.stop > self._read.stop:
            wanted = _among(thinned, frames) if not self._pictures else thinned[bisect_left(thinned, self._read.stop) :]
            small = working_size(source, size)
            with FrameReader(source) as reader:
                self._pictures += _followed_on(self._pictures, ((at, reader.picture(at, small)) for at in wanted))
            self._read = range(self._read.start, frames.stop)
        first, last = (self._number_showing(frame) for frame in (_among(thinned, frames)[0], frames[-1]))
        return list(_with_neighbours(self._pictures[first : last + 1], thinned))

    def _look(self, surrounded: list[_Surrounded]) -> None:
        def look(at: _Surrounded) -> None:
            if at.frames not in self._spots:
                self._spots[at.frames] = find_spots(at.picture, at.neighbours)
            if at.is_due_for_people:
                self._people_in(at.picture)

        for future in started_ahead(look, surrounded):
            future.result()


def _followed_on(earlier: list[Picture], frames: Iterable[tuple[int, np.ndarray]]) -> list[Picture]:
    """Return the pictures among further frames, with viewpoints that go on from those of the earlier pictures."""
    if not earlier:
        return list(follow_camera(frames))
    run_up = [(picture.frame, picture.pixels) for picture in earlier[-_RUN_UP_PICTURES:]]
    followed, last = list(follow_camera(chain(run_up, frames))), earlier[-1]
    last_again = [picture for picture in followed if picture.frame <= last.frame][-1]

    def continued(picture: Picture) -> Picture:
        cuts = picture.viewpoint.shot - last_again.viewpoint.shot
        to_shot = picture.viewpoint.to_shot if cuts else last.viewpoint.to_shot @ picture.to(last_again)
        return replace(picture, viewpoint=Viewpoint(last.viewpoint.shot + cuts, to_shot))

    return [continued(picture) for picture in followed if picture.frame > last.frame]


def networks_version() -> str:
    """Name the weights in use, so that nothing that other weights saw is taken from a cache."""
    return digest([content_hash(path) for path in sorted(weights_folder().glob("*.onnx"))])


def load_networks() -> None:
    """Load both networks, which the first scene would otherwise wait for."""
    blank = Picture(0, np.zeros((_SHORTER_SIDE, _SHORTER_SIDE, 3), np.uint8), Viewpoint(0, np.eye(3)))
    find_people(blank.pixels)
    find_spots(blank, [blank] * len(NEIGHBOURS))


def working_size(source: Source, size: tuple[int, int]) -> tuple[int, int]:
    """Return the width and height at which the networks see a recording."""
    shorter = _SHORTER_SIDE_OF_HD if min(size) >= _HD_LINES else _SHORTER_SIDE
    return fitted_size(*size, source.index, round(shorter * min(max(size) / min(size), _LONGEST_SHAPE)))


def _to_upright(size: tuple[int, int], small: tuple[int, int]) -> np.ndarray:
    return np.diag([*np.divide(size, small), 1])


def _thinned(times_s: np.ndarray) -> list[int]:
    """Return the frames that are looked at. They count from the recording's start, so all scenes agree on them."""
    frames, last_s = [], -np.inf
    for frame, time_s in enumerate(times_s.tolist()):
        if time_s - last_s >= _LEAST_APART_S:
            last_s = time_s
            frames.append(frame)
    return frames


def _among(thinned: list[int], frames: range) -> list[int]:
    """Return the thinned frames of a stretch, from the one that stands for its first frame."""
    return thinned[bisect_right(thinned, frames.start) - 1 : bisect_left(thinned, frames.stop)]


def _with_neighbours(pictures: Iterable[Picture], thinned: list[int]) -> Iterator[_Surrounded]:
    """Only a few pictures are held at once. Past the ends of its shot, a picture is its own neighbour."""
    reach = max(NEIGHBOURS)
    for _, shot in groupby(pictures, key=lambda picture: picture.viewpoint.shot):
        held: deque[Picture | None] = deque([None] * (2 * reach + 1), maxlen=2 * reach + 1)
        last_turn = None
        for newest in chain(shot, repeat(None, reach)):
            held.append(newest)
            if middle := held[reach]:
                neighbours = [held[reach + offset] or middle for offset in NEIGHBOURS]
                turn = bisect_left(thinned, middle.frame) // _PEOPLE_EVERY_PICTURES
                yield _Surrounded(middle, neighbours, is_due_for_people=turn != last_turn)
                last_turn = turn
