"""The commands and their arguments. Each names its function, which is imported only when it runs."""

import re
from argparse import ArgumentParser, ArgumentTypeError, _SubParsersAction
from pathlib import Path
from typing import NoReturn

from pipeline.exchange import DEFAULT_TEMPLATE

EXPORTS = {
    "labels": "exporting:labels",
    "model": "exporting:model",
    "report": "exporting:report",
    "sportscode": "exporting:sportscode",
    "boris": "exporting:boris",
    "label-studio": "exporting:label_studio",
    "paper": "exporting:paper",
    "hdf5": "exporting:hdf5",
    "tfrecord": "exporting:tfrecord",
    "possessions": "exporting:possessions",
    "predictions": "exporting:predictions",
    "athletes": "team:export_athletes",
    "reel": "team:export_reel",
    "bundle": "team:export_bundle",
    "metrics": "soccer:export_metrics",
    "rhythms": "soccer:export_rhythms",
    "passes": "soccer:export_passes",
    "replay": "soccer:export_replay",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _pair(text: str) -> tuple[str, str]:
    left, equals, right = text.rpartition("=")
    if not (left and equals):
        raise ArgumentTypeError(f"{text} needs the form NAME=VALUE")
    return left.strip(), right.strip()


def _pitch(text: str) -> tuple[float, float]:
    found = re.fullmatch(r"(\d+\.?\d*)\s*[x×]\s*(\d+\.?\d*)", text.lower())
    if not (found and all(10 <= float(side) <= 200 for side in found.groups())):
        raise ArgumentTypeError(f"{text} needs the form 105x68, with sides of 10 to 200 m")
    return float(found[1]), float(found[2])


def _command(group: _SubParsersAction, name: str, function: str, summary: str) -> ArgumentParser:
    parser = group.add_parser(name, help=summary, description=summary)
    parser.set_defaults(function=function)
    if name not in ("doctor", "desktop"):
        parser.add_argument("project", type=Path, metavar="PROJECT")
    return parser


def build_parser() -> tuple[ArgumentParser, list[str]]:
    """The parser, and the names of its commands."""
    parser = _Parser(
        prog="sideline",
        usage="sideline [PROJECT]\n       sideline COMMAND ...",
        description="Without a command, opens the window.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND", prog="sideline")
    _command(commands, "doctor", "doctor:doctor", "check that this computer has what Sideline needs")
    _command(commands, "desktop", "desktop:install", "add Sideline to the Linux desktop's menu")
    _command(commands, "demo", "importing:demo", "make a project of real and simulated examples")
    _add_imports(commands.add_parser("import", help="bring files into a project, creating it if needed"))

    listing = _command(commands, "list", "listing:list_items", "list what a project holds")
    listing.add_argument(
        "what", choices=["recordings", "attempts", "matches", "possessions", "runs", "conflicts", "bin"]
    )
    listing.add_argument("--json", action="store_true", help="print an array of objects")

    frame = _command(commands, "frame", "exporting:frame", "save one frame of a recording")
    frame.add_argument("recording", metavar="RECORDING", help="the name that `list` shows")
    frame.add_argument("index", type=int, metavar="INDEX", help="counted from 0")
    frame.add_argument("out", type=Path, metavar="OUT.png")

    _add_recording(commands)
    _add_learning(commands)

    export = _command(commands, "export", "exporting:export", "write a part of the project to a file")
    export.add_argument("what", choices=EXPORTS, metavar="WHAT", help=", ".join(EXPORTS))
    export.add_argument("out", type=Path, metavar="OUT")
    export.add_argument("--run", help="a run other than the model in use")
    export.add_argument("--match", help="one match, by name, rather than all")
    export.add_argument("--possession", metavar="ID", help="for a replay or its passes")
    export.add_argument("--template", default=DEFAULT_TEMPLATE, help="for the paper's file names: %(default)s")
    export.add_argument("--athlete", default="", help="for a report, a reel or a bundle")
    export.add_argument("--session", metavar="YYYY-MM-DD", help="for a reel or a bundle")
    export.add_argument("--outcome", choices=["catch", "drop", "bad_throw", "unclear"], help="for a reel or a bundle")
    export.add_argument("--simulated", action="store_true", default=None, help="report on simulated attempts")
    export.add_argument("--no-labels", action="store_true", help="a bundle to be labelled blind")
    export.add_argument("--no-media", action="store_true", help="a bundle for someone who has the videos")
    _add_team(commands)

    quality = _command(commands, "quality", "soccer:quality", "show a match's quality report")
    quality.add_argument("match", metavar="MATCH")
    quality.add_argument("--flip", type=int, action="append", default=[], metavar="PERIOD", help="reverse a direction")

    relink = _command(commands, "relink", "repair:relink", "find moved media again, by content")
    relink.add_argument("folder", type=Path, metavar="FOLDER")
    _command(commands, "restore", "repair:restore", "go back to the last backup, keeping the present database")
    return parser, list(commands.choices)


def _add_imports(parser: ArgumentParser) -> None:
    kinds = parser.add_subparsers(metavar="WHAT", required=True)
    clips = _command(kinds, "clips", "importing:clips", "videos, or folders of them")
    clips.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    clips.add_argument("--labels", type=Path, metavar="TABLE", help="a label sheet for these videos")
    clips.add_argument("--link", action="store_true", help="leave the files where they are")
    labels = _command(kinds, "labels", "importing:labels", "a label sheet, Sportscode, BORIS or Label Studio file")
    labels.add_argument("labels", type=Path, metavar="FILE")
    clips.add_argument(
        "--names", dest="template", nargs="?", const=DEFAULT_TEMPLATE, help="take labels from file names"
    )
    labels.add_argument("--recording", help="for a file that names none")
    labels.add_argument("--match", help="take a Sportscode file as tags for this match")
    labels.add_argument("--rate", type=float, help="the frame rate that Label Studio was set to")
    labels.add_argument("--preview", action="store_true", help="show what would change, and change nothing")
    match = _command(kinds, "match", "soccer:import_files", "the files of one match; the format is recognised")
    match.add_argument("paths", type=Path, nargs="+", metavar="FILE")
    matches = _command(kinds, "matches", "soccer:import_several", "several matches, each a table or a folder")
    matches.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    matches.add_argument("--cluster", metavar="ADDRESS", help="spread them over this Dask scheduler")
    for command in (match, matches):
        table = command.add_argument_group("of a plain table")
        table.add_argument("--pitch", type=_pitch, default=(), metavar="LENGTHxWIDTH", help="in metres")
        table.add_argument("--origin", choices=["centre", "corner"], default="centre")
        table.add_argument("--unit", choices=["m", "cm", "yd", "ft"], default="m")
    public = _command(kinds, "open", "soccer:download", "public matches, downloaded; without an ID, lists them")
    public.add_argument("ids", nargs="*", metavar="ID")
    for command in (clips, labels):
        command.add_argument(
            "--column", type=_pair, action="append", default=[], metavar="THEIRS=OURS", help="rename a column"
        )
        command.add_argument(
            "--map", type=_pair, action="append", default=[], metavar="THEIRS=OURS", help="rename a value"
        )


def _add_team(commands: _SubParsersAction) -> None:
    merge = _command(
        commands, "merge", "team:merge", "take in a bundle or another project, creating this one if needed"
    )
    merge.add_argument("source", type=Path, metavar="BUNDLE|PROJECT")
    _command(commands, "agreement", "team:agreement", "show how far annotators agree")
    settle = _command(commands, "settle", "team:settle", "settle a conflict that `list` shows")
    settle.add_argument("id", metavar="ID")
    settle.add_argument("side", choices=["ours", "theirs"])
    remove = _command(commands, "remove-athlete", "team:remove_athlete", "remove an athlete's data for good")
    remove.add_argument("athlete", metavar="NAME")
    remove.add_argument("--yes", action="store_true", help="without it, only shows what would go")
    delete = _command(commands, "delete", "repair:delete", "move something to the bin")
    delete.add_argument("kind", choices=["recording", "match", "run", "attempt"])
    delete.add_argument("name", metavar="NAME|ID")
    undelete = _command(commands, "undelete", "repair:undelete", "restore from the bin")
    undelete.add_argument("ids", nargs="+", metavar="ID")
    _command(commands, "empty-bin", "repair:empty", "delete what is in the bin for good")


def _add_recording(commands: _SubParsersAction) -> None:
    record = _command(commands, "record", "recording:record", "run a drill and record it, without a display")
    record.add_argument("--rig", required=True, metavar="simulated|RIG.toml")
    record.add_argument("--passes", type=int, required=True, metavar="N")
    record.add_argument("--arm", action="store_true", help="needed for a real machine: the field is clear")
    record.add_argument("--athlete", action="append", default=[], metavar="NAME", help="several take turns")
    record.add_argument("--turn", type=int, default=5, metavar="N", help="throws before the next athlete")
    record.add_argument("--preset", metavar="NAME", help="a saved pass; the first one unless given")
    record.add_argument("--interval", type=float, metavar="SECONDS", help="between throws")
    record.add_argument("--quadrants", action="store_true", help="spread the passes around the chest")
    record.add_argument("--location", default="")
    record.add_argument("--background", default="")


def _add_learning(commands: _SubParsersAction) -> None:
    train = _command(commands, "train", "learning:train", "train a model and score it on held-out data")
    train.add_argument("model", metavar="MODEL")
    train.add_argument("--set", type=_pair, action="append", default=[], metavar="NAME=VALUE", help="a setting")
    predict = _command(commands, "predict", "learning:predict", "predict with the model in use, or another")
    which = predict.add_mutually_exclusive_group()
    which.add_argument("--run", help="a run of this project")
    which.add_argument("--model", type=Path, metavar="FILE", help="a file from `export model`")
    _command(commands, "suggest", "learning:suggest", "find key frames, and add them as unconfirmed attempts")
    explain = _command(commands, "explain", "learning:explain", "show what a model relies on, with SHAP")
    explain.add_argument("--run", help="a run other than the model in use")
    explain.add_argument("--item", metavar="ID", help="one attempt or possession, rather than a sample")
    compare = _command(commands, "compare", "learning:compare", "run the catch paper's comparisons on your data")
    compare.add_argument("--table", type=int, action="append", choices=[2, 4, 5, 6, 8], help="all unless given")
    compare.add_argument("--set", type=_pair, action="append", default=[], metavar="NAME=VALUE", help="a setting")
    compare.add_argument("--estimate", action="store_true", help="only say how long it would take")
    for command in (train, predict, explain, compare):
        command.add_argument("--weights", type=Path, metavar="FOLDER", help="ImageNet weights, for use offline")
        command.add_argument("--cluster", metavar="ADDRESS", help="spread the work over this Dask scheduler")
    use = _command(commands, "use", "learning:use", "choose the model in use")
    use.add_argument("run", metavar="RUN")
