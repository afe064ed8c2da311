"""Sportec/DFL is read a player at a time. The libraries need over 1.4 GB for a match, and accept a cut file."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import polars as pl

from pipeline.errors import FileError
from pipeline.soccer.match import Pitch
from pipeline.soccer.reading.providers import fixture_name, line_up_notes
from pipeline.soccer.reading.tracking import BALL, Tracking, typed

_RATE_HZ = 25
_SECTIONS = {
    "firstHalf": (1, 10_000),
    "secondHalf": (2, 100_000),
    "firstHalfExtra": (3, 200_000),
    "secondHalfExtra": (4, 250_000),
}
"""Each section gives its period, and the number of its first frame."""
_BLOCK_BYTES = 1 << 24


def read_sportec(positions: Path, information: Path) -> Tracking:
    root = ElementTree.parse(information).getroot()
    general, ground = (root.findall(f".//{name}")[0].attrib for name in ("General", "Environment"))
    home, away = sorted(root.iterfind(".//Team"), key=lambda team: team.get("Role") != "home")
    index = {home.get("TeamId"): 0, away.get("TeamId"): 1, "BALL": BALL, "Ball": BALL}
    tables = []
    for names, text in _frame_sets(positions):
        if len({names.get("MatchId"), general.get("MatchId")} - {None}) > 1:
            raise FileError(positions, f"is not of the same match as {information.name}")
        tables.append(_rows(text, names, index.get(names["TeamId"])))
    rows = pl.concat(tables)
    roster = {
        player.attrib["PersonId"]: (
            f"{player.get('FirstName', '')} {player.get('LastName', '')}".strip(),
            player.get("ShirtNumber", ""),
        )
        for player in root.iterfind(".//Player")
    }
    teams = home.attrib["TeamName"], away.attrib["TeamName"]
    name = fixture_name(teams, general.get("KickoffTime"))
    pitch = Pitch(float(ground["PitchX"]), float(ground["PitchY"]))
    return Tracking(name, "Sportec", teams, pitch, rows.drop_nulls("team"), roster, line_up_notes(rows, roster))


def _frame_sets(path: Path) -> Iterator[tuple[dict[str, str], str]]:
    """Yield the attributes and the text of each: one object in one period."""
    rest = b""
    with path.open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            *whole, rest = (rest + block).split(b"</FrameSet>")
            for data in whole:
                opening, _, text = data[data.rindex(b"<FrameSet") :].decode().partition(">")
                yield ElementTree.fromstring(f"{opening}/>").attrib, text
    if b"</Positions>" not in rest:
        raise FileError(path, "breaks off before its end; copy or download it again")


def _rows(text: str, names: dict[str, str], team: int | None) -> pl.DataFrame:
    def number(attribute: str) -> pl.Expr:
        return pl.col("tag").str.extract(rf"""\s{attribute}=["']([^"']+)""").cast(pl.Float64)

    period, first = _SECTIONS.get(names["GameSection"], (0, 0))
    columns = {"time_s": (number("N") - first) / _RATE_HZ, "x": number("X"), "y": number("Y")}
    if team == BALL:
        owner = number("BallPossession").replace_strict({1: 0, 2: 1}, default=None)
        columns |= {"z": number("Z"), "in_play": number("BallStatus") == 1, "owner": owner}
    tags = pl.DataFrame({"tag": text.split("<Frame")[1:]}, {"tag": pl.String})
    return typed(tags.with_columns(**columns, period=period, team=pl.lit(team), player=pl.lit(names.get("PersonId"))))
