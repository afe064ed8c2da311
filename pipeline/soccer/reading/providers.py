"""This module converts the matches of the providers that fast-forward-football reads."""

import html
import re
from collections.abc import Collection, Sequence
from importlib import import_module
from io import BytesIO
from pathlib import Path

import polars as pl

from pipeline.soccer.match import Pitch
from pipeline.soccer.reading.tracking import BALL, Tracking, unmarked

_EXTRAS: dict[str, dict[str, object]] = {
    "secondspectrum": {"exclude_missing_ball_frames": False},
    "gradientsports": {"include_incomplete_frames": True},
}


def read_provider(
    module: str, source: str, *files: Path | BytesIO | Sequence[tuple[object, ...]], **stated: float
) -> Tracking:
    """`files` are in the order and the form in which the library's `load_tracking` takes them."""
    given = [unmarked(file) if isinstance(file, Path) else file for file in files]
    options = {"only_alive": False, "include_game_id": False, "coordinates": "cdf", **_EXTRAS.get(module, {})}
    data = import_module(f"fastforward.{module}").load_tracking(*given, **options, **stated)
    by_ground = {team["ground"]: team for team in data.teams.iter_rows(named=True)}
    home, away = by_ground["home"], by_ground["away"]
    index = {home["team_id"]: 0, away["team_id"]: 1}
    # The library puts a ball that the file lacks on the centre spot.
    lost = (pl.col("team_id") == "ball") & pl.all_horizontal(pl.col("x", "y", "z") == 0)
    rows = data.tracking.select(
        pl.when(~lost).then(pl.col("x")).alias("x"),
        "y",
        "z",
        period="period_id",
        time_s=pl.col("timestamp").dt.total_milliseconds() / 1000,
        team=pl.col("team_id").replace_strict(index | {"ball": BALL}, default=None, return_dtype=pl.Int8),
        player=pl.col("player_id").cast(pl.Categorical),
        in_play=pl.col("ball_state") != "dead",
        owner=pl.col("ball_owning_team_id").cast(pl.String).replace_strict(index, default=None, return_dtype=pl.Int8),
    )
    roster = {}
    for player in data.players.iter_rows(named=True):
        number, side = str(player["jersey_number"] or ""), "home" if player["team_id"] == home["team_id"] else "away"
        # Tracab's positions name a player by side and shirt, and its line-up by id.
        roster[player["player_id"]] = roster[f"{side}_{number}"] = html.unescape(player["name"] or ""), number
    facts = data.metadata.row(0, named=True)
    pitch = Pitch(round(facts["pitch_length"], 2), round(facts["pitch_width"], 2))
    teams = html.unescape(home["name"]), html.unescape(away["name"])
    name = fixture_name(teams, facts["game_date"])
    return Tracking(name, source, teams, pitch, rows.drop_nulls("team"), roster, line_up_notes(rows, roster))


def read_stats_perform(tracking: Path, metadata: Path, pitch: Pitch) -> Tracking:
    """Its positions are measured from a corner, and its files do not give the pitch's size."""
    size = {"pitch_length": pitch.length_m, "pitch_width": pitch.width_m}
    return read_provider("statsperform", "Stats Perform", tracking, metadata, **size)


def line_up_notes(rows: pl.DataFrame, roster: Collection[str]) -> tuple[str, ...]:
    """Return notes on people who have no team, such as referees, and on a line-up that seems to be another match's."""
    notes = []
    if others := rows["team"].null_count():
        notes.append(f"Left out: {others:,} positions of people in neither team.")
    people = rows.filter(pl.col("team").ne_missing(BALL))["player"]
    if roster and 2 * people.is_in(list(roster)).sum() < len(people):
        notes.append("Most of the tracked people are not in the line-up. Check that the files are of the same match.")
    return tuple(notes)


def fixture_name(teams: tuple[str, str], date: object) -> str:
    day = re.match(r"\d{4}-\d\d-\d\d", str(date))
    return " v ".join(teams) + (f", {day[0]}" if day else "")
