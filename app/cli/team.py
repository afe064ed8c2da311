"""The commands for working with other people."""

from argparse import Namespace

from app.author import login_name
from app.cli.console import ConsoleProgress, aligned, exit_status, run_job
from app.cli.exporting import selection_of
from app.logs import empty_log
from pipeline.errors import SidelineError
from pipeline.exchange.written import Written
from pipeline.footage.copies import same_footage
from pipeline.store.project import Project
from pipeline.team import bundles, removal
from pipeline.team.agreement import HEADER, agreement_rows
from pipeline.team.conflicts import Settlement, conflicts
from pipeline.team.performance import reportable, write_rates
from pipeline.team.receiving import receive
from pipeline.team.removal_plan import plan_removal


def _chosen(project: Project, arguments: Namespace) -> list[str]:
    return [attempt.id for attempt in selection_of(arguments).attempts(project)]


def export_athletes(project: Project, arguments: Namespace) -> str:
    if arguments.out.suffix.lower() == ".pdf":
        task = "app.review.athlete_pdf:export_pdf"
        return run_job(task, project.root, arguments.athlete or "", arguments.simulated, arguments.out)
    return (
        f"{write_rates(arguments.out, reportable(project, arguments.athlete or '', arguments.simulated))} catch rates"
    )


def export_reel(project: Project, arguments: Namespace) -> Written:
    from pipeline.exchange.reel import export_reel

    with ConsoleProgress() as progress:
        return export_reel(project.root, _chosen(project, arguments), arguments.out, progress)


def export_bundle(project: Project, arguments: Namespace) -> Written:
    keys = None if selection_of(arguments).is_everything else _chosen(project, arguments)
    with ConsoleProgress() as progress:
        labels, media = not arguments.no_labels, not arguments.no_media
        return bundles.export_bundle(project.root, keys, labels, media, arguments.out, progress)


def merge(arguments: Namespace) -> int:
    arguments.source.stat()  # a wrong path creates no project
    with Project(arguments.project, create=True) as project:
        with ConsoleProgress() as progress:
            plan = receive(project.root, arguments.source, progress)
        plan.store(project, login_name())
    print(plan)
    return exit_status(plan.problems)


def agreement(arguments: Namespace) -> None:
    with Project(arguments.project, writable=False) as project:
        rows = agreement_rows(project)
    print(aligned([HEADER, *rows]) if rows else "No attempt has been labelled by two people yet.")


def settle(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        found = [each for each in conflicts(project) if each.id == arguments.id]
        if not found:
            raise SidelineError(f"There is no open conflict with the id {arguments.id}")
        Settlement.of(project, found[0], arguments.side == "theirs").store(project, login_name())
    print("Settled")


def remove_athlete(arguments: Namespace) -> None:
    with Project(arguments.project) as project:
        with ConsoleProgress() as progress:
            same_footage(project, progress)
        plan = plan_removal(project, arguments.athlete)
        if arguments.yes:
            empty_log()
            removal.remove_athlete(project, plan)
    print(f"Removed: {plan}" if arguments.yes else f"With --yes, these go for good: {plan}")
