"""`sideline export` and `sideline frame`."""

from argparse import Namespace

from app.cli.dispatch import function_named
from app.cli.parser import EXPORTS
from pipeline.store.project import Project


def frame(arguments: Namespace) -> None:
    from pipeline.media.reader import read_picture
    from pipeline.media.writer import write_png

    with Project(arguments.project, writable=False) as project:
        source = project.recordings.source(project.recordings.named(arguments.recording).id)
    write_png(arguments.out, read_picture(source, arguments.index))


def export(arguments: Namespace) -> None:
    with Project(arguments.project, writable=False) as project:
        written = function_named(EXPORTS[arguments.what])(project, arguments)
    print(f"{written} written to {arguments.out}")


def labels(project: Project, arguments: Namespace) -> str:
    from pipeline.catch.label_sheet import write_sheet

    return f"{write_sheet(project, arguments.out)} attempts"


def model(project: Project, arguments: Namespace) -> str:
    from models.prediction import export_model

    run = project.runs.choose(arguments.run)
    export_model(project, run, arguments.out)
    return run.id


def report(project: Project, arguments: Namespace) -> str:
    from models.run_page import export_report

    export_report(project, run := project.runs.choose(arguments.run), arguments.out)
    return f"The report of {run.id}"
