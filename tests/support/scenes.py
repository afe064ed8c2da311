"""Scenes that are written down, so that the rules can be tested without the networks' mistakes."""

import numpy as np

from pipeline.catch.sighting import Sight
from pipeline.catch.throws import Hints
from pipeline.vision.balls import Spot
from pipeline.vision.camera import Viewpoint
from pipeline.vision.scene import Moment, Scene
from pipeline.vision.tracks import Box

RATE = 30
GRAVITY = 9.81 * 55 / RATE**2  # a metre is 55 pixels
ATHLETE, COACH, BYSTANDER = Box(330, 150, 36, 100), Box(50, 150, 36, 100), Box(190, 130, 36, 100)
HANDS, COACHS_HANDS, GROUND = (310, 120), (70, 125), (290, 196)


def flight(first, last, start, end, sizes=(12, 12)):
    """Return the ball's x, y and size in each frame."""
    shares = np.linspace(0, 1, last - first + 1)
    places = np.array(start) + np.outer(shares, np.subtract(end, start))
    places[:, 1] -= GRAVITY / 2 * shares * (1 - shares) * (last - first) ** 2
    return dict(zip(range(first, last + 1), np.c_[places, np.linspace(*sizes, len(shares))], strict=True))


def sighted(*flights, frames=100, people=(ATHLETE, COACH), pan=0, cut=None, scale=1, **hints):
    """`people` may be a function of the frame. The camera pans by so many pixels a frame."""
    moments = []
    for frame in range(frames):
        shift = np.array([pan * frame, 0])
        to_shot = np.array([[1, 0, shift[0]], [0, 1, 0], [0, 0, 1.0]])
        spots = [Spot(each[frame][:2] - shift, each[frame][2], 0.95, 0.05) for each in flights if frame in each]
        boxes = [box.moved(np.linalg.inv(to_shot)) for box in (people(frame) if callable(people) else people)]
        viewpoint = Viewpoint(int(cut is not None and frame >= cut), to_shot)
        moments.append(Moment(frame, frame / RATE, viewpoint, spots, None if frame % 4 else boxes))
    return Sight(Scene(moments, (frames - 1) / RATE, np.diag([scale, scale, 1.0])), Hints(**hints))


THROW = flight(10, 30, COACHS_HANDS, HANDS)
