"""The commands and their arguments. Each names its function, which is imported only when it runs."""

from argparse import ArgumentParser, ArgumentTypeError, _SubParsersAction
from pathlib import Path
from typing import NoReturn


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _pair(text: str) -> tuple[str, str]:
    left, equals, right = text.rpartition("=")
    if not (left and equals):
        raise ArgumentTypeError(f"{text} needs the form NAME=VALUE")
    return left.strip(), right.strip()


def _command(group: _SubParsersAction, name: str, function: str, summary: str) -> ArgumentParser:
    parser = group.add_parser(name, help=summary, description=summary)
    parser.set_defaults(function=function)
    if name != "doctor":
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
    _add_imports(commands.add_parser("import", help="bring files into a project, creating it if needed"))

    listing = _command(commands, "list", "listing:list_items", "list what a project holds")
    listing.add_argument("what", choices=["recordings", "attempts", "runs"])
    listing.add_argument("--json", action="store_true", help="print an array of objects")

    frame = _command(commands, "frame", "exporting:frame", "save one frame of a recording")
    frame.add_argument("recording", metavar="RECORDING", help="the name that `list` shows")
    frame.add_argument("index", type=int, metavar="INDEX", help="counted from 0")
    frame.add_argument("out", type=Path, metavar="OUT.png")

    _add_learning(commands)

    export = _command(commands, "export", "exporting:export", "write labels or a model to a file")
    export.add_argument("what", choices=["labels", "model"])
    export.add_argument("out", type=Path, metavar="OUT")
    export.add_argument("--run", help="a run other than the model in use")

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
    labels = _command(kinds, "labels", "importing:labels", "a label sheet: CSV, TSV or XLSX")
    labels.add_argument("labels", type=Path, metavar="FILE")
    for command in (clips, labels):
        command.add_argument(
            "--map", type=_pair, action="append", default=[], metavar="THEIRS=OURS", help="rename a value"
        )


def _add_learning(commands: _SubParsersAction) -> None:
    train = _command(commands, "train", "learning:train", "train a model and score it on held-out data")
    train.add_argument("model", metavar="MODEL")
    train.add_argument("--set", type=_pair, action="append", default=[], metavar="NAME=VALUE", help="a setting")
    predict = _command(commands, "predict", "learning:predict", "predict with the model in use, or another")
    which = predict.add_mutually_exclusive_group()
    which.add_argument("--run", help="a run of this project")
    which.add_argument("--model", type=Path, metavar="FILE", help="a file from `export model`")
    use = _command(commands, "use", "learning:use", "choose the model in use")
    use.add_argument("run", metavar="RUN")
