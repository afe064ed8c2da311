"""Each match has one HDF5 file, which is written once. Positions are read a passage at a time."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.errors import FileError
from pipeline.files import replacing
from pipeline.soccer.match import MatchFacts, Period, PeriodQuality, Pitch, Player, Positions
from pipeline.soccer.ownership import seen_throughout

_ARRAYS = ("times_s", "ball", "owner", "in_view", "passes")


def write_match(path: Path, facts: MatchFacts, periods: Sequence[tuple[Period, Positions]]) -> None:
    import h5py

    with replacing(path) as partial, h5py.File(partial, "w") as file:
        file["facts"] = json.dumps(asdict(facts))
        for period, positions in periods:
            group = file.create_group(str(period.number))
            group["who"], group["xy"] = positions.who, positions.xy
            for name in _ARRAYS:
                group[name] = getattr(period, name)


class MatchFile:
    """This reads a match's file, and holds the small arrays of each period once they are read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._periods: dict[int, Period] = {}

    @contextmanager
    def _open(self) -> Iterator[Any]:
        import h5py  # only now, so that a project without matches opens without it

        try:
            with h5py.File(self.path, "r", locking=False) as file:
                yield file
        except (OSError, KeyError, ValueError):
            raise FileError(self.path, "is missing or damaged; import the match again") from None

    @cached_property
    def facts(self) -> MatchFacts:
        with self._open() as file:
            values = json.loads(file["facts"][()])
        values.update(
            teams=tuple(values["teams"]),
            pitch=Pitch(**values["pitch"]),
            players=tuple(Player(**player) for player in values["players"]),
            periods=tuple(PeriodQuality(**period) for period in values["periods"]),
            notes=tuple(values["notes"]),
        )
        return MatchFacts(**values)

    @cached_property
    def team_of(self) -> np.ndarray:
        """(players,) each one's team."""
        return np.array([player.team for player in self.facts.players], int)

    def period(self, number: int) -> Period:
        if number not in self._periods:
            with self._open() as file:
                period = Period(number, **{name: file[f"{number}/{name}"][()] for name in _ARRAYS})
            completed = seen_throughout(period, period.passes, self.facts.ball_from_events)
            self._periods[number] = replace(period, passes=period.passes[completed])
        return self._periods[number]

    def positions(self, period: int, frames: slice | np.ndarray) -> Positions:
        with self._open() as file:
            return Positions(file[f"{period}/who"][frames], file[f"{period}/xy"][frames])
