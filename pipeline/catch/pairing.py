"""Pairing tells which marks of two sets are the same attempt, by their times."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Mapping
from operator import itemgetter

_ROUNDING_S = 1e-9


def pair_nearest[Theirs: Hashable](
    theirs_s: Mapping[Theirs, float], ours_s: Mapping[str, float], within_s: float
) -> dict[Theirs, str]:
    """Pair the marks one to one, the closest pair first."""
    ordered = sorted(ours_s, key=lambda ours: (ours_s[ours], ours))
    ordered_s = [ours_s[ours] for ours in ordered]
    reach_s = within_s + _ROUNDING_S
    near = []
    for theirs, time_s in theirs_s.items():
        first, end = bisect_left(ordered_s, time_s - reach_s), bisect_right(ordered_s, time_s + reach_s)
        near += [(abs(ours_s[ours] - time_s), theirs, ours) for ours in ordered[first:end]]
    paired: dict[Theirs, str] = {}
    free = set(ours_s)
    for _, theirs, ours in sorted(near, key=itemgetter(0)):
        if theirs not in paired and ours in free:
            paired[theirs] = ours
            free.remove(ours)
    return paired
