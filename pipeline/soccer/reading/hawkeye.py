"""Hawk-Eye delivers two files for each minute, one of the ball and one of the players."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import FileError, SidelineError
from pipeline.soccer.reading.providers import read_provider
from pipeline.soccer.reading.tracking import Tracking, unmarked_bytes

_NAMED_MINUTE = re.compile(
    r"(?:^|_)(?P<period>[1-5])_(?:(?P<full_time>45|90|105|120)_(?P<added>\d{1,2})|(?P<minute>\d{1,3}))\.\D"
)
"""It fits `2024_288226_142925_2_46.football…`, or `…_2_90_1.football…` in the first minute of stoppage time."""


class _Minute(NamedTuple):
    """This is the minute of a match that one file covers."""

    period: int
    minute: int
    """It is counted from 1 at kick-off. Stoppage time runs on, so 45 + 1 is minute 46 of the first period."""


def read_hawkeye(ball: Sequence[Path], centroids: Sequence[Path], metadata: Path) -> Tracking:
    balls, players = _by_minute(ball), _by_minute(centroids)
    for kind, lacking, present in (("centroids", players, balls), ("ball", balls, players)):
        if alone := sorted(present.keys() - lacking.keys()):
            raise FileError(present[alone[0]], f"has no {kind} file of the same minute")
    feeds = [
        [(when.period, when.minute, unmarked_bytes(files[when])) for when in sorted(files)]
        for files in (balls, players)
    ]
    return read_provider("hawkeye", "Hawk-Eye", *feeds, metadata)


def _by_minute(paths: Sequence[Path]) -> dict[_Minute, Path]:
    found: dict[_Minute, Path] = {}
    for path in paths:
        if (other := found.setdefault(_minute_of(path), path)) != path:
            raise SidelineError(f"{other.name} and {path.name} are of the same minute; import one match at a time")
    return found


def _minute_of(path: Path) -> _Minute:
    """Read it from the name, which is quick, or from the contents if the file has been renamed."""
    if named := _NAMED_MINUTE.search(path.name):
        minute = int(named["minute"]) if named["minute"] else int(named["full_time"]) + int(named["added"])
        return _Minute(int(named["period"]), minute)
    stated = json.loads(unmarked_bytes(path))["sequences"]
    return _Minute(stated["segment"], stated["match-minute"])
