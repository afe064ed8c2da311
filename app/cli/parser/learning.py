"""These are the arguments of the commands on models."""

from pathlib import Path

from app import cli
from app.cli.parser.building import Commands, add_command, pair


def add_learning(commands: Commands) -> None:
    train = add_command(commands, "train", lambda: cli.learning.train, "train a model and score it on held-out data")
    train.add_argument("model", metavar="MODEL")
    train.add_argument("--set", type=pair, action="append", default=[], metavar="NAME=VALUE", help="a setting")
    predict = add_command(
        commands, "predict", lambda: cli.learning.predict, "predict with the model in use, or another"
    )
    which = predict.add_mutually_exclusive_group()
    which.add_argument("--run", help="a run of this project")
    which.add_argument("--model", type=Path, metavar="FILE", help="a file from `export model`")
    suggest = add_command(
        commands, "suggest", lambda: cli.learning.suggest, "find throws, and add them as unconfirmed attempts"
    )
    suggest.usage = "%(prog)s PROJECT [RECORDING...] [--contacts]"
    # With nargs="*", argparse would refuse names that come after --contacts.
    named = suggest.add_argument("recordings", nargs="+", default=[], metavar="RECORDING", help="search these afresh")
    named.required = False
    suggest.add_argument("--contacts", action="store_true", help="find every contact that is heard, not only throws")
    explain = add_command(commands, "explain", lambda: cli.learning.explain, "show what a model relies on, with SHAP")
    explain.add_argument("--run", help="a run other than the model in use")
    explain.add_argument("--item", metavar="ID", help="one attempt or possession, rather than a sample")
    compare = add_command(
        commands, "compare", lambda: cli.learning.compare, "run the catch paper's comparisons on your data"
    )
    compare.add_argument("--table", type=int, action="append", choices=[2, 4, 5, 6, 8], help="all unless given")
    compare.add_argument("--set", type=pair, action="append", default=[], metavar="NAME=VALUE", help="a setting")
    compare.add_argument("--estimate", action="store_true", help="only say how long it would take")
    for command in (train, predict, explain, compare):
        command.add_argument("--weights", type=Path, metavar="FOLDER", help="ImageNet weights, for use offline")
        command.add_argument("--cluster", metavar="ADDRESS", help="spread the work over this Dask scheduler")
    use = add_command(commands, "use", lambda: cli.learning.use, "choose the model in use")
    use.add_argument("run", metavar="RUN")
