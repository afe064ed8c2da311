"""This module reads Tracab. The library takes a period that starts at frame 0 for one that was never played."""

import re
from io import BytesIO
from pathlib import Path

from pipeline.soccer.reading.providers import read_provider
from pipeline.soccer.reading.tracking import Tracking, unmarked_bytes

_PERIOD_START = re.compile(rb"""((?:\bi|Phase\d)StartFrame["'\s:=>]+)(\d+)""")
_PERIOD_END = re.compile(rb"""((?:\bi|Phase\d)EndFrame["'\s:=>]+)(\d+)""")
_FRAME = re.compile(rb'(^(?=\d+:)|"FrameCount"\s*:\s*)(\d+)', re.MULTILINE)


def read_tracab(tracking: Path, metadata: Path) -> Tracking:
    text = unmarked_bytes(metadata)
    starts, ends = ([int(found[2]) for found in pattern.finditer(text)] for pattern in (_PERIOD_START, _PERIOD_END))
    if not any(start == 0 and end > 0 for start, end in zip(starts, ends, strict=False)):
        return read_provider("tracab", "Tracab", tracking, metadata)
    # Every frame is numbered one higher, in both files. Periods that were not played stay at 0.
    for pattern in (_PERIOD_START, _PERIOD_END):
        text = _renumbered(text, pattern, played=[end > 0 for end in ends])
    return read_provider("tracab", "Tracab", BytesIO(_FRAME.sub(_one_higher, unmarked_bytes(tracking))), BytesIO(text))


def _renumbered(metadata: bytes, pattern: re.Pattern[bytes], played: list[bool]) -> bytes:
    periods = iter(played)
    return pattern.sub(lambda found: _one_higher(found) if next(periods, False) else found[0], metadata)


def _one_higher(found: re.Match[bytes]) -> bytes:
    return found[1] + str(int(found[2]) + 1).encode()
