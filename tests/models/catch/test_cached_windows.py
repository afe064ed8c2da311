from functools import partial

import numpy as np
import pytest

from models.catch import cached_windows
from models.catch.attempt_windows import windows_of
from models.catch.cached_windows import CachedWindows, one_by_one
from models.examples import UnreadableError
from pipeline.cache import Cache
from pipeline.errors import FileError
from pipeline.progress import Progress


def test_what_exceeds_memory_is_read_from_disk_and_never_computed_again(throws, monkeypatch):
    monkeypatch.setattr(cached_windows, "_IN_MEMORY_BYTES", 2500)
    attempts, computed = list(throws.attempts.by_id.values())[:6], []

    def compute(window):
        computed.append(window.key)
        return np.full(1000, len(computed), np.uint8)

    windows = windows_of(throws, [each.id for each in attempts], [0] * 6)
    arrays = CachedWindows(dict(enumerate(windows)), Cache(throws.root, "test"), partial(one_by_one, compute))
    arrays.prepare(Progress(), "")
    first_epoch = [arrays[row] for row in range(6)]
    assert [arrays[row][0] for row in range(6)] == [1, 2, 3, 4, 5, 6] and len(computed) == 6
    assert sum(arrays[row] is first_epoch[row] for row in range(6)) == 2


def test_damage_in_one_window_costs_only_that_window(throws):
    attempt = next(iter(throws.attempts.by_id.values()))
    windows, found = dict(enumerate(windows_of(throws, [attempt.id] * 3, [1, 2, 3]))), {}

    def compute(window):
        if window.key_frame == 2:
            raise FileError(window.source.video, "is damaged")
        return window.key_frame

    with pytest.raises(UnreadableError) as raised:
        found.update(cached_windows.computed(partial(one_by_one, compute), windows, Progress(), ""))
    assert (found, list(raised.value.causes)) == ({0: 1, 2: 3}, [1])
