"""Finding media again, going back to a backup, and the bin."""

from argparse import Namespace
from typing import Any

from app.author import login_name
from app.cli.console import ConsoleProgress, exit_status
from pipeline.catch.attempts import Change
from pipeline.catch.relink import find_missing
from pipeline.errors import SidelineError
from pipeline.store.bin import empty_bin, put_in_bin, restore_from_bin
from pipeline.store.project import Project, restore_backup


def relink(arguments: Namespace) -> int:
    with Project(arguments.project) as project, ConsoleProgress() as progress:
        result = find_missing(project.root, arguments.folder, progress)
        result.store(project)
    print(result)
    return exit_status(result.problems)


def restore(arguments: Namespace) -> None:
    print(f"Restored the last backup. The database that it replaces is kept as {restore_backup(arguments.project)}")


def delete(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        kind, name = arguments.kind, arguments.name
        if kind == "attempt":
            if name not in project.attempts.by_id:
                raise SidelineError(f"The project has no attempt with the id {name}")
            project.attempts.apply([Change(project.attempts.by_id[name], None)], "Delete", login_name())
        else:
            find = {"recording": project.recordings.named, "match": project.matches.named, "run": project.runs.choose}
            found: Any = find[kind](name)
            put_in_bin(project, kind, found.id, name)
    print(f"{name} is in the bin")


def undelete(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        restore_from_bin(project, arguments.ids, login_name())
    print(f"{len(arguments.ids)} restored")


def empty(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        empty_bin(project, login_name())
    print("The bin is empty")
