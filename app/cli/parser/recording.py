"""These are the arguments of `sideline record`."""

from app import cli
from app.cli.parser.building import Commands, add_command


def add_recording(commands: Commands) -> None:
    record = add_command(
        commands, "record", lambda: cli.recording.record, "run a drill and record it, without a display"
    )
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
