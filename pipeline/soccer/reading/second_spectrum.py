"""This module reads Second Spectrum.

Where the metadata has no line-up, the library makes shirt numbers up from the ids.
"""

import json
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pipeline.soccer.reading.providers import read_provider
from pipeline.soccer.reading.tracking import Tracking

_READ_EVERY = 25
"""One frame in so many is read. Anyone who plays for a second is met."""


def read_second_spectrum(frames: Path, metadata: Path) -> Tracking:
    tracking = read_provider("secondspectrum", "Second Spectrum", frames, metadata)
    roster = dict(tracking.roster)
    with frames.open("rb") as file:
        for frame in map(json.loads, islice(filter(bytes.strip, file), 0, None, _READ_EVERY)):
            for player in (*frame["homePlayers"], *frame["awayPlayers"]):
                name, _ = roster.get(id_ := str(player["playerId"]), ("", ""))
                roster[id_] = name, str(player["number"])
    return replace(tracking, roster=roster)
