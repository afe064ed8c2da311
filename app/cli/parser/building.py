"""The definitions of all commands are built from these parts."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

Command = Callable[[Namespace], int | None]
"""A command returns its exit status, where that may be other than 0."""


class Commands(Protocol):
    """This is what `add_subparsers` returns, for which argparse has no public name."""

    def add_parser(self, name: str, *, help: str, description: str = ...) -> ArgumentParser: ...


def pair(text: str) -> tuple[str, str]:
    left, equals, right = text.rpartition("=")
    if not (left and equals):
        raise ArgumentTypeError(f"{text} needs the form NAME=VALUE")
    return left.strip(), right.strip()


def add_command(group: Commands, name: str, load: Callable[[], Command], summary: str) -> ArgumentParser:
    """`load` gives the command's function, and is called only if that command runs."""
    parser = group.add_parser(name, help=summary, description=summary)
    parser.set_defaults(load=load)
    if name not in ("doctor", "desktop"):
        parser.add_argument("project", type=Path, metavar="PROJECT")
    return parser
