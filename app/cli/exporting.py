"""These are the commands `sideline export` and `sideline frame`."""

from argparse import Namespace

from app.cli.console import exit_status, run
from app.operations import exports
from app.operations.export_options import TYPED_OPTIONS, ExportOptions
from pipeline.store.project import Project


def frame(arguments: Namespace) -> None:
    from pipeline.media.reader import read_picture  # PyAV would slow the start of every export
    from pipeline.media.writer import write_png

    with Project(arguments.project, writable=False) as project:
        source = project.recordings.source(project.recordings.named(arguments.recording).id)
    write_png(arguments.out, read_picture(source, arguments.index))


def export(arguments: Namespace) -> int:
    given = {option: value for option in TYPED_OPTIONS if (value := getattr(arguments, option)) is not None}
    written = run(exports.export(arguments.project, arguments.what, arguments.out, ExportOptions.named(given)))
    print(f"{written} written to {arguments.out}")
    return exit_status(written.passed_over)
