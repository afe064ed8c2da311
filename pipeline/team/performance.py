"""Catch rates. Confirmed labels and a model's verdicts are always counted apart."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.catch.attempts import Attempt, Outcome
from pipeline.catch.passes import QUADRANTS
from pipeline.errors import SidelineError
from pipeline.files import folded
from pipeline.store.project import Project
from pipeline.store.runs import Sport
from pipeline.tables import Cell, write_table

NOT_GIVEN = "Not given"
FEW = 10
_Z = 1.96


@dataclass
class Rate:
    caught: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.caught) + len(self.dropped)

    @property
    def value(self) -> float:
        return len(self.caught) / len(self)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95 %."""
        n, p = len(self), self.value
        centre, reach = p + _Z**2 / (2 * n), _Z * math.sqrt(p * (1 - p) / n + _Z**2 / (4 * n * n))
        return max((centre - reach) / (1 + _Z**2 / n), 0), min((centre + reach) / (1 + _Z**2 / n), 1)

    def __str__(self) -> str:
        return f"{self.value:.0%} ({self.interval[0]:.0%}–{self.interval[1]:.0%})" if self else "–"


@dataclass
class Tally:
    confirmed: Rate = field(default_factory=Rate)
    by_model: Rate = field(default_factory=Rate)
    """Of attempts that nobody has labelled, less those of which the model is unsure."""


def _band(value: float, step: int, unit: str) -> str:
    low = int(value // step * step)
    return f"{low} to under {low + step} {unit}"


class Performance:
    """Of one athlete or, without a name, of all. Real and simulated attempts never mix."""

    def __init__(self, project: Project, simulated: bool, athlete: str = "") -> None:
        recordings, predictions = project.recordings.by_id, project.runs.shown_predictions(Sport.CATCH)
        self.simulated, self.athlete = simulated, athlete
        self._spelled = athlete_names(project)
        self._counted: list[tuple[Attempt, bool, bool]] = []
        """With whether it is confirmed, and whether it was caught."""
        wanted = self._spelled.get(athlete) or next(
            (n for n in self._spelled.values() if folded(n) == folded(athlete)), athlete
        )
        for attempt in project.attempts.by_id.values():
            if recordings[attempt.recording].simulated != simulated or (
                athlete and self._spelled.get(attempt.athlete) != wanted
            ):
                continue
            if attempt.outcome:
                self._counted += [(attempt, True, attempt.outcome is Outcome.CATCH)] * attempt.outcome.counts
            elif (found := predictions.get(attempt.id)) and found.frame == project.suggestions.frame(attempt):
                self._counted += [(attempt, False, found.positive)] * (not found.unsure)
        self._facets: dict[str, Callable[[Attempt], Iterable[str]]] = {
            "athlete": lambda a: (self._spelled.get(a.athlete, ""),),
            "session": lambda a: (recordings[a.recording].session,),
            "subclass": lambda a: a.subclasses or ("",),
            "distance": lambda a: (_band(a.thrown.distance_m, 5, "m") if a.thrown else "",),
            "speed": lambda a: (_band(a.thrown.speed_m_s, 2, "m/s") if a.thrown else "",),
            "quadrant": lambda a: (a.thrown.quadrant if a.thrown else "",),
            "location": lambda a: (a.location,),
            "background": lambda a: (a.background,),
            "all": lambda _: ("All",),
        }

    def by(self, facet: str) -> dict[str, Tally]:
        tallies: dict[str, Tally] = defaultdict(Tally)
        names = self._facets[facet]
        for attempt, is_confirmed, caught in self._counted:
            for name in names(attempt):
                rate = tallies[name].confirmed if is_confirmed else tallies[name].by_model
                (rate.caught if caught else rate.dropped).append(attempt.id)
        banded = facet in ("distance", "speed")
        order = sorted(
            tallies, key=lambda name: (not name, int(name.split()[0]) if banded and name else 0, name.casefold())
        )
        return {name or NOT_GIVEN: tallies[name] for name in order}

    @property
    def total(self) -> Tally:
        return self.by("all").get("All", Tally())

    @property
    def quadrants(self) -> dict[str, Tally]:
        found = self.by("quadrant")
        return {name: found.get(name, Tally()) for name in QUADRANTS}


FACETS = ("athlete", "session", "subclass", "distance", "speed", "quadrant", "location", "background")
HEADER = ("Catch rate (95 % interval)", "Caught", "Dropped", "Model's rate", "Model: caught", "Model: dropped")


def cells(tally: Tally) -> list[tuple[str, list[str]]]:
    """Under HEADER: each text, and the attempts behind it."""
    return [
        cell
        for rate in (tally.confirmed, tally.by_model)
        for cell in (
            (f"{rate}{', few' * (0 < len(rate) < FEW)}", rate.dropped + rate.caught),
            (str(len(rate.caught)), rate.caught),
            (str(len(rate.dropped)), rate.dropped),
        )
    ]


def athlete_names(project: Project) -> dict[str, str]:
    """From each spelling to the first, since letter case alone makes no second athlete."""
    first: dict[str, str] = {}
    spellings = dict.fromkeys(attempt.athlete for attempt in project.attempts.by_id.values())
    return {name: first.setdefault(folded(name), name) for name in spellings if name}


def has_real_attempts(project: Project) -> bool:
    return any(not project.recordings.by_id[a.recording].simulated for a in project.attempts.by_id.values())


def quadrant_index(quadrants: dict[str, Tally]) -> float | None:
    """From 0 to 100: the mean of the four confirmed rates, so that an easy quadrant cannot hide a hard one."""
    rates = [tally.confirmed for tally in quadrants.values()]
    return 100 * sum(rate.value for rate in rates) / len(rates) if all(rates) else None


def weakest(quadrants: dict[str, Tally]) -> str | None:
    tried = [name for name, tally in quadrants.items() if tally.confirmed]
    return min(tried, key=lambda name: quadrants[name].confirmed.value, default=None)


def reportable(project: Project, athlete: str, simulated: bool | None) -> Performance:
    """Unless told which, real data wins."""
    performance = Performance(project, not has_real_attempts(project) if simulated is None else simulated, athlete)
    if not performance.by("all"):
        raise SidelineError(f"There is no catch or drop to report{f' for {athlete}' * bool(athlete)}")
    return performance


def write_rates(path: Path, performance: Performance) -> int:
    rows: list[Sequence[Cell]] = []
    for facet in ("all", *FACETS):
        for name, tally in performance.by(facet).items():
            for source, rate in (("confirmed", tally.confirmed), ("model", tally.by_model)):
                if rate:
                    numbers = (round(value, 4) for value in (rate.value, *rate.interval))
                    about = performance.athlete, facet, name, source
                    rows.append([*about, len(rate), len(rate.caught), *numbers, int(performance.simulated)])
    write_table(
        path, ("athlete", "by", "group", "source", "attempts", "caught", "rate", "low", "high", "simulated"), rows
    )
    return len(rows)
