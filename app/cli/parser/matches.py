"""These are the arguments of the commands that import and check matches."""

import re
from argparse import ArgumentTypeError
from pathlib import Path

from app import cli
from app.cli.parser.building import Commands, add_command

_PITCH_SIDES_M = (10, 200)
_GRID_SIDES = (1, 100_000)
_SLOWEST_HZ, _FASTEST_HZ = 0.1, 1000


def _sides(text: str, least: float, most: float, example: str) -> tuple[float, float]:
    found = re.fullmatch(r"(\d+\.?\d*)\s*[x×]\s*(\d+\.?\d*)", text.lower())
    if not (found and all(least <= float(side) <= most for side in found.groups())):
        raise ArgumentTypeError(f"{text} needs the form {example}, with sides of {least:g} to {most:g}")
    return float(found[1]), float(found[2])


def _pitch(text: str) -> tuple[float, float]:
    return _sides(text, *_PITCH_SIDES_M, "105x68")


def _grid(text: str) -> tuple[float, float]:
    return _sides(text, *_GRID_SIDES, "120x80")


def _frame_rate(text: str) -> float:
    if not (re.fullmatch(r"\d+\.?\d*", text) and _SLOWEST_HZ <= float(text) <= _FASTEST_HZ):
        raise ArgumentTypeError(f"{text} is not a number from {_SLOWEST_HZ} to {_FASTEST_HZ}")
    return float(text)


def add_match_imports(kinds: Commands) -> None:
    match = add_command(
        kinds, "match", lambda: cli.soccer.import_files, "the files of one match; the format is recognised"
    )
    match.add_argument("paths", type=Path, nargs="+", metavar="FILE")
    matches = add_command(
        kinds, "matches", lambda: cli.soccer.import_several, "several matches, each a table or a folder"
    )
    matches.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    matches.add_argument("--cluster", metavar="ADDRESS", help="spread them over this Dask scheduler")
    for command in (match, matches):
        table = command.add_argument_group("of a plain table")
        table.add_argument("--pitch", type=_pitch, default=(), metavar="LENGTHxWIDTH", help="in metres")
        table.add_argument("--origin", choices=["centre", "corner"], default="centre")
        scale = table.add_mutually_exclusive_group()
        scale.add_argument("--unit", choices=["m", "cm", "yd", "ft"], default="m")
        scale.add_argument("--grid", type=_grid, metavar="LENGTHxWIDTH", help="the pitch in the table's own numbers")
        table.add_argument("--swap-axes", action="store_true", help="y runs from goal to goal")
        clock = table.add_mutually_exclusive_group()
        clock.add_argument("--time-unit", choices=["s", "ms", "min"], help="by default, judged by the pace of play")
        clock.add_argument("--frame-rate", type=_frame_rate, metavar="HZ", help="the times are frame numbers")
    public = add_command(
        kinds, "open", lambda: cli.soccer.download, "public matches, downloaded; without an ID, lists them"
    )
    public.add_argument("ids", nargs="*", metavar="ID")


def add_quality(commands: Commands) -> None:
    quality = add_command(commands, "quality", lambda: cli.soccer.quality, "show a match's quality report")
    quality.add_argument("match", metavar="MATCH")
    quality.add_argument("--flip", type=int, action="append", default=[], metavar="PERIOD", help="reverse a direction")
