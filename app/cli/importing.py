"""These are the commands `sideline import clips`, `import labels` and `demo`."""

from argparse import Namespace

from app.cli.console import aligned, editing, exit_status, print_summary, run
from app.operations import label_files
from pipeline.exchange import reading
from pipeline.exchange.reading import MAPPABLE, Translation
from pipeline.exchange.sportscode_possessions import matches_of, plan_possessions
from pipeline.store.project import Project, is_project


def clips(arguments: Namespace) -> int:
    how = Translation(dict(arguments.map), dict(arguments.column), template=arguments.template or "")
    label_files.check_labels(arguments.labels, how)
    with editing(arguments.project, create=True) as editor:
        summary = label_files.import_labelled_videos(
            editor, run, arguments.paths, arguments.labels, how, arguments.link, arguments.picture_rate
        )
    return print_summary(summary)


def labels(arguments: Namespace) -> int:
    how = Translation(dict(arguments.map), dict(arguments.column), arguments.recording or "", arguments.rate or None)
    if not is_project(arguments.project):
        label_files.check_labels(arguments.labels, how)
    with editing(arguments.project, create=True) as editor:
        if arguments.preview:
            return _preview(editor.project, arguments, how)
        return print_summary(label_files.import_labels(editor, arguments.labels, how, arguments.match))


def _preview(project: Project, arguments: Namespace, how: Translation) -> int:
    files, problems = reading.label_files(arguments.labels), []
    matches = matches_of(project, files, arguments.match)
    for file, match in matches.items():
        plan = plan_possessions(project, file, match)
        print(f"{match.name}: {plan}")
        problems += plan.problems
    if others := [file for file in files if file not in matches]:
        preview = reading.preview(project, others, how, {})
        print(f"{preview.format}; nothing is changed yet")
        print(aligned([MAPPABLE, *([row[name] for name in MAPPABLE] for row in preview.sample)]))
        print(preview.plan)
        problems += preview.plan.problems
    return exit_status(problems)


def demo(arguments: Namespace) -> None:
    from app.operations.demo import make_demo  # the rig's code would slow every import

    with editing(arguments.project, create=True) as editor:
        run(make_demo(editor))
    print(f"The demo is ready. Open it with: sideline {arguments.project}")
