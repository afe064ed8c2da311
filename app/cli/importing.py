"""`sideline import clips`, `import labels` and `demo`."""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from app.author import login_name
from app.cli.console import ConsoleProgress, exit_status
from pipeline.catch.clips import import_clips
from pipeline.catch.label_import import plan_import
from pipeline.catch.label_sheet import Sheet, read_sheet
from pipeline.store.project import Project


def clips(arguments: Namespace) -> int:
    # Read first, so that a wrong sheet is refused before a long copy.
    sheet = read_sheet(arguments.labels, dict(arguments.map)) if arguments.labels else None
    with Project(arguments.project, create=True) as project:
        with ConsoleProgress(lambda clip: clip.store(project)) as progress:
            report = import_clips(project.root, arguments.paths, arguments.link, progress)
        print(report)
        return exit_status(report.problems + (_apply(project, sheet, report.recordings) if sheet else []))


def labels(arguments: Namespace) -> int:
    sheet = read_sheet(arguments.labels, dict(arguments.map))
    with Project(arguments.project, create=True) as project:
        return exit_status(_apply(project, sheet, {}))


def demo(arguments: Namespace) -> None:
    from pipeline.demo import make_demo

    with Project(arguments.project, create=True) as project:
        with ConsoleProgress(lambda part: part.store(project)) as progress:
            make_demo(project.root, progress)
        print(f"The demo is ready. Open it with: sideline {arguments.project}")


def _apply(project: Project, sheet: Sheet, imported: Mapping[Path, str]) -> list[str]:
    plan = plan_import(project, sheet, imported)
    project.attempts.apply(plan.changes, f"Import {sheet.path.name}", login_name())
    print(plan)
    return plan.problems
