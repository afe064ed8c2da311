"""An athlete's surroundings are a grid that follows them through a window, with the camera's motion taken out.

It is measured in body heights from their soles, so it reads the same from any place, near or far.
"""

from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import cv2
import numpy as np

from pipeline.catch.arrivals import body_height
from pipeline.catch.attempts import WINDOW_AFTER_S
from pipeline.catch.sighting import Sight
from pipeline.catch.throws import Fate, Hints, Throw
from pipeline.catch.windows import Window
from pipeline.media.index import frame_showing
from pipeline.vision.camera import moved
from pipeline.vision.flights import Flight, find_flights
from pipeline.vision.following import misfit
from pipeline.vision.scene import Moment, Scene, Watcher, working_size
from pipeline.vision.tracks import Box, Track

MOVEMENTS = ("stand", "run", "jump")
OFFSETS_S = np.linspace(0, WINDOW_AFTER_S, 23)
"""These are the steps' times, counted from the key frame."""
_CELL = 0.125
_ROWS, _COLUMNS = 14, 24
_TOP, _LEFT = 1.5, -1.5
HEIGHTS = _TOP - _CELL * (np.arange(_ROWS) + 0.5)
"""The middle of each row is so far above the soles."""
ASIDES = _LEFT + _CELL * (np.arange(_COLUMNS) + 0.5)
"""The middle of each column is so far to the right of the athlete."""

_APPROACH_S = 0.3  # it takes so much of the flight to tell who receives it
# The people network takes many small things for people. These are shares of the picture's shorter side.
_SMALLEST_PERSON, _PLAIN_PERSON = 0.08, 1 / 6
_MOST_MISFIT = 1.0
# Boxes jitter and arms reach, so the grid follows an average over about so long. The ground is not to jump with them.
_ACROSS_SMOOTHING_S, _GROUND_SMOOTHING_S = 0.15, 0.6
_CELL_PX = 6  # of the crop, in which a ball is then about a cell wide
_MOVING_LEVELS = (8, 24)  # a pixel counts as still up to the first change, and as wholly moving from the second
_BYSTANDER_MARGIN = 0.08  # a box often leaves out a swinging arm or leg
_SAME_PERSON = 0.25  # a box whose middle is so near the athlete's is their own
_FAST_A_SECOND = 2.0  # a ball that falls from the hands reaches this speed at about the knees


class Layer(IntEnum):
    """Each layer of the grid holds one measure, from 0 to 1."""

    MOVING = 0
    """So much of the cell differs both from the step before and from the step after. Bystanders are left out."""
    ANY_FLYING = 1
    """This is the chance that some ball is in flight there."""
    ANY_FALLING = 2
    ANY_RISING = 3
    OWN_FLYING = 4
    """The ball that left the athlete's hands is there."""
    LOST = 5
    """It is there on a flight that the untrained verdict takes to end on the ground."""


LAYERS_SHAPE = (len(Layer), len(OFFSETS_S), _ROWS, _COLUMNS)


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The surroundings hold what happened around the athlete at each of the OFFSETS_S."""

    layers: np.ndarray
    """The array has the LAYERS_SHAPE: layers, steps, rows and columns."""
    places: np.ndarray
    """These (steps, rows, columns, 2) shares of the picture's width and height say where each cell is."""
    ball_arrives: bool
    """It says whether a ball was seen to reach the athlete or pass them."""
    movements: tuple[str, ...]
    """These are some of MOVEMENTS, as the athlete's track shows them."""


def frames_watched(window: Window, after_s: float = WINDOW_AFTER_S) -> range:
    times_s = window.source.in_real_time.index.times_s
    first, last = (frame_showing(times_s, times_s[window.key_frame] + s) for s in (-_APPROACH_S, after_s))
    return range(first, last + 1)


def _people_over(least_share: float, window: Window, watcher: Watcher) -> list[list[Box]]:
    """Return, for a few pictures around the key frame, the people who fill that share of the picture's shorter side."""
    least_px = least_share * min(working_size(window.source, window.size))
    pictures = watcher.people(window.source, window.size, frames_watched(window, _APPROACH_S))
    return [[person for person in people if body_height(person) >= least_px] for people in pictures]


