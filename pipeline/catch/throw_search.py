"""The search finds a recording's throws, from what is seen and what is heard.

`size` is always the recording's upright width and height.
"""

from pipeline.catch.contacts import every_contact, first_touch
from pipeline.catch.throws import Hints, Throw
from pipeline.media.index import Source


def lone_throw(source: Source, size: tuple[int, int], hints: Hints) -> Throw | None:
    """Return the throw of a short clip, if it has one. A take from the rig always has."""
    return Throw(first_touch(source, size, hints.thrown), strength=0.5)


def every_throw(source: Source, size: tuple[int, int], hints: Hints) -> list[Throw]:
    """Return the throws of a long recording in order of time, with those that are confirmed already."""
    return [Throw(frame, strength=0.5) for frame in every_contact(source, size)]
