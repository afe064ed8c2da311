"""All that a soccer model sees of a possession. It ends where the window does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

import numpy as np

from models.options import Settings
from models.zone.examples import NO_PLAYERS, rules_for, split_id, why_unreadable
from pipeline.cluster import spread
from pipeline.errors import SidelineError
from pipeline.files import digest
from pipeline.progress import Progress
from pipeline.soccer.match import NOBODY
from pipeline.soccer.match_file import MatchFile
from pipeline.soccer.passage import Passage, read_passage
from pipeline.soccer.possessions import Possession, Rules
from pipeline.soccer.rhythm import Rhythm, visual_rhythm
from pipeline.store.matches import match_path
from pipeline.store.project import Project

SAMPLES = 11

Values = TypeVar("Values")


@dataclass(frozen=True, eq=False)
class ZoneWindow:
    """Positions are turned so that the attack goes towards +x, and scaled to a 105 m pitch."""

    passage: Passage
    start_s: float
    length_s: float

    @cached_property
    def rhythm(self) -> Rhythm:
        return visual_rhythm(self.passage, self.start_s, self.length_s)

    @property
    def _turn(self) -> float:
        return self.passage.possession.direction * 105 / self.passage.facts.pitch.length_m

    @cached_property
    def times_s(self) -> np.ndarray:
        return np.linspace(self.start_s, self.start_s + self.length_s, SAMPLES)

    @cached_property
    def ball(self) -> np.ndarray:
        """(SAMPLES, 2) where it was last seen."""
        seen = np.flatnonzero(~np.isnan(self.passage.ball[:, 0]))
        if not len(seen):
            return np.zeros((SAMPLES, 2))
        latest = (self.passage.times_s[seen].searchsorted(self.times_s + 1e-4) - 1).clip(0)
        return self.passage.ball[seen[latest], :2] * self._turn

    @cached_property
    def players(self) -> np.ndarray:
        """(SAMPLES, 2, slots, 2) attackers first, NaN where unseen."""
        frames = self.passage.frames_at(self.times_s)
        xy = self.passage.positions.xy[frames][:, self.passage.teams] * self._turn
        return np.where((frames == NOBODY)[:, None, None, None], np.nan, xy)


def _possession(project: Project, id_: str, rules: Rules) -> Possession:
    if (possession := project.matches.possession(id_, rules)) is None:
        raise SidelineError(f"The project has no possession {id_}; the rules or a correction may have changed it")
    return possession


def readable_possession(project: Project, settings: Settings, id_: str, needs_players: bool) -> Possession:
    rules = rules_for(project, settings)
    if why := why_unreadable(project, possession := _possession(project, id_, rules), rules, needs_players):
        advice = " zone-ball needs no players." * (why == NO_PLAYERS)
        raise SidelineError(f"This possession cannot be judged: {why}.{advice}")
    return possession


@dataclass(frozen=True)
class Place:
    """Where a window is."""

    possession: Possession
    start_s: float

    @property
    def key(self) -> str:
        """Names the content, for caches."""
        return digest(self.possession.id, self.possession.stamp, self.possession.end_s, self.start_s)


def places_of(project: Project, rules: Rules, ids: Sequence[str]) -> list[Place]:
    found = ((_possession(project, id_, rules), offset_s) for id_, offset_s in map(split_id, ids))
    return [Place(possession, possession.start_s + offset_s) for possession, offset_s in found]


def zone_windows(project: Project, settings: Settings, ids: Sequence[str]) -> Iterator[ZoneWindow]:
    rules = rules_for(project, settings)
    return _windows(project.root, rules, places_of(project, rules, ids))


def _windows(root: Path, rules: Rules, places: Iterable[Place]) -> Iterator[ZoneWindow]:
    for (match, number), some in groupby(places, attrgetter("possession.span.match", "possession.span.period")):
        file = MatchFile(match_path(root, match))
        times_s, whole = file.period(number).times_s, file.positions(number, slice(None))
        for place in some:
            first_s, end_s = min(place.start_s, float(_before(times_s, place.start_s))), place.start_s + rules.window_s
            passage = read_passage(file, place.possession, first_s, end_s, rules.marking_m, whole)
            yield ZoneWindow(passage, place.start_s, rules.window_s)


def computed(
    compute: Callable[[ZoneWindow], Values], root: Path, rules: Rules, places: Mapping[int, Place], progress: Progress
) -> Iterator[tuple[int, Values]]:
    """In any order. A task is one match."""
    tasks = [dict(some) for _, some in groupby(places.items(), lambda pair: pair[1].possession.span.match)]
    for task, values in spread(partial(_task, compute, root, rules), tasks, progress):
        yield from zip(task, values, strict=True)


def _task(
    compute: Callable[[ZoneWindow], Values], root: Path, rules: Rules, places: dict[int, Place], progress: Progress
) -> list[Values]:
    return list(map(compute, _windows(root, rules, progress.over(list(places.values()), "Reading possession"))))


def _before(times_s: np.ndarray, time_s: float) -> float:
    """The last frame's time that is not after `time_s`, so that a window inside a gap still has one."""
    return times_s[times_s.searchsorted(time_s + 1e-4) - 1]
