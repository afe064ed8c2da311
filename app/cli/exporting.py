"""`sideline export` and `sideline frame`."""

from argparse import Namespace
from collections.abc import Callable
from pkgutil import resolve_name

from app.cli.console import ConsoleProgress, run_job
from app.cli.dispatch import function_named
from app.cli.parser.exports import EXPORTS
from pipeline.store.project import Project
from pipeline.texts import counted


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

    return counted(write_sheet(project, arguments.out), "attempt")


def model(project: Project, arguments: Namespace) -> str:
    from models.prediction import export_model

    run = project.runs.choose(arguments.run)
    export_model(project, run, arguments.out)
    return run.id


def report(project: Project, arguments: Namespace) -> str:
    from models.run_page import export_report

    export_report(project, run := project.runs.choose(arguments.run), arguments.out)
    return f"A report of {run.id}"


def _in_process(task: str) -> Callable[[Project, Namespace], str]:
    """For a `module:function` that takes the project's folder, OUT and a progress."""

    def export(project: Project, arguments: Namespace) -> str:
        with ConsoleProgress() as progress:
            return resolve_name(task)(project.root, arguments.out, progress)

    return export


sportscode, boris, label_studio, possessions, predictions = (
    _in_process(f"pipeline.exchange.writing:export_{name}")
    for name in ("sportscode", "boris", "label_studio", "possessions", "predictions")
)
hdf5 = _in_process("models.training_set:export_hdf5")


def tfrecord(project: Project, arguments: Namespace) -> str:
    return run_job("models.training_set:export_tfrecord", project.root, arguments.out)


def paper(project: Project, arguments: Namespace) -> str:
    from pipeline.exchange.paper_set import export_paper_set

    with ConsoleProgress() as progress:
        return export_paper_set(project.root, arguments.template, arguments.out, progress)
