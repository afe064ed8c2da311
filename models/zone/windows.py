"""A window is all that a soccer model sees of a possession. It ends where the window does."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby

import numpy as np

from models.examples import UnreadableError
from models.options import Settings
from models.zone.examples import NO_PLAYERS, rules_for, why_unreadable
from pipeline.cluster import spread
from pipeline.errors import FileError, SidelineError
from pipeline.files import digest
from pipeline.progress import Progress
from pipeline.soccer.match import NOBODY
from pipeline.soccer.match_file import MatchFile
from pipeline.soccer.passage import Passage, read_passage
from pipeline.soccer.possessions import Possession, Rules
from pipeline.soccer.rhythm import Rhythm, visual_rhythm
from pipeline.store.matches import unreadable_match
from pipeline.store.project import Project
from pipeline.tasks.possessions import split_id

SAMPLES = 11
PITCH_LENGTH_M = 105
_SAME_TIME_S = 1e-4
"""A frame that is so little after a time counts as being at it."""


@dataclass(frozen=True, eq=False)
class ZoneWindow:
    """A possession's window is turned so that the attack goes towards +x, and scaled to a 105 m pitch."""

    passage: Passage
    start_s: float
    length_s: float

    @cached_property
    def rhythm(self) -> Rhythm:
        return visual_rhythm(self.passage, self.start_s, self.length_s)

    @property
    def _turn(self) -> float:
        return self.passage.possession.direction * PITCH_LENGTH_M / self.passage.facts.pitch.length_m

    @cached_property
    def times_s(self) -> np.ndarray:
        return np.linspace(self.start_s, self.start_s + self.length_s, SAMPLES)

    @cached_property
    def ball(self) -> np.ndarray:
        """The (SAMPLES, 2) array says where it was last seen."""
        seen = np.flatnonzero(~np.isnan(self.passage.ball[:, 0]))
        if not len(seen):
            return np.zeros((SAMPLES, 2))
        latest = (self.passage.times_s[seen].searchsorted(self.times_s + _SAME_TIME_S) - 1).clip(0)
        return self.passage.ball[seen[latest], :2] * self._turn

    @cached_property
    def players(self) -> np.ndarray:
        """The array is (SAMPLES, 2, slots, 2), with the attackers first and NaN where a player is unseen."""
        frames = self.passage.frames_at(self.times_s)
        xy = self.passage.positions.xy[frames][:, self.passage.teams] * self._turn
        return np.where((frames == NOBODY)[:, None, None, None], np.nan, xy)


def _possession(project: Project, id_: str, rules: Rules) -> Possession:
    if (possession := project.matches.possession(id_, rules)) is None:
        raise SidelineError(f"The project has no possession {id_}; the rules or a correction may have changed it")
    return possession


def readable_possession(project: Project, settings: Settings, id_: str, needs_players: bool) -> Possession:
    rules = rules_for(project, settings)
    if why := why_unreadable(possession := _possession(project, id_, rules), rules, needs_players):
        advice = " zone-ball needs no players." if why == NO_PLAYERS else ""
        raise SidelineError(f"This possession cannot be judged: {why}.{advice}")
    return possession


@dataclass(frozen=True)
class WindowStart:
    """A start says where a window begins: in which possession, and at what time in its period."""

    possession: Possession
    start_s: float

    @property
    def key(self) -> str:
        """The key names the content, for caches."""
        span, possession = self.possession.span, self.possession
        return digest(possession.id, span.first, span.team, possession.direction, possession.end_s, self.start_s)


@dataclass(frozen=True)
class _MatchWindows:
    """These are one match's windows by row, with all that another machine needs to read them."""

    match_id: str
    file: MatchFile
    starts: dict[int, WindowStart]


def window_starts(project: Project, rules: Rules, ids: Sequence[str]) -> list[WindowStart]:
    found = ((_possession(project, id_, rules), offset_s) for id_, offset_s in map(split_id, ids))
    return [WindowStart(possession, possession.start_s + offset_s) for possession, offset_s in found]


def zone_windows(project: Project, settings: Settings, ids: Sequence[str]) -> Iterator[ZoneWindow]:
    rules = rules_for(project, settings)
    for match_id, starts in groupby(window_starts(project, rules, ids), lambda start: start.possession.span.match):
        yield from _windows(project.matches.file(match_id), rules, starts)


def _windows(file: MatchFile, rules: Rules, starts: Iterable[WindowStart]) -> Iterator[ZoneWindow]:
    for number, some in groupby(starts, lambda start: start.possession.span.period):
        times_s, whole = file.period(number).times_s, file.positions(number, slice(None))
        for start in some:
            first_s, end_s = min(start.start_s, float(_before(times_s, start.start_s))), start.start_s + rules.window_s
            passage = read_passage(file, start.possession, first_s, end_s, rules.marking_m, whole)
            yield ZoneWindow(passage, start.start_s, rules.window_s)


def computed[Values](
    compute: Callable[[ZoneWindow], Values],
    project: Project,
    rules: Rules,
    starts: Mapping[int, WindowStart],
    progress: Progress,
) -> Iterator[tuple[int, Values]]:
    """Yield each window's row and values, a match at a time. At the end, raises UnreadableError for a damaged match."""
    by_match = groupby(starts.items(), lambda pair: pair[1].possession.span.match)
    tasks = [_MatchWindows(match_id, project.matches.file(match_id), dict(some)) for match_id, some in by_match]
    causes: dict[int, str] = {}
    for task, values in spread(partial(_task, compute, rules), tasks, progress):
        if isinstance(values, FileError):
            causes |= dict.fromkeys(task.starts, unreadable_match(project.matches.by_id[task.match_id], values))
        else:
            yield from zip(task.starts, values, strict=True)
    if causes:
        raise UnreadableError(causes)


def _task[Values](
    compute: Callable[[ZoneWindow], Values], rules: Rules, task: _MatchWindows, progress: Progress
) -> list[Values] | FileError:
    starts = progress.over(list(task.starts.values()), "Reading possession")
    try:
        return list(map(compute, _windows(task.file, rules, starts)))
    except FileError as error:
        return error


def _before(times_s: np.ndarray, time_s: float) -> float:
    """Return the last frame's time that is not after `time_s`, so that a window inside a gap still has one."""
    return times_s[times_s.searchsorted(time_s + _SAME_TIME_S) - 1]
