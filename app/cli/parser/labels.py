"""These are the arguments of `sideline import labels`."""

from argparse import ArgumentParser
from pathlib import Path

from app import cli
from app.cli.parser.building import Commands, add_command, pair


def add_label_import(kinds: Commands) -> None:
    labels = add_command(
        kinds, "labels", lambda: cli.importing.labels, "a label sheet, Sportscode, BORIS or Label Studio file"
    )
    labels.add_argument("labels", type=Path, metavar="FILE")
    labels.add_argument("--recording", help="for a file that names none")
    labels.add_argument("--match", help="take a Sportscode file as tags for this match")
    labels.add_argument("--rate", type=float, help="the frame rate that Label Studio was set to")
    labels.add_argument("--preview", action="store_true", help="show what would change, and change nothing")
    add_renaming(labels)


def add_renaming(command: ArgumentParser) -> None:
    for option, what in (("--column", "rename a column"), ("--map", "rename a value")):
        command.add_argument(option, type=pair, action="append", default=[], metavar="THEIRS=OURS", help=what)
