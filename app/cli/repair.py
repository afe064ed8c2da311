"""Finding media again, going back to a backup, and the bin."""

from argparse import Namespace
from collections.abc import Callable

from app.author import login_name
from app.cli.console import ConsoleProgress, exit_status
from pipeline.catch.attempts import Change, Recording
from pipeline.catch.relink import find_missing
from pipeline.errors import SidelineError
from pipeline.soccer.match import Match
from pipeline.store.bin import Kind, empty_bin, put_in_bin
from pipeline.store.project import Project, restore_backup
from pipeline.store.runs import Run
from pipeline.team import undeleting
from pipeline.texts import counted


def relink(arguments: Namespace) -> int:
    with Project(arguments.project) as project, ConsoleProgress() as progress:
        result = find_missing(project.root, arguments.folder, progress)
        result.store(project)
    print(result)
    return exit_status(result.problems)


def restore(arguments: Namespace) -> None:
    print(restore_backup(arguments.project))


def delete(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        kind, name = Kind(arguments.kind), arguments.name
        if kind is Kind.ATTEMPT:
            if name not in project.attempts.by_id:
                raise SidelineError(f"The project has no attempt with the id {name}")
            project.attempts.apply([Change(project.attempts.by_id[name], None)], "Delete", login_name())
        else:
            finders: dict[Kind, Callable[[str], Recording | Match | Run]] = {
                Kind.RECORDING: project.recordings.named,
                Kind.MATCH: project.matches.named,
                Kind.RUN: project.runs.choose,
            }
            put_in_bin(project, kind, {finders[kind](name).id: name})
    print(f"{name} is in the bin")


def undelete(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        conflicts = undeleting.undelete(project, arguments.ids, login_name())
    print(f"{len(arguments.ids)} restored")
    if conflicts:
        print(f"{counted(conflicts, 'conflict')} between old labels and newer ones; see `list PROJECT conflicts`")


def empty(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        empty_bin(project, login_name())
    print("The bin is empty")
