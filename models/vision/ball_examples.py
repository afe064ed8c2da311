"""The ball's network learns from crops of real video, which show their real flights and a few drawn ones."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from models.vision.augmentation import crop_matrix, degraded, log_uniform
from models.vision.clips import Clip, Flight
from models.vision.drawn_balls import draw_ball, random_look, random_path
from models.vision.examples import Example, bump
from pipeline.vision import balls
from pipeline.vision.camera import moved

SIDE = 112
_CELLS = SIDE // balls.STRIDE
_OFFSETS = (0, *balls.NEIGHBOURS)
_STORIES = {"flies": 0.32, "caught": 0.35, "dropped": 0.11, "bounced": 0.05, "carried": 0.17}
"""A drawn ball has each story with this chance."""
_BALLS_A_CROP = (0, 1, 1, 2, 2, 3)
_AROUND_A_REAL_BALL = 0.3  # the share of crops
_BACKWARDS = 0.3
_CUT_SHORT = 0.12  # the share of crops whose video is made to start or end close by
_NEXT_TO_A_TOUCH = 0.4
"""The pictures before and after a touch should get this chance of it, since labels can be a picture off."""
_ON_THE_BALL = 0.3  # a cell is asked about a ball where its bell is so high
_TOUCH_WEIGHT, _OFFSET_WEIGHT = 2.0, 0.4
_MOVING_LEVELS = 20
_HANDS_ABOVE = 0.65  # of a person's height, from the top


@cache
def _moving_places(clip: Clip, number: int) -> np.ndarray:
    """Return (n, 2) places where something moves, and where the clip's people are known, on their upper bodies."""
    picture, other = clip.pictures[number], clip.pictures[number - 1 if number else min(1, len(clip.pictures) - 1)]
    change = cv2.absdiff(picture.pixels, balls.laid_over(other.pixels, other.to(picture), picture.pixels))
    is_moving = change[::3, ::3].max(axis=2) > _MOVING_LEVELS
    places = np.argwhere(is_moving)[:, ::-1] * 3
    if clip.people:
        on_someone = np.zeros(len(places), bool)
        for box in clip.people[min(clip.people, key=lambda marked: abs(marked - number))]:
            corners = (box.left, box.top), (box.right, box.top + _HANDS_ABOVE * box.height)
            on_someone |= ((places >= corners[0]) & (places <= corners[1])).all(axis=1)
        places = places[on_someone]
    return places.astype(np.int16)


def _centre_of_a_crop(rng: Generator, clip: Clip) -> tuple[int, np.ndarray]:
    """Choose a picture's number and a place in it: at a real ball, at someone who moves, or anywhere."""
    flights = [flight for flight in clip.flights if flight.is_sure]
    if flights and rng.random() < _AROUND_A_REAL_BALL:
        flight = flights[rng.integers(len(flights))]
        wanted = rng.choice([rng.integers(flight.first - 2, flight.last + 1), flight.last + round(rng.normal(0.5, 2))])
        number = int(np.clip(wanted, 0, len(clip.pictures) - 1))
        return number, flight.circles[np.clip(number - flight.first, 0, len(flight.circles) - 1), :2]
    number = int(rng.integers(len(clip.pictures)))
    if len(places := _moving_places(clip, number)) and rng.random() < 0.75:
        return number, rng.choice(places).astype(float)
    return number, rng.uniform(0, clip.pictures[number].pixels.shape[1::-1])


def _in_crop(flight: Flight, clip: Clip, number: int, crop: np.ndarray) -> Flight:
    """Return a real flight in the crop's pixels, with the camera's motion taken out and its middle picture as 0."""
    circles = flight.circles.copy()
    for circle, picture in zip(circles, clip.pictures[flight.first :], strict=False):
        circle[:2] = moved(circle[:2], crop @ picture.to(clip.pictures[number]))
    circles[:, 2] *= np.hypot(*crop[1, :2])
    return replace(flight, first=flight.first - number, circles=circles)


