"""`sideline relink` and `sideline restore`."""

from argparse import Namespace

from app.cli.console import ConsoleProgress, exit_status
from pipeline.catch.relink import find_missing
from pipeline.store.project import Project, restore_backup


def relink(arguments: Namespace) -> int:
    with Project(arguments.project) as project, ConsoleProgress() as progress:
        result = find_missing(project.root, arguments.folder, progress)
        result.store(project)
    print(result)
    return exit_status(result.problems)


def restore(arguments: Namespace) -> None:
    print(f"Restored the last backup. The database that it replaces is kept as {restore_backup(arguments.project)}")
