"""This module counts catch rates. Confirmed labels and a model's verdicts are always counted apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter
from pathlib import Path
from typing import Any

from pipeline.catch.attempts import Attempt, Outcome
from pipeline.catch.passes import QUADRANTS
from pipeline.errors import SidelineError
from pipeline.intervals import wilson_interval
from pipeline.store.project import Project
from pipeline.tables import Cell, write_table
from pipeline.tasks import CATCHES
from pipeline.texts import counted, folded

NOT_GIVEN = "Not given"
FEW = 10
_DISTANCE_BAND_M, _SPEED_BAND_M_S = 5, 2


@dataclass
class Rate:
    """A catch rate is held as the ids of the attempts behind it."""

    caught: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.caught) + len(self.dropped)

    @property
    def value(self) -> float:
        return len(self.caught) / len(self)

    @property
    def interval(self) -> tuple[float, float]:
        """Return Wilson's interval, at 95 %."""
        return wilson_interval(self.value, len(self))

    def __str__(self) -> str:
        if not self:
            return "–"
        low, high = self.interval
        return f"{self.value:.0%} ({low:.0%}–{high:.0%})"


@dataclass
class Tally:
    """A tally holds the two catch rates of one group of attempts: by people's labels, and by the model's verdicts."""

    confirmed: Rate = field(default_factory=Rate)
    by_model: Rate = field(default_factory=Rate)
    """This is the rate of throws that nobody has labelled, less those of which the model is unsure."""

    @property
    def lists(self) -> tuple[list[str], ...]:
        return self.confirmed.caught, self.confirmed.dropped, self.by_model.caught, self.by_model.dropped


def attempts_of_kind(project: Project, simulated: bool) -> list[Attempt]:
    chosen = {id_ for id_, recording in project.recordings.by_id.items() if recording.simulated == simulated}
    return [attempt for attempt in project.attempts.by_id.values() if attempt.recording in chosen]


def why_not_counted(project: Project, simulated: bool) -> str:
    """Say how many labelled attempts are neither a catch nor a drop, if any are."""
    outcomes = Counter(attempt.outcome for attempt in attempts_of_kind(project, simulated))
    others = {outcome: outcomes[outcome] for outcome in Outcome if outcomes[outcome] and not outcome.counts}
    if not others:
        return ""
    kinds = ", ".join(f"{count:,} marked {outcome.label.lower()}" for outcome, count in others.items())
    return f"{counted(sum(others.values()), 'labelled attempt')} left out, as neither catch nor drop: {kinds}."


def _is_known_throw(project: Project, attempt: Attempt) -> bool:
    """A person marked it, or the rig threw it. Any other is only a suggestion, which may be no throw at all."""
    return attempt.thrown is not None or project.suggestions.pending(attempt) is None


def _sure_verdicts(project: Project, attempts: list[Attempt]) -> list[tuple[Attempt, bool]]:
    """Return the attempts that the model is sure of, each with whether it says that the ball was caught."""
    throws = [attempt for attempt in attempts if _is_known_throw(project, attempt)]
    predictions = project.runs.predictions(project.runs.shown(CATCHES.sport), [attempt.id for attempt in throws])
    return [
        (attempt, found.positive)
        for attempt in throws
        if (found := CATCHES.standing(project, attempt, predictions.get(attempt.id))) and not found.unsure
    ]


def _itself(name: str) -> list[str]:
    return [name]


