"""Throws are sighted in the picture alone. `size` is always the recording's upright width and height."""

from pipeline.catch.throws import Throw
from pipeline.media.index import Source
from pipeline.vision.tracks import Point


def throw_at(source: Source, size: tuple[int, int], frame: int) -> Throw:
    """Describe the throw whose key frame is known, with as much of it as can be seen."""
    return Throw(frame, strength=0)


def throw_through(source: Source, size: tuple[int, int], frame: int, ball: Point) -> Throw:
    """Return the throw of the ball that a person pointed out in `frame`, which may be any frame of its flight."""
    return Throw(frame, strength=1, place=ball)
