"""Metrica's CSV and EPTS files are read through kloppy."""

from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from pipeline.soccer.match import Pitch
from pipeline.soccer.reading.tracking import BALL, Tracking, unmarked

if TYPE_CHECKING:  # slow to load
    from kloppy.domain import TrackingDataset

_SCHEMA = {"period": pl.Int16, "time_s": pl.Float64, "team": pl.Int8, "player": pl.String}
_SCHEMA |= {"x": pl.Float32, "y": pl.Float32}


def read_metrica_csv(home: Path, away: Path) -> Tracking:
    from kloppy import metrica

    return _convert(metrica.load_tracking_csv(unmarked(home), unmarked(away)), home.stem.split("_RawTracking")[0])


def read_metrica_epts(tracking: Path, metadata: Path) -> Tracking:
    from kloppy import metrica

    return _convert(metrica.load_tracking_epts(unmarked(metadata), unmarked(tracking)), tracking.stem)


def _convert(dataset: "TrackingDataset", name: str) -> Tracking:
    """kloppy gives shares of the pitch, from its top left corner."""
    home, away = sorted(dataset.metadata.teams, key=lambda team: team.ground.value != "home")
    dimensions, usual = dataset.metadata.pitch_dimensions, Pitch()
    pitch = Pitch(dimensions.pitch_length or usual.length_m, dimensions.pitch_width or usual.width_m)
    rows = []
    for frame in (frame for frame in dataset.frames if frame.period):
        moment = frame.period.id, frame.timestamp.total_seconds()
        seen = [
            (1 if player.team is away else 0, str(player.player_id), data.coordinates)
            for player, data in frame.players_data.items()
        ]
        for team, player, at in (*seen, (BALL, "", frame.ball_coordinates)):
            rows.append((*moment, team, player, at and at.x, at and at.y))
    table = pl.DataFrame(rows, _SCHEMA, orient="row").with_columns(
        (pl.col("x") - 0.5) * pitch.length_m, y=(0.5 - pl.col("y")) * pitch.width_m
    )
    roster = {str(p.player_id): (p.name or "", str(p.jersey_no or "")) for team in (home, away) for p in team.players}
    return Tracking(name, "Metrica", (home.name, away.name), pitch, table, roster)
