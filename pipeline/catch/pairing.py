"""Pairing tells which marks of two sets are the same attempt, by their times."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Mapping
from operator import itemgetter
from typing import TypeVar

Theirs = TypeVar("Theirs", bound=Hashable)


def pair_nearest(theirs_s: Mapping[Theirs, float], ours_s: Mapping[str, float], within_s: float) -> dict[Theirs, str]:
    """Pair the marks one to one, the closest pair first."""
    ordered, time_of, reach_s = sorted(ours_s.items(), key=itemgetter(1, 0)), itemgetter(1), within_s + 1e-9
    near = [
        (abs(our_s - time_s), theirs, ours)
        for theirs, time_s in theirs_s.items()
        for ours, our_s in ordered[
            bisect_left(ordered, time_s - reach_s, key=time_of) : bisect_right(ordered, time_s + reach_s, key=time_of)
        ]
    ]
    paired: dict[Theirs, str] = {}
    free = set(ours_s)
    for _, theirs, ours in sorted(near, key=itemgetter(0)):
        if theirs not in paired and ours in free:
            paired[theirs] = ours
            free.remove(ours)
    return paired
