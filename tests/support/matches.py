"""Matches to test with: scripted tables, DVideo files and the providers' samples."""

from functools import cache

import numpy as np
import polars as pl

from pipeline.demo import real_match_files
from pipeline.importing.matches import convert, import_match
from pipeline.progress import Progress
from pipeline.soccer.passage import read_passage
from pipeline.soccer.simulation import simulate_match
from pipeline.soccer.table_units import TableUnits

KLOPPY = real_match_files()[0].parent
FORMATION = np.array(
    [
        (-48, 0),
        (-32, -21),
        (-35, -8),
        (-34, 9),
        (-31, 22),
        (-18, -14),
        (-21, 1),
        (-17, 15),
        (-6, -19),
        (-3, 2),
        (-5, 20),
    ]
)
"""Of a team that attacks +x."""


def add_match(project, *paths, units=None):
    return import_match(project.root, paths, units or TableUnits(), "", Progress()).store(project)


def add_table(project, rows, name="match"):
    rows.write_csv(path := project.root.parent / f"{name}.csv")
    return add_match(project, path)


def add_simulated(project, seed=1, half_s=90):
    return convert(project.root, simulate_match(seed, half_s), Progress()).store(project)


def possessions_of(project, match, rules=None):
    return list(project.matches.possessions(match.id, rules).values())


def passage_of(project, possession):
    return read_passage(
        project.matches.file(possession.span.match), possession, possession.start_s, possession.end_s, 0.5
    )


def ball_rows(*spells, rate=10, period=1, direction=1):
    """Spells of (team or None, seconds, x), one after another. An x of None is a lost ball."""
    frames = [(team, x) for team, seconds, x in spells for _ in range(round(seconds * rate))]
    ways = {"home": direction, "away": -direction, None: None}
    return pl.DataFrame(
        [
            (period, n / rate, "ball", "", x, None if x is None else 0, team, ways[team])
            for n, (team, x) in enumerate(frames)
        ],
        {"period": int, "time_s": float, "team": str, "player": str, "x": float, "y": float}
        | {"possession": str, "direction": int},
        orient="row",
    )


def player_rows(seconds, rate=10, period=1, direction=1):
    """`h1` to `h11` and `a1` to `a11`, each circling his place in the formation."""
    times_s, tables = np.arange(round(seconds * rate)) / rate, []
    for team, way in (("home", direction), ("away", -direction)):
        for number, (x, y) in enumerate(FORMATION * way, start=1):
            phase = times_s + number
            columns = {"period": period, "time_s": times_s, "team": team, "player": f"{team[0]}{number}"}
            tables.append(pl.DataFrame(columns | {"x": x + np.cos(phase), "y": y + np.sin(phase)}))
    return pl.concat(tables).with_columns(pl.col("x", "y").round(2))


def joined(*tables):
    return pl.concat(tables, how="diagonal_relaxed")


def full_rows(seconds=12, rate=10, period=1, direction=1):
    """22 players, and a ball that home has throughout. The table states no direction."""
    ball = ball_rows(("home", seconds, 0), rate=rate, period=period).drop("direction")
    return joined(player_rows(seconds, rate, period, direction), ball)


def write_dvideo(stem, events, frames=600, direction=1):
    """`events` are (frame, slot, x, y, action). Slots 1 to 11 and 15 to 25 play; the rest are off the pitch."""
    xy = np.full((frames, 30, 2), -9999.0)
    drift = np.linspace(0, 1, frames)[:, None, None]
    xy[:, :11], xy[:, 14:25] = (FORMATION * way + (55, 36.9) + drift for way in (direction, -direction))
    paths = stem.with_suffix(".2d"), stem.with_suffix(".ant")
    np.savetxt(paths[0], np.column_stack([np.arange(1, frames + 1), xy.reshape(frames, -1)]), "%.4f")
    np.savetxt(paths[1], [(*event, 1) for event in events], ["%5d", *["%.4f"] * 5])
    return paths


@cache
def played_rows(seed=1, seconds=120):
    """A simulated first half at 10 Hz as a plain table, in which players and ball move at the pace of soccer."""
    rows = simulate_match(seed, seconds * 0.8).rows.filter(period=1)
    return rows.select(
        "period",
        time_s=(pl.col("time_s") * 1.25).round(1),
        team=pl.col("team").replace_strict({0: "home", 1: "away", 2: "ball"}),
        player=pl.col("player").cast(pl.String),
        x=pl.col("x").cast(pl.Float64).round(2),
        y=pl.col("y").cast(pl.Float64).round(2),
        possession=pl.col("owner").replace_strict({0: "home", 1: "away"}),
    )


def arrival_of(project, rows, name="match"):
    rows.write_csv(path := project.root.parent / f"{name}.csv")
    return import_match(project.root, [path], TableUnits(), "", Progress()).add_to(project, "tester")
