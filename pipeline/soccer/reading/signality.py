"""Signality delivers a tracking file for each period, which it calls a phase."""

import re
from collections.abc import Sequence
from pathlib import Path

from pipeline.errors import FileError, SidelineError
from pipeline.soccer.reading.providers import read_provider
from pipeline.soccer.reading.tracking import Tracking, unmarked_bytes


def read_signality(metadata: Path, tracking: Sequence[Path], venue: Path) -> Tracking:
    """A file's period is read from its frames, so the files can have any names."""
    paths: dict[int, Path] = {}
    feeds = []
    for path in tracking:
        data = unmarked_bytes(path)
        phases = set(re.findall(rb'"phase"\s*:\s*([1-9])', data))
        if len(phases) != 1:
            raise FileError(path, f"must hold the frames of one period, but names {len(phases)} in its phase field")
        period = int(phases.pop())
        if (other := paths.setdefault(period, path)) != path:
            raise SidelineError(f"{other.name} and {path.name} are both of period {period}; import one match at a time")
        feeds.append((period, data))
    return read_provider("signality", "Signality", metadata, sorted(feeds), venue)