def _band(value: float | None, step: int, unit: str) -> str:
    if value is None:
        return ""
    low = int(value // step * step)
    return f"{low} to under {low + step} {unit}"


class Performance:
    """A performance holds the catch rates of one athlete or, without a name, of all.

    Real and simulated attempts never mix.
    """

    def __init__(self, project: Project, simulated: bool, athlete: str = "") -> None:
        self.simulated, self.athlete = simulated, athlete
        recordings, attempts = project.recordings.by_id, attempts_of_kind(project, simulated)
        spelled = athlete_names(attempts)
        if athlete:
            spellings = {name for name in spelled if folded(name) == folded(athlete)}
            attempts = [attempt for attempt in attempts if attempt.athlete in spellings]
        catch, drop = Outcome.CATCH, Outcome.DROP
        verdicts = _sure_verdicts(project, [attempt for attempt in attempts if attempt.outcome is None])
        self._counted = (
            [attempt for attempt in attempts if attempt.outcome is catch],
            [attempt for attempt in attempts if attempt.outcome is drop],
            [attempt for attempt, caught in verdicts if caught],
            [attempt for attempt, caught in verdicts if not caught],
        )
        """They are in the order of `Tally.lists`."""
        # A report is drawn after its project has closed.
        quadrants = {attempt.id: project.sightings.quadrant(attempt) for attempt in attempts}
        self._facets: dict[str, tuple[Callable[[Attempt], Any], Callable[[Any], Iterable[str]]]] = {
            "athlete": (attrgetter("athlete"), lambda name: [spelled.get(name, "")]),
            "session": (lambda a: recordings[a.recording].session, _itself),
            "subclass": (attrgetter("subclasses"), lambda names: names or [""]),
            "distance": (
                lambda a: a.thrown and a.thrown.distance_m,
                lambda value: [_band(value, _DISTANCE_BAND_M, "m")],
            ),
            "speed": (lambda a: a.thrown and a.thrown.speed_m_s, lambda value: [_band(value, _SPEED_BAND_M_S, "m/s")]),
            "quadrant": (lambda a: quadrants[a.id], _itself),
            "location": (attrgetter("location"), _itself),
            "background": (attrgetter("background"), _itself),
            "all": (lambda _: "All", _itself),
        }
        """Each facet gives an attempt's value, and the groups that a value counts in."""
        self.by = cache(self._tally)

    def _tally(self, facet: str) -> dict[str, Tally]:
        tallies: dict[str, Tally] = defaultdict(Tally)
        value_of, groups_of = self._facets[facet]
        for kind, attempts in enumerate(self._counted):
            ids = defaultdict(list)
            for attempt in attempts:
                ids[value_of(attempt)].append(attempt.id)
            for value, some in ids.items():
                for name in groups_of(value):
                    tallies[name].lists[kind].extend(some)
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
    """Return the cells under HEADER: each text, and the attempts behind it."""
    return [
        cell
        for rate in (tally.confirmed, tally.by_model)
        for cell in (
            (f"{rate}, few" if 0 < len(rate) < FEW else str(rate), rate.dropped + rate.caught),
            (str(len(rate.caught)), rate.caught),
            (str(len(rate.dropped)), rate.dropped),
        )
    ]


def athlete_names(attempts: Iterable[Attempt]) -> dict[str, str]:
    """Return a map from each spelling to the first, since letter case alone makes no second athlete."""
    first: dict[str, str] = {}
    spellings = dict.fromkeys(attempt.athlete for attempt in attempts)
    return {name: first.setdefault(folded(name), name) for name in spellings if name}


def has_real_attempts(project: Project) -> bool:
    return any(not project.recordings.by_id[a.recording].simulated for a in project.attempts.by_id.values())


def quadrant_index(quadrants: dict[str, Tally]) -> float | None:
    """Return the mean of the four confirmed rates, from 0 to 100, so that an easy quadrant cannot hide a hard one."""
    rates = [tally.confirmed for tally in quadrants.values()]
    return 100 * sum(rate.value for rate in rates) / len(rates) if all(rates) else None


def weakest(quadrants: dict[str, Tally]) -> str | None:
    tried = [name for name, tally in quadrants.items() if tally.confirmed]
    return min(tried, key=lambda name: quadrants[name].confirmed.value, default=None)


def reportable(project: Project, athlete: str, simulated: bool | None) -> Performance:
    """Unless told which, real data wins."""
    performance = Performance(project, not has_real_attempts(project) if simulated is None else simulated, athlete)
    if not performance.by("all"):
        whose = f" for {athlete}" if athlete else ""
        raise SidelineError(f"There is no catch or drop to report{whose}")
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
