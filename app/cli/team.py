"""These commands are for working with other people."""

from argparse import Namespace

from app.cli.console import aligned, editing, exit_status, run
from app.operations import housekeeping, team
from pipeline.housekeeping.removal_plan import plan_removal
from pipeline.store.project import Project
from pipeline.team.agreement import HEADER, agreement_rows


def merge(arguments: Namespace) -> int:
    arguments.source.stat()  # a wrong path creates no project
    with editing(arguments.project, create=True) as editor:
        merged = run(team.merge(editor, arguments.source))
    print(merged)
    return exit_status(merged.problems)


def agreement(arguments: Namespace) -> None:
    with Project(arguments.project, writable=False) as project:
        rows = agreement_rows(project)
    print(aligned([HEADER, *rows]) if rows else "No attempt has been labelled by two people yet.")


def settle(arguments: Namespace) -> None:
    with editing(arguments.project) as editor:
        team.settle(editor, arguments.id, take_theirs=arguments.side == "theirs")
    print("Settled")


def remove_athlete(arguments: Namespace) -> None:
    with editing(arguments.project) as editor:
        run(housekeeping.find_all_copies(editor))
        if arguments.yes:
            print(f"Removed: {housekeeping.remove_athlete(editor, arguments.athlete)}")
        else:
            print(f"With --yes, these go for good: {plan_removal(editor.project, arguments.athlete)}")
