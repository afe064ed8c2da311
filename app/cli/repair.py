"""These commands find media again, go back to a backup, and use the bin."""

from argparse import Namespace

from app.cli.console import editing, exit_status, run
from app.operations import housekeeping, videos
from pipeline.store.bin import Kind
from pipeline.store.project import restore_backup
from pipeline.texts import counted


def relink(arguments: Namespace) -> int:
    with editing(arguments.project) as editor:
        found = run(videos.relink(editor, arguments.folder))
    print(found)
    return exit_status(found.problems)


def restore(arguments: Namespace) -> None:
    print(restore_backup(arguments.project))


def delete(arguments: Namespace) -> None:
    with editing(arguments.project) as editor:
        housekeeping.delete_named(editor, Kind(arguments.kind), arguments.name)
    print(f"{arguments.name} is in the bin")


def undelete(arguments: Namespace) -> None:
    with editing(arguments.project) as editor:
        conflicts = housekeeping.undelete(editor, arguments.ids)
    print(f"{len(arguments.ids)} restored")
    if conflicts:
        print(f"{counted(conflicts, 'conflict')} between old labels and newer ones; see `list PROJECT conflicts`")


def empty(arguments: Namespace) -> None:
    with editing(arguments.project) as editor:
        housekeeping.empty_bin(editor)
    print("The bin is empty")
