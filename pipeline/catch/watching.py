"""As the playhead moves through a recording, these rules say which attempt the user is watching."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping

from pipeline.catch.attempts import Recording

OUT_OF_SIGHT_S = 5.0
"""This far from its key frame, in real time, the picture is no longer about an attempt."""


class Watching:
    """This keeps one recording's attempts in order of time, and says which one the playhead is at."""

    def __init__(self, recording: Recording, times_s: Mapping[str, float]) -> None:
        """`times_s` has the key frame's time, marked or suggested, for each attempt that has one."""
        self._recording, self._time_of = recording, times_s
        self._ids = sorted(times_s, key=times_s.__getitem__)
        self._times_s = [times_s[id_] for id_ in self._ids]

    def attempt_at(self, time_s: float, current: str) -> str:
        """The current attempt holds until the playhead reaches another's key frame, or leaves its window for another's.

        So where windows overlap, a key pressed just after a throw means that throw, and stepping a few frames to
        correct a key frame never changes attempt. One without a key frame holds, since the user is looking for it.
        """
        if current not in self._time_of:
            return current
        latest = bisect_right(self._times_s, time_s) - 1
        coming = bisect_left(self._times_s, time_s)
        if latest >= 0 and self._times_s[latest] > self._time_of[current]:
            current = self._ids[latest]
        elif coming < len(self._ids) and self._times_s[coming] < self._time_of[current]:
            current = self._ids[coming]
        neighbours = [self._ids[at] for at in (latest, coming) if 0 <= at < len(self._ids)]
        return next((id_ for id_ in (current, *neighbours) if self._is_in_window(id_, time_s)), current)

    def _is_in_window(self, attempt_id: str, time_s: float) -> bool:
        start_s, end_s = self._recording.window_s(self._time_of[attempt_id])
        return start_s <= time_s <= end_s


def is_out_of_sight(recording: Recording, key_time_s: float, time_s: float) -> bool:
    return abs(time_s - key_time_s) > OUT_OF_SIGHT_S * recording.slowdown
