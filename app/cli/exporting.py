"""These are the commands `sideline export` and `sideline frame`. Each export imports its own code as it runs."""

from argparse import Namespace

from app.cli.console import ConsoleProgress, exit_status, run_job
from app.cli.dispatch import function_named
from app.cli.export_options import check_options
from app.cli.parser.exports import EXPORTS
from pipeline.catch.attempts import Outcome
from pipeline.exchange import DEFAULT_TEMPLATE
from pipeline.exchange.selection import Selection
from pipeline.exchange.written import Written
from pipeline.progress import Progress
from pipeline.store.project import Project


def frame(arguments: Namespace) -> None:
    from pipeline.media.reader import read_picture
    from pipeline.media.writer import write_png

    with Project(arguments.project, writable=False) as project:
        source = project.recordings.source(project.recordings.named(arguments.recording).id)
    write_png(arguments.out, read_picture(source, arguments.index))


def export(arguments: Namespace) -> int:
    check_options(arguments)
    with Project(arguments.project, writable=False) as project:
        written = function_named(EXPORTS[arguments.what])(project, arguments)
    print(f"{written} written to {arguments.out}")
    return exit_status(written.passed_over if isinstance(written, Written) else [])


def selection_of(arguments: Namespace) -> Selection:
    outcome = Outcome(arguments.outcome) if arguments.outcome else None
    return Selection(athlete=arguments.athlete, session=arguments.session, outcome=outcome)


def labels(project: Project, arguments: Namespace) -> Written:
    from pipeline.exchange.writing import export_labels

    return export_labels(project.root, arguments.out, Progress(), selection_of(arguments))


def sportscode(project: Project, arguments: Namespace) -> Written:
    from pipeline.exchange.writing import export_sportscode

    with ConsoleProgress() as progress:
        return export_sportscode(project.root, arguments.out, progress, selection_of(arguments), arguments.match)


def boris(project: Project, arguments: Namespace) -> Written:
    from pipeline.exchange.writing import export_boris

    with ConsoleProgress() as progress:
        return export_boris(project.root, arguments.out, progress, selection_of(arguments))


def label_studio(project: Project, arguments: Namespace) -> Written:
    from pipeline.exchange.writing import export_label_studio

    with ConsoleProgress() as progress:
        return export_label_studio(project.root, arguments.out, progress, selection_of(arguments))


def paper(project: Project, arguments: Namespace) -> Written:
    from pipeline.exchange.paper_set import export_paper_set

    template = arguments.template or DEFAULT_TEMPLATE
    with ConsoleProgress() as progress:
        return export_paper_set(project.root, template, arguments.out, progress, selection_of(arguments))


def possessions(project: Project, arguments: Namespace) -> Written:
    from pipeline.exchange.writing import export_possessions

    return export_possessions(project.root, arguments.out, Progress(), arguments.match)


def predictions(project: Project, arguments: Namespace) -> Written:
    from pipeline.exchange.writing import export_predictions

    return export_predictions(project.root, arguments.out, Progress(), arguments.run)


def model(project: Project, arguments: Namespace) -> Written:
    from models.prediction import export_model

    run = project.runs.choose(arguments.run)
    export_model(project, run, arguments.out)
    return Written(run.id)


def report(project: Project, arguments: Namespace) -> Written:
    from models.run_page import export_report

    run = project.runs.choose(arguments.run)
    export_report(project, run, arguments.out)
    return Written(f"A report of {run.id}")


def hdf5(project: Project, arguments: Namespace) -> Written:
    return run_job("models.training_set:export_hdf5", project.root, arguments.out)


def tfrecord(project: Project, arguments: Namespace) -> Written:
    return run_job("models.tfrecord_set:export_tfrecord", project.root, arguments.out)
