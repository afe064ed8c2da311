"""The arguments of the commands that import and check matches."""

import re
from argparse import ArgumentTypeError
from pathlib import Path

from app.cli.parser.building import Commands, add_command


def _pitch(text: str) -> tuple[float, float]:
    found = re.fullmatch(r"(\d+\.?\d*)\s*[x×]\s*(\d+\.?\d*)", text.lower())
    if not (found and all(10 <= float(side) <= 200 for side in found.groups())):
        raise ArgumentTypeError(f"{text} needs the form 105x68, with sides of 10 to 200 m")
    return float(found[1]), float(found[2])


def add_match_imports(kinds: Commands) -> None:
    match = add_command(kinds, "match", "soccer:import_files", "the files of one match; the format is recognised")
    match.add_argument("paths", type=Path, nargs="+", metavar="FILE")
    matches = add_command(kinds, "matches", "soccer:import_several", "several matches, each a table or a folder")
    matches.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    matches.add_argument("--cluster", metavar="ADDRESS", help="spread them over this Dask scheduler")
    for command in (match, matches):
        table = command.add_argument_group("of a plain table")
        table.add_argument("--pitch", type=_pitch, default=(), metavar="LENGTHxWIDTH", help="in metres")
        table.add_argument("--origin", choices=["centre", "corner"], default="centre")
        table.add_argument("--unit", choices=["m", "cm", "yd", "ft"], default="m")
    public = add_command(kinds, "open", "soccer:download", "public matches, downloaded; without an ID, lists them")
    public.add_argument("ids", nargs="*", metavar="ID")


def add_quality(commands: Commands) -> None:
    quality = add_command(commands, "quality", "soccer:quality", "show a match's quality report")
    quality.add_argument("match", metavar="MATCH")
    quality.add_argument("--flip", type=int, action="append", default=[], metavar="PERIOD", help="reverse a direction")
