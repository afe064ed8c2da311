"""These are the arguments of the commands that merge, delete and remove."""

from pathlib import Path

from app import cli
from app.cli.parser.building import Commands, add_command


def add_team(commands: Commands) -> None:
    merge = add_command(
        commands, "merge", lambda: cli.team.merge, "take in a bundle or another project, creating this one if needed"
    )
    merge.add_argument("source", type=Path, metavar="BUNDLE|PROJECT")
    add_command(commands, "agreement", lambda: cli.team.agreement, "show how far annotators agree")
    settle = add_command(commands, "settle", lambda: cli.team.settle, "settle a conflict that `list` shows")
    settle.add_argument("id", metavar="ID")
    settle.add_argument("side", choices=["ours", "theirs"])
    remove = add_command(
        commands, "remove-athlete", lambda: cli.team.remove_athlete, "remove an athlete's data for good"
    )
    remove.add_argument("athlete", metavar="NAME")
    remove.add_argument("--yes", action="store_true", help="without it, only shows what would go")
    delete = add_command(commands, "delete", lambda: cli.repair.delete, "move something to the bin")
    delete.add_argument("kind", choices=["recording", "match", "run", "attempt"])
    delete.add_argument("name", metavar="NAME|ID")
    undelete = add_command(commands, "undelete", lambda: cli.repair.undelete, "restore from the bin")
    undelete.add_argument("ids", nargs="+", metavar="ID")
    add_command(commands, "empty-bin", lambda: cli.repair.empty, "delete what is in the bin for good")
