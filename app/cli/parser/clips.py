"""These are the arguments of `sideline import clips`."""

from pathlib import Path

from app import cli
from app.cli.parser.building import Commands, add_command
from app.cli.parser.labels import add_renaming
from pipeline.exchange import DEFAULT_TEMPLATE


def add_clip_import(kinds: Commands) -> None:
    clips = add_command(kinds, "clips", lambda: cli.importing.clips, "videos, or folders of them")
    clips.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    clips.add_argument("--labels", type=Path, metavar="TABLE", help="a label sheet for these videos")
    clips.add_argument("--link", action="store_true", help="leave the files where they are")
    clips.add_argument(
        "--names", dest="template", nargs="?", const=DEFAULT_TEMPLATE, help="take labels from file names"
    )
    add_renaming(clips)
    clips.add_argument(
        "--rate", dest="picture_rate", type=float, metavar="FPS", help="for a folder of numbered pictures"
    )
