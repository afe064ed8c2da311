"""SkillCorner is read here, in its 2020 and current layouts.

The libraries drop its unnamed players or fail on older files.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from pipeline.soccer.match import Pitch
from pipeline.soccer.reading.providers import fixture_name, line_up_notes
from pipeline.soccer.reading.tracking import BALL, Tracking

_KICK_OFF_MIN = {1: 0, 2: 45, 3: 90, 4: 105, 5: 120}
_GROUPS = {"home team": 0, "away team": 1, "balls": BALL}
_SCHEMA = {
    "period": pl.Int16,
    "time_s": pl.Float64,
    "owner": pl.Int8,
    "team": pl.Int8,
    "player": pl.String,
    "x": pl.Float32,
    "y": pl.Float32,
    "z": pl.Float32,
}


def read_skillcorner(tracking: Path, metadata: Path) -> Tracking:
    match = json.loads(metadata.read_bytes())
    home_team, away_team = match["home_team"], match["away_team"]
    known: dict[tuple[str, int], tuple[int, str]] = {
        ("trackable_object", match["ball"]["trackable_object"]): (BALL, "")
    }
    roster = {}
    for player in match["players"]:
        team, player_id = 1 if player["team_id"] == away_team["id"] else 0, str(player["id"])
        known["trackable_object", player["trackable_object"]] = known["player_id", player["id"]] = team, player_id
        roster[player_id] = f"{player['first_name']} {player['last_name']}".strip(), str(player["number"] or "")
    rows = pl.DataFrame(list(_rows(tracking, known)), _SCHEMA, orient="row")
    home, away = (side.get("short_name") or side["name"] for side in (home_team, away_team))
    name = fixture_name((home, away), match.get("date_time"))
    pitch = Pitch(match["pitch_length"], match["pitch_width"])
    return Tracking(
        name, "SkillCorner", (home, away), pitch, rows.drop_nulls("team"), roster, line_up_notes(rows, roster)
    )


def _frames(path: Path) -> list[Any]:
    text = path.read_text(encoding="utf-8-sig").lstrip()
    return json.loads(text) if text.startswith("[") else [json.loads(line) for line in text.splitlines() if line]


def _rows(path: Path, known: dict[tuple[str, int], tuple[int, str]]) -> Iterator[tuple[object, ...]]:
    for frame in _frames(path):
        period, clock = frame["period"], frame.get("time") or frame.get("timestamp")
        if not (period and clock):
            continue
        seconds = sum(float(part) * 60**power for power, part in enumerate(reversed(clock.split(":"))))
        state = period, seconds - 60 * _KICK_OFF_MIN[period], _GROUPS.get(frame["possession"]["group"])
        ball = frame.get("ball_data") or {}
        yield *state, BALL, "", ball.get("x"), ball.get("y"), ball.get("z")
        for seen in frame.get("data") or frame.get("player_data") or ():
            key = "player_id" if "player_id" in seen else "trackable_object"
            unnamed = _GROUPS.get(seen.get("group_name")), f"track {seen.get('track_id')}"
            yield *state, *known.get((key, seen.get(key)), unnamed), seen["x"], seen["y"], seen.get("z")
