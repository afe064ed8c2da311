from functools import partial

import numpy as np

from models.catch import cached_windows
from models.catch.cached_windows import CachedWindows, one_by_one
from pipeline.cache import Cache
from pipeline.catch.windows import windows_of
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
