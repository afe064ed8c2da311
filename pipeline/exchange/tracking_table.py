"""A match goes out as the plain tracking table, which Sideline also reads."""

from pathlib import Path

import numpy as np
import polars as pl

from pipeline.errors import FileError
from pipeline.exchange.written import Written
from pipeline.files import replacing
from pipeline.progress import Progress
from pipeline.soccer.match import NOBODY, Match, Period, Pitch
from pipeline.store.project import Project
from pipeline.tables import escape

BALL = "ball"
_TEXT_COLUMNS = ("team", "player", "possession")


def tracking_table(project: Project, match_id: str) -> pl.DataFrame:
    """Return a row for the ball in every frame, and one for each player who is seen in it.

    `possession` and `direction` include the analyst's corrections.
    """
    match = project.matches.by_id[match_id]
    return pl.concat(_period_table(project, match, number) for number in match.directions)


def _period_table(project: Project, match: Match, number: int) -> pl.DataFrame:
    file = project.matches.file(match.id)
    period, positions = file.period(number), file.positions(number, slice(None))
    teams = pl.Series(file.facts.teams)
    player_ids = pl.Series([player.id for player in file.facts.players], dtype=pl.String)
    frame, team, _slot = seen = np.nonzero(positions.who != NOBODY)
    players = pl.DataFrame(
        {
            "frame": frame,
            "team": teams.gather(team),
            "player": player_ids.gather(positions.who[seen]),
            "x": positions.xy[seen][:, 0],
            "y": positions.xy[seen][:, 1],
        }
    )
    frames = np.arange(len(period.times_s))
    ball = pl.DataFrame({"frame": frames, "team": BALL, **dict(zip("xyz", period.ball.T, strict=True))})
    rows = pl.concat([ball, players], how="diagonal_relaxed").sort("frame", maintain_order=True)
    frame, owner = rows["frame"].to_numpy(), _corrected_owner(project, match, period)
    owners = pl.Series(owner[frame]).replace(NOBODY, None)
    return rows.select(
        period=pl.lit(number, pl.Int64),
        time_s=pl.Series(period.times_s[frame]),
        team="team",
        player="player",
        x=pl.col("x").fill_nan(None),
        y=pl.col("y").fill_nan(None),
        z=pl.col("z").fill_nan(None),
        possession=teams.gather(owners),
        direction=owners.replace_strict({team: match.direction(number, team) for team in (0, 1)}, default=None),
        simulated=pl.lit(int(match.simulated), pl.Int8),
    )


def _corrected_owner(project: Project, match: Match, period: Period) -> np.ndarray:
    owner = period.owner.copy()
    for span in project.matches.corrections(match.id):
        if span.period == period.number:
            owner[span.first : span.last + 1] = span.team
    return owner


def export_tracking(project: Project, match_id: str, path: Path, progress: Progress) -> Written:
    """Write Parquet, CSV or gzipped CSV, as the name's ending says."""
    name = path.name.lower()
    if not name.endswith((".parquet", ".csv", ".csv.gz")):
        raise FileError(path, "must end in .parquet, .csv or .csv.gz")
    progress.report(0, "Writing the tracking table")
    table = tracking_table(project, match_id)
    with replacing(path) as partial:
        if name.endswith(".parquet"):
            table.write_parquet(partial)
        else:
            _safe_for_spreadsheets(table).write_csv(
                partial, compression="gzip" if name.endswith(".gz") else "uncompressed"
            )
    pitch = project.matches.file(match_id).facts.pitch
    return Written(f"{table.height:,} rows" if pitch == Pitch() else f"{table.height:,} rows, on a pitch of {pitch},")


def _safe_for_spreadsheets(table: pl.DataFrame) -> pl.DataFrame:
    escapes = {
        column: {text: escape(text) for text in table[column].drop_nulls().unique() if escape(text) != text}
        for column in _TEXT_COLUMNS
    }
    return table.with_columns(pl.col(column).replace(texts) for column, texts in escapes.items() if texts)
