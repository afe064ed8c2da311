"""`sideline import clips`, `import labels` and `demo`."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path

from app.author import login_name
from app.cli.console import ConsoleProgress, aligned, exit_status
from pipeline.catch.clip_import import import_clips
from pipeline.exchange.paper_names import check_template
from pipeline.exchange.reading import MAPPABLE, Translation, label_files, preview, read_rows, title_of
from pipeline.exchange.sportscode_possessions import matches_of, plan_possessions
from pipeline.footage.copies import repeated_footage
from pipeline.store.project import Project, is_project


def _translation(arguments: Namespace) -> Translation:
    given = {name: value for name in ("recording", "rate", "template") if (value := getattr(arguments, name, None))}
    return Translation(dict(arguments.map), dict(arguments.column), **given)


def clips(arguments: Namespace) -> int:
    how = _translation(arguments)
    if how.template:
        check_template(how.template)
    elif arguments.labels:
        read_rows(arguments.labels, how, [])  # first, so that a wrong sheet is refused before a long copy
    with Project(arguments.project, create=True) as project:
        with ConsoleProgress(lambda clip: clip.store(project)) as progress:
            report = import_clips(project.root, arguments.paths, arguments.link, arguments.picture_rate, progress)
        print(report, *report.notes, sep="\n")
        source = arguments.labels or (how.template and arguments.paths[0])
        problems = report.problems + (_apply(project, [source], how, report.recordings) if source else [])
    if report.added:
        with ConsoleProgress() as progress:
            repeats = repeated_footage(project.root, set(report.added), progress)
        for line in repeats:
            print(line)
    return exit_status(problems)


def labels(arguments: Namespace) -> int:
    how, files = _translation(arguments), label_files(arguments.labels)
    if not is_project(arguments.project):
        read_rows(files[0], how, [])  # a wrong file creates no project
    problems = []
    with Project(arguments.project, create=True) as project:
        matches = matches_of(project, files, arguments.match)
        for file, match in matches.items():
            plan = plan_possessions(project, file, match)
            with project.database.transaction():
                for _, span in () if arguments.preview else plan.corrections:
                    project.matches.correct(span, login_name())
            print(f"{match.name}: {plan}")
            problems += plan.problems
        if rest := [file for file in files if file not in matches]:
            problems += _apply(project, rest, how, {}, arguments.preview)
    return exit_status(problems)


def demo(arguments: Namespace) -> None:
    from pipeline.demo import make_demo

    with Project(arguments.project, create=True) as project:
        with ConsoleProgress(lambda part: part.store(project)) as progress:
            make_demo(project.root, progress)
        print(f"The demo is ready. Open it with: sideline {arguments.project}")


def _apply(
    project: Project, paths: Sequence[Path], how: Translation, imported: Mapping[Path, str], only_show: bool = False
) -> list[str]:
    shown = preview(project, paths, how, imported)
    if only_show:
        print(f"{shown.format}; nothing is changed yet")
        print(aligned([MAPPABLE, *([row[name] for name in MAPPABLE] for row in shown.sample)]))
    else:
        project.attempts.apply(shown.plan.changes, f"Import {title_of(paths)}", login_name())
    print(shown.plan)
    return shown.plan.problems
