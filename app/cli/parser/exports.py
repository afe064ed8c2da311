"""The arguments of `sideline export`."""

from pathlib import Path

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
