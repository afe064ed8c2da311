"""`sideline list` prints what a project holds, as a table or as JSON."""

import json
from argparse import Namespace

from app.cli.console import aligned, exit_status
from pipeline.reports.listings import BEHIND_THE_VERDICT, LISTS
from pipeline.store.project import Project


def list_items(arguments: Namespace) -> int:
    passed_over: list[str] = []
    with Project(arguments.project, writable=False) as project:
        rows = list(LISTS[arguments.what].rows(project, passed_over))
    if arguments.json:
        print(_json(rows))
    elif rows:
        print(_table(rows))
    elif not passed_over:
        print("The bin is empty." if arguments.what == "bin" else f"No {arguments.what}.")
    return exit_status(passed_over)


def _json(rows: list[dict[str, object]]) -> str:
    """Each row has a line, since Python's encoder is several times slower when it indents."""
    lines = ",\n ".join(map(json.dumps, rows))
    return f"[{lines}]"


def _table(rows: list[dict[str, object]]) -> str:
    """Columns that are empty or “no” throughout are left out."""
    names = [name for name in (rows[0] if rows else ()) if name not in BEHIND_THE_VERDICT]
    columns = [[name, *(_text(row[name]) for row in rows)] for name in names]
    columns = [column for column in columns if set(column[1:]) - {"", "no"}]
    return aligned(list(zip(*columns, strict=True)))


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case False:
            return "no"
        case True:
            return "yes"
        case float():
            return f"{value:.3f}"
        case dict():
            value = value["name"]
        case list():
            value = "+".join(value)
    return "".join(letter if letter.isprintable() else " " for letter in str(value))
