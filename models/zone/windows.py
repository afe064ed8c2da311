"""All that a soccer model sees of a possession. It ends where the window does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from models.options import Settings
from models.zone.examples import NO_PLAYERS, rules_for, split_id, why_unreadable
from pipeline.errors import SidelineError
from pipeline.progress import Progress
from pipeline.soccer.match import NOBODY
from pipeline.soccer.passage import Passage, read_passage
from pipeline.soccer.possessions import Possession, Rules
from pipeline.soccer.rhythm import Rhythm, visual_rhythm
from pipeline.store.project import Project

SAMPLES = 11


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


def zone_windows(project: Project, settings: Settings, ids: Sequence[str], progress: Progress) -> Iterator[ZoneWindow]:
    rules, matches = rules_for(project, settings), project.matches
    whole_period = lru_cache(1)(lambda file, number: file.positions(number, slice(None)))
    for item in progress.over(ids, "Reading possession"):
        id_, offset_s = split_id(item)
        possession = _possession(project, id_, rules)
        start_s, file = possession.start_s + offset_s, matches.file(possession.span.match)
        first_s = min(start_s, float(_before(file.period(possession.span.period).times_s, start_s)))
        whole = whole_period(file, possession.span.period)
        passage = read_passage(file, possession, first_s, start_s + rules.window_s, rules.marking_m, whole)
        yield ZoneWindow(passage, start_s, rules.window_s)


def _before(times_s: np.ndarray, time_s: float) -> float:
    """The last frame's time that is not after `time_s`, so that a window inside a gap still has one."""
    return times_s[times_s.searchsorted(time_s + 1e-4) - 1]
