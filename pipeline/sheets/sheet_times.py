"""This module reads the times that people type into sheets, also after a spreadsheet has rewritten them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

_SECONDS = r"\d+\.?\d*(?:e[-+]?\d{1,2})?|\.\d+"
_CLOCK = re.compile(
    rf"(?:(?:(?P<hours>\d+):)?(?P<minutes>\d+):)?(?P<seconds>{_SECONDS})\s?(?:s|(?P<half_day>[ap]m))?", re.IGNORECASE
)
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d?,\d{3}")
_THOUSANDS_AND_DECIMALS = re.compile(r"(\d{1,2})(?:,(\d{3})\.|\.(\d{3}),)(\d+)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_HOURS_IN_A_DAY = 24
_HOURS_IN_HALF_A_DAY = 12


class Spelling(Enum):
    """These ways of writing a time can have a second meaning. One person keeps to one meaning in one sheet."""

    WITH_HOURS = auto()
    """`00:12:00` is 12 minutes, or a typed `0:12` that a spreadsheet took for hours and minutes."""
    WITH_COMMA = auto()
    """`1,245` is a little over a second, or over a thousand."""


@dataclass(frozen=True, slots=True)
class WrittenTime:
    """This is a time as a sheet has it, with what it can mean."""

    text: str
    plain_s: float
    spelling: Spelling | None = None
    other_s: float | None = None
    """This is its second meaning, if it has one."""
    is_likely_plain: bool = False
    """This says whether the plain meaning holds when nothing speaks against it."""


def parse_time(text: str) -> WrittenTime:
    """`12.5`, `12,5`, `0:12.5` and `0:00:12.5` are the same time. Raises ValueError for anything that is no time."""
    if grouped := _THOUSANDS_AND_DECIMALS.fullmatch(text):
        return WrittenTime(text, float(f"{grouped[1]}{grouped[2] or grouped[3]}.{grouped[4]}"))
    clock = _CLOCK.fullmatch(text.replace(",", "."))
    if not clock or (clock["half_day"] and not clock["hours"]):
        hint = "; the spreadsheet has made a date of it" if _DATE.match(text) else ""
        raise ValueError(f"time_s “{text}” is not a time in seconds from the start{hint}")
    if clock["hours"]:
        return _time_with_hours(text, clock)
    plain_s = float(clock["minutes"] or 0) * 60 + float(clock["seconds"])
    if "," not in text:
        return WrittenTime(text, plain_s)
    thousands_s = float(text.replace(",", "")) if _MAYBE_THOUSANDS.fullmatch(text) else None
    return WrittenTime(text, plain_s, Spelling.WITH_COMMA, thousands_s)


def _time_with_hours(text: str, clock: re.Match[str]) -> WrittenTime:
    hours, minutes = float(clock["hours"]), float(clock["minutes"])
    if clock["half_day"]:
        hours = hours % _HOURS_IN_HALF_A_DAY + (_HOURS_IN_HALF_A_DAY if clock["half_day"].lower() == "pm" else 0)
    plain_s, typed_s = hours * 3600 + minutes * 60 + float(clock["seconds"]), hours * 60 + minutes
    if clock["seconds"] != "00":
        return WrittenTime(text, plain_s, Spelling.WITH_HOURS)
    if plain_s == 0 or hours >= _HOURS_IN_A_DAY:  # Excel too shows a typed 25:30 as 25:30:00
        return WrittenTime(text, typed_s)
    # Only LibreOffice adds the seconds by itself, and it writes two digits for the hours.
    return WrittenTime(text, plain_s, Spelling.WITH_HOURS, typed_s, is_likely_plain=len(clock["hours"]) == 1)


class TimeHabits:
    """The times of one sheet that can only mean one thing show what its other times mean."""

    def __init__(self, times: Iterable[tuple[WrittenTime, float]]) -> None:
        """Each time comes with the length of its recording, in seconds."""
        self._meant_plainly: set[Spelling | None] = set()
        self._meant_otherwise: set[Spelling | None] = set()
        for time, length_s in times:
            if time.other_s is None or time.plain_s <= length_s < time.other_s:
                self._meant_plainly.add(time.spelling)
            elif time.other_s <= length_s < time.plain_s:
                self._meant_otherwise.add(time.spelling)

    def seconds(self, time: WrittenTime, length_s: float) -> float:
        """Raise ValueError for a time that stays ambiguous."""
        if time.other_s is None or time.other_s > length_s:
            return time.plain_s
        plainly, otherwise = time.spelling in self._meant_plainly, time.spelling in self._meant_otherwise
        if otherwise and not plainly:
            return time.other_s
        if not otherwise and (plainly or time.is_likely_plain):
            return time.plain_s
        raise ValueError(
            f"time_s “{time.text}” could be {time.plain_s:g} s or {time.other_s:g} s; write it as plain seconds"
        )
