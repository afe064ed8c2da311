"""This table says which options each export obeys. An export refuses any other, so none is silently ignored."""

from argparse import Namespace

from pipeline.errors import SidelineError

_SELECTION = ("--athlete", "--session", "--outcome")
OBEYED: dict[str, tuple[str, ...]] = {
    "labels": _SELECTION,
    "sportscode": (*_SELECTION, "--match"),
    "boris": _SELECTION,
    "label-studio": _SELECTION,
    "paper": (*_SELECTION, "--template"),
    "reel": _SELECTION,
    "bundle": (*_SELECTION, "--no-labels", "--no-media"),
    "athletes": ("--athlete", "--simulated"),
    "hdf5": (),
    "tfrecord": (),
    "model": ("--run",),
    "report": ("--run",),
    "predictions": ("--run",),
    "possessions": ("--match",),
    "metrics": ("--match",),
    "rhythms": ("--match",),
    "passes": ("--match", "--possession"),
    "replay": ("--possession",),
}


def exports_obeying(option: str) -> list[str]:
    return [name for name, options in OBEYED.items() if option in options]


def check_options(arguments: Namespace) -> None:
    """Refuse an option that was given to an export that does not obey it."""
    obeyed = OBEYED[arguments.what]
    for option in sorted({option for options in OBEYED.values() for option in options}):
        is_given = getattr(arguments, option.removeprefix("--").replace("-", "_")) not in (None, False)
        if is_given and option not in obeyed:
            takes = f"it takes {', '.join(obeyed)}" if obeyed else "it takes no options"
            raise SidelineError(f"`export {arguments.what}` does not obey {option}, so nothing was exported; {takes}")
