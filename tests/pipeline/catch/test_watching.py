import pytest

from pipeline.catch.attempts import Recording
from pipeline.catch.watching import Watching

RECORDING = Recording("id", "a.mp4", "a.mp4", 1, None, None, False, 900, 160, 96, 30.0, "2026-09-12")
WATCHING = Watching(RECORDING, {"first": 1.0, "second": 10.0, "close behind": 10.6, "last": 20.0})


@pytest.mark.parametrize(
    ("current", "time_s", "watched"),
    [
        ("first", 6.0, "first"),
        ("first", 9.6, "second"),
        ("first", 15.0, "close behind"),
        ("second", 10.5, "second"),
        ("second", 10.6, "close behind"),
        ("close behind", 10.2, "close behind"),
        ("close behind", 10.0, "second"),
        ("last", 11.0, "close behind"),
        ("last", 0.0, "first"),
        ("one without a key frame", 10.0, "one without a key frame"),
    ],
)
def test_the_watched_attempt_changes_only_on_reaching_another(current, time_s, watched):
    assert WATCHING.attempt_at(time_s, current) == watched