def ball_example(rng: Generator, clip: Clip) -> Example:
    number, around = _centre_of_a_crop(rng, clip)
    middle = clip.pictures[number]
    crop = crop_matrix(rng, middle.pixels, around, log_uniform(rng, 0.55, 1.7), SIDE)
    direction = -1 if rng.random() < _BACKWARDS else 1
    earliest, latest = (
        (-int(rng.integers(3)) if rng.random() < _CUT_SHORT else -3),
        (int(rng.integers(3)) if rng.random() < _CUT_SHORT else 3),
    )

    def is_there(offset: int) -> bool:
        other = number + direction * offset
        in_shot = 0 <= other < len(clip.pictures) and clip.pictures[other].viewpoint.shot == middle.viewpoint.shot
        return in_shot and earliest <= offset <= latest

    offsets = [offset for offset in _OFFSETS if is_there(offset)]
    pictures = [cv2.warpAffine(middle.pixels, crop[:2], (SIDE, SIDE))]
    unsteadiness_px = rng.choice([0, 0.3, 0.8])
    for offset in offsets[1:]:
        other = clip.pictures[number + direction * offset]
        matrix = crop @ other.to(middle)
        matrix[:2, 2] += rng.normal(0, unsteadiness_px, 2)
        pictures.append(balls.laid_over(other.pixels, matrix, pictures[0]))

    near = [flight for flight in clip.flights if flight.first - 1 <= number <= flight.last + 1]
    flights = [_in_crop(flight, clip, number, crop) for flight in near]
    flights = flights if direction == 1 else [flight.backwards() for flight in flights]
    hands = moved(_moving_places(clip, number), crop)
    hands = hands[((hands >= 0) & (hands < SIDE)).all(axis=1)]
    for _ in range(rng.choice(_BALLS_A_CROP)):
        flights += _add_ball(rng, dict(zip(offsets, pictures, strict=True)), hands)

    by_offset = dict(zip(offsets, degraded(rng, pictures), strict=True))
    neighbours = [by_offset.get(offset, by_offset[0]) for offset in balls.NEIGHBOURS]
    return Example(balls.network_input(by_offset[0], neighbours), *_maps(flights))


def _add_ball(rng: Generator, pictures: dict[int, np.ndarray], hands: np.ndarray) -> list[Flight]:
    """Draw one ball into the pictures at their times. It is caught or dropped only where someone moves."""
    story = str(rng.choice(list(_STORIES), p=list(_STORIES.values())))
    is_touched = story in ("caught", "dropped")
    if is_touched and not len(hands):
        story = "flies"
    diameter = log_uniform(rng, 3.5, 36) if rng.random() < 0.5 else log_uniform(rng, 6, 18)
    place = rng.uniform(0, SIDE, 2)
    if len(hands) and (is_touched or (story == "flies" and rng.random() < 0.5)):
        place = rng.choice(hands) + rng.normal(0, diameter / 3, 2)
    path, look = random_path(rng, place, diameter, story), random_look(rng)
    if story == "caught" and rng.random() < _BACKWARDS:
        path = path.backwards()
    side = rng.uniform(0, 2 * np.pi)
    for offset, picture in pictures.items():
        uneven = rng.normal(0, 0.08) if offset else 0  # video that has changed its rate is not evenly spaced
        draw_ball(picture, look, path, offset + uneven, np.array([np.cos(side), np.sin(side)]))
    return path.flights


def _maps(flights: list[Flight]) -> tuple[np.ndarray, np.ndarray]:
    """Return the right maps and their weights for picture 0."""
    maps, weights = np.zeros((2, balls.MAPS, _CELLS, _CELLS), np.float32)
    weights[balls.FLYING] = 1
    for flight in flights:
        if not flight.first - 1 <= 0 <= flight.last + 1:
            continue
        at = int(np.clip(-flight.first, 0, len(flight.circles) - 1))
        x, y, diameter = flight.circles[at]
        column, row = x / balls.STRIDE, y / balls.STRIDE
        spread = max(diameter / balls.STRIDE / 4, 0.8)
        bell = bump(_CELLS, column, row, spread, spread)
        is_near = bump(_CELLS, column, row, 2 * spread, 2 * spread) > 0.2
        if not (flight.is_sure and 0 <= x < SIDE and 0 <= y < SIDE):
            weights[:, is_near] = 0
            continue
        is_ending, is_on_it = abs(flight.last) <= 1, bell > _ON_THE_BALL
        # A flight that ends untouched may bounce, which looks much like a touch and is told apart by the people.
        if flight.is_touched if is_ending else flight.first <= 0:
            maps[balls.TOUCH, is_on_it] = (_NEXT_TO_A_TOUCH if flight.last else 1) if is_ending else 0
            weights[balls.TOUCH, is_on_it] = _TOUCH_WEIGHT * bell[is_on_it] / bell[is_on_it].sum()
        if not flight.first <= 0 <= flight.last:
            weights[balls.FLYING, is_near] = 0
            continue
        maps[balls.FLYING] = np.maximum(maps[balls.FLYING], bell)
        _describe(maps, weights, flight.circles[at], bell)
    weights[balls.FLYING, maps[balls.FLYING] > 0.05] = 1  # one flight's doubt does not hide another
    return maps, weights


def _describe(maps: np.ndarray, weights: np.ndarray, circle: np.ndarray, bell: np.ndarray) -> None:
    """Write a ball's exact place and size into the cells around it."""
    rows, columns = np.nonzero(bell > _ON_THE_BALL)
    shares = bell[rows, columns] / bell[rows, columns].sum()
    place, diameter = circle[:2], circle[2]
    offsets = place[:, None] / balls.STRIDE - [columns, rows]
    maps[balls.OFFSET, rows, columns], weights[balls.OFFSET, rows, columns] = offsets, shares * _OFFSET_WEIGHT
    maps[balls.LOG_SIZE, rows, columns], weights[balls.LOG_SIZE, rows, columns] = np.log(diameter), shares
