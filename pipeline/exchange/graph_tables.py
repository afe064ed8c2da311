"""These exports write the pass graphs' metrics and the visual rhythms for other tools."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import h5py
import numpy as np
import polars as pl

from pipeline.errors import SidelineError
from pipeline.exchange.written import Written, nothing_readable
from pipeline.files import check_suffix, replacing
from pipeline.progress import Progress
from pipeline.soccer.graph import pass_graphs
from pipeline.soccer.match import NOBODY, SIDE, Match
from pipeline.soccer.metrics import METRICS
from pipeline.soccer.passage import read_passage
from pipeline.soccer.rhythm import CHANNELS, COLUMNS, visual_rhythm
from pipeline.store.project import Project
from pipeline.tables import escape
from pipeline.texts import counted

_FRAMES_AT_ONCE = 10_000


def _with_players(project: Project, match_ids: Sequence[str], passed_over: list[str]) -> list[Match]:
    readable = project.matches.readable(passed_over, among=[project.matches.by_id[id_] for id_ in match_ids])
    matches = [match for match, _ in readable if project.matches.file(match.id).facts.players]
    if not matches:
        raise (
            nothing_readable(passed_over) if passed_over else SidelineError("There is no match with players to export")
        )
    return matches


def _shown_name(match: Match) -> str:
    unmarked = match.simulated and "simulated" not in match.name.casefold()
    return f"{match.name} (simulated)" if unmarked else match.name


def export_metrics(root: Path, match_ids: Sequence[str], path: Path, progress: Progress) -> Written:
    """Write a row a player and frame, streamed so that any number of matches fits in memory."""
    check_suffix(path, ".csv")
    rows = 0
    passed_over: list[str] = []
    with Project(root, writable=False) as project, replacing(path) as partial, partial.open("wb") as out:
        for match in progress.over(_with_players(project, match_ids, passed_over), "Exporting match"):
            for table in _metric_tables(project, match):
                table.write_csv(out, include_header=not out.tell())
                rows += table.height
    return Written(f"{rows:,} rows", passed_over)


def _metric_tables(project: Project, match: Match) -> Iterator[pl.DataFrame]:
    file = project.matches.file(match.id)
    teams = pl.Series([escape(name) for name in file.facts.teams])
    players = pl.Series([escape(player.id) for player in file.facts.players])
    for number in match.directions:
        times_s = file.period(number).times_s
        for first in range(0, len(times_s), _FRAMES_AT_ONCE):
            positions = file.positions(number, slice(first, first + _FRAMES_AT_ONCE))
            frame, team, slot = seen = np.nonzero(positions.who != NOBODY)
            values = pass_graphs(positions.xy, project.matches.rules.marking_m).metrics[seen]
            yield pl.DataFrame(values, list(METRICS), orient="row").select(
                pl.lit(escape(_shown_name(match))).alias("match"),
                pl.lit(number).alias("period"),
                pl.Series("time_s", times_s[first + frame]),
                teams.gather(team).alias("team"),
                players.gather(positions.who[frame, team, slot]).alias("player"),
                *METRICS,
            )


def export_rhythms(root: Path, match_ids: Sequence[str], path: Path, progress: Progress) -> Written:
    """Write the unscaled rhythm of every possession that a model could train on."""
    check_suffix(path, ".h5", ".hdf5")
    passed_over: list[str] = []
    with Project(root, writable=False) as project, replacing(path) as partial, h5py.File(partial, "w") as out:
        matches, rules = project.matches, project.matches.rules
        chosen = _with_players(project, match_ids, passed_over)
        found = [(match, p) for match in chosen for p in matches.possessions(match.id).values()]
        found = [(match, p) for match, p in found if p.players_in_view and not p.why_unused]
        if not found:
            raise SidelineError(f"No possession is eligible under the {rules.protocol} protocol with players in view")
        shape = (SIDE, COLUMNS, len(CHANNELS))
        rhythms = out.create_dataset("rhythms", (len(found), *shape), "f4", chunks=(1, *shape), compression="gzip")
        for row, (match, possession) in enumerate(progress.over(found, "Exporting rhythm")):
            start_s = possession.start_s
            passage = read_passage(
                matches.file(match.id), possession, start_s, start_s + rules.window_s, rules.marking_m
            )
            rhythms[row] = visual_rhythm(passage, start_s, rules.window_s).values
        out["id"] = [possession.id for _, possession in found]
        out["match"] = [match.name for match, _ in found]
        out["simulated"] = [match.simulated for match, _ in found]
        out["team"] = [matches.file(match.id).facts.teams[p.span.team] for match, p in found]
        out["period"] = [p.span.period for _, p in found]
        for name in ("start_s", "end_s", "success"):
            out[name] = [getattr(p, name) for _, p in found]
        out.attrs.update(channels=CHANNELS, protocol=str(rules.protocol), window_s=rules.window_s)
    return Written(counted(len(found), "rhythm"), passed_over)