def plainly_shows_someone(window: Window) -> bool:
    """Say whether a large person stays in view around the key frame. That takes no look for the ball."""
    pictures = _people_over(_PLAIN_PERSON, window, Watcher())
    return any(misfit(one, other) <= _MOST_MISFIT for one in pictures[0] for other in pictures[-1]) and all(pictures)


def surroundings_of(window: Window, watcher: Watcher) -> Surroundings | None:
    """Return None if nobody is in view at the key frame."""
    if not any(_people_over(_SMALLEST_PERSON, window, watcher)):
        return None
    scene = watcher.scene(window.source, window.size, frames_watched(window))
    throw = Sight(scene, Hints()).throw_at(window.key_frame)
    if throw.athlete is None:
        return None
    grid = _Grid(scene, throw.frame, throw.athlete)
    layers = np.zeros(LAYERS_SHAPE, np.float32)
    layers[Layer.MOVING] = _moving(grid, watcher)
    for flight in find_flights(scene):
        _mark_any_flight(grid, flight, layers)
    _mark_own_flights(grid, throw, layers)
    height, width, _ = watcher.pixels(throw.frame).shape
    middles = np.stack(np.meshgrid(np.arange(_COLUMNS), np.arange(_ROWS)), axis=-1) + 0.5
    places = np.stack([moved(middles, grid.to_picture(number, number)) for number in grid.numbers])
    return Surroundings(layers, places / (width, height), throw.place is not None, throw.movements)


class _Grid:
    """The grid knows where its cells lie in each moment of the key frame's shot."""

    def __init__(self, scene: Scene, key_frame: int, athlete: Track) -> None:
        self.scene, key = scene, scene.number_showing(key_frame)
        self._key = scene.moments[key]
        self.after_key = range(key + 1, scene.shot_of(key).stop)
        shot = scene.shot_of(key)
        times_s = np.array([scene.moments[number].time_s for number in shot])
        step_s = OFFSETS_S[1]
        wanted_s = self._key.time_s + np.r_[-step_s, OFFSETS_S, OFFSETS_S[-1] + step_s]
        self.numbers_and_ends = [shot[int(np.abs(times_s - time_s).argmin())] for time_s in wanted_s]
        """These moments show the steps, with one more before and after them."""
        self.numbers = self.numbers_and_ends[1:-1]

        to_scene, seen = np.linalg.inv(scene.to_upright), [self._moment_of(frame) for frame in athlete.frames]
        boxes = [
            Box(*box).moved(moment.viewpoint.to(self._key.viewpoint) @ to_scene)
            for box, moment in zip(athlete.boxes, seen, strict=True)
        ]
        self._seen_s = np.array([moment.time_s for moment in seen])
        self._middles, self._soles, self._heights = np.array([(box.x, box.bottom, body_height(box)) for box in boxes]).T
        self._to_key = {number: self._laid_on_key_picture(scene.moments[number].time_s) for number in shot}
        self._from_key = {number: self._key.viewpoint.to(scene.moments[number].viewpoint) for number in shot}

    def _moment_of(self, frame: int) -> Moment:
        return self.scene.moments[self.scene.number_showing(frame)]

    def _smoothed(self, values: np.ndarray, time_s: float, over_s: float) -> float:
        closeness = -(((self._seen_s - time_s) / over_s) ** 2) / 2
        weights = np.exp(closeness - closeness.max())
        return float(values @ weights / weights.sum())

    def _laid_on_key_picture(self, time_s: float) -> np.ndarray:
        middle = self._smoothed(self._middles, time_s, _ACROSS_SMOOTHING_S)
        soles, height = (self._smoothed(each, time_s, _GROUND_SMOOTHING_S) for each in (self._soles, self._heights))
        cell_px = _CELL * height
        return np.array([[cell_px, 0, middle + _LEFT * height], [0, cell_px, soles - _TOP * height], [0, 0, 1]])

    def to_picture(self, number: int, other: int) -> np.ndarray:
        """Return the (3, 3) matrix that takes a column and row of one moment's grid into another moment's picture."""
        return self._from_key[other] @ self._to_key[number]

    def from_picture(self, number: int) -> np.ndarray:
        return np.linalg.inv(self.to_picture(number, number))

    def step_of(self, number: int) -> int:
        return int(np.abs(OFFSETS_S - (self.scene.moments[number].time_s - self._key.time_s)).argmin())


