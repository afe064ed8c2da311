"""These are the arguments of `sideline export`."""

from pathlib import Path

from app import cli
from app.cli.parser.building import Commands, add_command
from app.operations.export_options import flag
from app.operations.exports import EXPORTS
from pipeline.catch.attempts import Outcome
from pipeline.exchange import DEFAULT_TEMPLATE

_WITH_A_VALUE = {
    "athlete": ("NAME", "only this athlete's attempts"),
    "session": ("YYYY-MM-DD", "only what was filmed on this day"),
    "outcome": ("|".join(Outcome), "only attempts with this outcome"),
    "run": ("RUN", "a run other than the model in use"),
    "match": ("NAME", "one match rather than all"),
    "possession": ("ID", "one possession"),
    "template": ("TEMPLATE", f"the files' names, {DEFAULT_TEMPLATE} unless given"),
}
_SWITCHES = {
    "simulated": "report on simulated attempts",
    "no_labels": "to be labelled blind",
    "no_media": "when the receiver has the videos",
    "tracks": "draw the ball's path and the athlete",
}


def add_export(commands: Commands) -> None:
    export = add_command(commands, "export", lambda: cli.exporting.export, "write a part of the project to a file")
    export.add_argument("what", choices=EXPORTS, metavar="WHAT", help=", ".join(EXPORTS))
    export.add_argument("out", type=Path, metavar="OUT")
    for option, (value, meaning) in _WITH_A_VALUE.items():
        export.add_argument(flag(option), metavar=value, help=_help(option, meaning))
    for option, meaning in _SWITCHES.items():
        export.add_argument(flag(option), action="store_true", default=None, help=_help(option, meaning))


def _help(option: str, meaning: str) -> str:
    return f"{meaning} (for {', '.join(name for name, export in EXPORTS.items() if option in export.obeys)})"
