"""The parser defines the commands and their arguments. A command's code is imported only when it runs."""

from argparse import ArgumentParser
from pathlib import Path
from typing import NoReturn

from app import cli
from app.cli.parser.building import add_command
from app.cli.parser.clips import add_clip_import
from app.cli.parser.exports import add_export
from app.cli.parser.labels import add_label_import
from app.cli.parser.learning import add_learning
from app.cli.parser.matches import add_match_imports, add_quality
from app.cli.parser.recording import add_recording
from app.cli.parser.team import add_team


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def build_parser() -> tuple[ArgumentParser, list[str]]:
    """Return the parser, and the names of its commands."""
    parser = _Parser(
        prog="sideline",
        usage="sideline [PROJECT]\n       sideline COMMAND ...",
        description="Without a command, opens the window.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND", prog="sideline")
    add_command(commands, "doctor", lambda: cli.doctor.doctor, "check that this computer has what Sideline needs")
    add_command(commands, "desktop", lambda: cli.desktop.install, "add Sideline to the Linux desktop's menu")
    add_command(commands, "demo", lambda: cli.importing.demo, "make a project of real and simulated examples")
    importing = commands.add_parser("import", help="bring files into a project, creating it if needed")
    kinds = importing.add_subparsers(metavar="WHAT", required=True)
    add_clip_import(kinds)
    add_label_import(kinds)
    add_match_imports(kinds)

    listing = add_command(commands, "list", lambda: cli.listing.list_items, "list what a project holds")
    listing.add_argument(
        "what", choices=["recordings", "attempts", "matches", "possessions", "runs", "predictions", "conflicts", "bin"]
    )
    listing.add_argument("--json", action="store_true", help="print an array of objects")

    frame = add_command(commands, "frame", lambda: cli.exporting.frame, "save one frame of a recording")
    frame.add_argument("recording", metavar="RECORDING", help="the name that `list` shows")
    frame.add_argument("index", type=int, metavar="INDEX", help="counted from 0")
    frame.add_argument("out", type=Path, metavar="OUT.png")

    add_recording(commands)
    add_learning(commands)

    add_export(commands)
    add_team(commands)

    add_quality(commands)
    relink = add_command(commands, "relink", lambda: cli.repair.relink, "find moved media again, by content")
    relink.add_argument("folder", type=Path, metavar="FOLDER")
    add_command(
        commands, "restore", lambda: cli.repair.restore, "go back to the last backup, keeping the present database"
    )
    return parser, list(commands.choices)