def _moving(grid: _Grid, watcher: Watcher) -> np.ndarray:
    """Return (steps, rows, columns). Any plain change counts the same, so that no backdrop's contrast is learnt."""
    scene, (still, moving) = grid.scene, _MOVING_LEVELS
    greys = {
        number: cv2.cvtColor(watcher.pixels(scene.moments[number].frame), cv2.COLOR_RGB2GRAY)
        for number in grid.numbers_and_ends
    }

    def crop(number: int, other: int) -> np.ndarray:
        to_picture = grid.to_picture(number, other) @ np.diag([1 / _CELL_PX, 1 / _CELL_PX, 1])
        size, flags = (_COLUMNS * _CELL_PX, _ROWS * _CELL_PX), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        grey = greys[other].astype(np.float32)
        return cv2.warpAffine(grey, to_picture[:2], size, flags=flags, borderValue=np.nan)

    steps = []
    for (before, now), (_, after) in pairwise(pairwise(grid.numbers_and_ends)):
        picture = crop(now, now)
        change = np.minimum(np.abs(picture - crop(now, before)), np.abs(picture - crop(now, after)))
        shares = np.nan_to_num((change - still) / (moving - still)).clip(0, 1)
        cells = cv2.resize(shares, (_COLUMNS, _ROWS), interpolation=cv2.INTER_AREA)
        steps.append(np.where(_bystanders(grid, now), 0, cells))
    return np.stack(steps)


def _bystanders(grid: _Grid, number: int) -> np.ndarray:
    """Return (rows, columns) whether someone other than the athlete covers each cell."""
    covered, to_grid = np.zeros((_ROWS, _COLUMNS), bool), grid.from_picture(number)
    for box in (person.moved(to_grid) for person in grid.scene.people_at(number)):
        aside, height = _LEFT + _CELL * box.x, _TOP - _CELL * box.y
        if abs(aside) > _SAME_PERSON:
            in_rows = np.abs(HEIGHTS - height) <= _CELL * box.height / 2 + _BYSTANDER_MARGIN
            in_columns = np.abs(ASIDES - aside) <= _CELL * box.width / 2 + _BYSTANDER_MARGIN
            covered |= np.outer(in_rows, in_columns)
    return covered


def _mark_any_flight(grid: _Grid, flight: Flight, layers: np.ndarray) -> None:
    """A flight counts whoever it belongs to, so that the model can learn where the rules go wrong."""
    if len(flight) < 2:
        return
    _, downs_px = flight.places_from(grid.scene, flight.numbers[0]).T
    speeds_px_s = np.gradient(downs_px, flight.times_s(grid.scene))
    for number, spot, speed_px_s in zip(flight.numbers, flight.spots, speeds_px_s, strict=True):
        if number not in grid.after_key:
            continue
        to_grid = grid.from_picture(number)
        column, row = np.floor(moved(spot.place, to_grid)).astype(int)
        if 0 <= row < _ROWS and 0 <= column < _COLUMNS:
            falling = np.clip(speed_px_s * to_grid[1, 1] * _CELL / _FAST_A_SECOND, -1, 1)
            cell = layers[:, grid.step_of(number), row, column]
            for layer, share in ((Layer.ANY_FLYING, 1), (Layer.ANY_FALLING, falling), (Layer.ANY_RISING, -falling)):
                cell[layer] = max(cell[layer], share * spot.flying)


def _mark_own_flights(grid: _Grid, throw: Throw, layers: np.ndarray) -> None:
    """A ball that has left the grid is marked at its edge."""
    scene = grid.scene
    for flight in throw.flights:
        is_lost = throw.fate is Fate.LOST and flight is throw.flights[-1]
        for frame in flight.frames[flight.frames > throw.frame].tolist():
            number = scene.number_showing(frame)
            place = moved(np.array(scene.scaled(flight.box_at(frame).centre)), grid.from_picture(number))
            column, row = place.clip(0, (_COLUMNS - 1, _ROWS - 1)).astype(int)
            cell = layers[:, grid.step_of(number), row, column]
            cell[Layer.OWN_FLYING], cell[Layer.LOST] = 1, is_lost
