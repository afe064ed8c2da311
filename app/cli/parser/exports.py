"""These are the arguments of `sideline export`."""

from argparse import ArgumentTypeError
from datetime import date
from pathlib import Path
from typing import Any

from app.cli.export_options import exports_obeying
from app.cli.parser.building import Commands, add_command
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


def add_export(commands: Commands) -> None:
    export = add_command(commands, "export", "exporting:export", "write a part of the project to a file")
    export.add_argument("what", choices=EXPORTS, metavar="WHAT", help=", ".join(EXPORTS))
    export.add_argument("out", type=Path, metavar="OUT")

    def add_option(option: str, meaning: str, **details: Any) -> None:
        export.add_argument(option, help=f"{meaning} (for {', '.join(exports_obeying(option))})", **details)

    add_option("--athlete", "only this athlete's attempts", type=_name, metavar="NAME")
    add_option("--session", "only what was filmed on this day", type=_day, metavar="YYYY-MM-DD")
    add_option("--outcome", "only attempts with this outcome", choices=["catch", "drop", "bad_throw", "unclear"])
    add_option("--run", "a run other than the model in use", type=_name)
    add_option("--match", "one match, by name, rather than all", type=_name)
    add_option("--possession", "one possession", type=_name, metavar="ID")
    add_option("--template", f"the files' names, {DEFAULT_TEMPLATE} unless given")
    add_option("--simulated", "report on simulated attempts", action="store_true", default=None)
    add_option("--no-labels", "to be labelled blind", action="store_true")
    add_option("--no-media", "when the receiver has the videos", action="store_true")


def _name(text: str) -> str:
    """An empty name, as from a script's unset variable, must not pass for “everyone”."""
    if not text.strip():
        raise ArgumentTypeError("needs a name, and this one is empty")
    return text


def _day(text: str) -> str:
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        raise ArgumentTypeError(f"{text} is not a day in the form YYYY-MM-DD") from None
