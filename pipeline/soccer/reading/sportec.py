"""Sportec/DFL, with the checks that the library leaves out."""

import re
from pathlib import Path

from pipeline.errors import FileError
from pipeline.soccer.reading.providers import read_provider
from pipeline.soccer.reading.tracking import Tracking

_END_BYTES = 100_000


def read_sportec(positions: Path, information: Path) -> Tracking:
    with positions.open("rb") as file:
        head = file.read(_END_BYTES)
        file.seek(max(positions.stat().st_size - _END_BYTES, 0))
        # The file lists one player after another, so a part of it would pass for a match with fewer players.
        if b"</Positions>" not in file.read():
            raise FileError(positions, "breaks off before its end; copy or download it again")
    ids = [re.search(rb'\bMatchId="([^"]+)"', text) for text in (head, information.read_bytes())]
    if len({found[1] for found in ids if found}) > 1:
        raise FileError(positions, f"is not of the same match as {information.name}")
    return read_provider("sportec", "Sportec", positions, information)
