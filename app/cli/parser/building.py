"""What the definitions of all commands share."""

from argparse import ArgumentParser, ArgumentTypeError, _SubParsersAction
from pathlib import Path

Commands = _SubParsersAction
"""argparse has no public name for what `add_subparsers` returns."""


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.rpartition("=")
    if not (left and equals):
        raise ArgumentTypeError(f"{text} needs the form NAME=VALUE")
    return left.strip(), right.strip()


def add_command(group: Commands, name: str, function: str, summary: str) -> ArgumentParser:
    parser = group.add_parser(name, help=summary, description=summary)
    parser.set_defaults(function=function)
    if name not in ("doctor", "desktop"):
        parser.add_argument("project", type=Path, metavar="PROJECT")
    return parser
