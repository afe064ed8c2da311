"""`sideline import clips`, `import labels` and `demo`."""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from app.author import login_name
from app.cli.console import ConsoleProgress, aligned, exit_status
from pipeline.catch.clips import import_clips
from pipeline.errors import FileError
from pipeline.exchange.reading import LABEL_SUFFIXES, MAPPABLE, Translation, preview, read_rows
from pipeline.exchange.sportscode_possessions import match_of, plan_possessions
from pipeline.store.project import Project, is_project


def _translation(arguments: Namespace) -> Translation:
    given = {name: value for name in ("recording", "rate", "template") if (value := getattr(arguments, name, None))}
    return Translation(dict(arguments.map), dict(arguments.column), **given)


def clips(arguments: Namespace) -> int:
    how = _translation(arguments)
    if arguments.labels:
        read_rows(arguments.labels, how, [])  # first, so that a wrong sheet is refused before a long copy
    with Project(arguments.project, create=True) as project:
        with ConsoleProgress(lambda clip: clip.store(project)) as progress:
            report = import_clips(project.root, arguments.paths, arguments.link, progress)
        print(report)
        source = arguments.labels or (how.template and arguments.paths[0])
        return exit_status(report.problems + (_apply(project, source, how, report.recordings) if source else []))


def labels(arguments: Namespace) -> int:
    how, path = _translation(arguments), arguments.labels
    files = sorted(f for f in path.iterdir() if f.suffix.lower() in LABEL_SUFFIXES) if path.is_dir() else [path]
    if not files:
        raise FileError(path, "has no label files in it")
    if not is_project(arguments.project):
        read_rows(files[0], how, [])  # a wrong file creates no project
    problems = []
    with Project(arguments.project, create=True) as project:
        for file in files:
            if match := match_of(project, file, arguments.match):
                plan = plan_possessions(project, file, match)
                for _, span in () if arguments.preview else plan.corrections:
                    project.matches.correct(span, login_name())
                print(plan)
                problems += plan.problems
            else:
                problems += _apply(project, file, how, {}, arguments.preview)
    return exit_status(problems)


def demo(arguments: Namespace) -> None:
    from pipeline.demo import make_demo

    with Project(arguments.project, create=True) as project:
        with ConsoleProgress(lambda part: part.store(project)) as progress:
            make_demo(project.root, progress)
        print(f"The demo is ready. Open it with: sideline {arguments.project}")


def _apply(
    project: Project, path: Path, how: Translation, imported: Mapping[Path, str], only_show: bool = False
) -> list[str]:
    shown = preview(project, path, how, imported)
    if only_show:
        print(
            f"{shown.format}; nothing is changed yet",
            aligned([MAPPABLE, *([r[n] for n in MAPPABLE] for r in shown.sample)]),
            sep="\n",
        )
    else:
        project.attempts.apply(shown.plan.changes, f"Import {path.name}", login_name())
    print(shown.plan)
    return shown.plan.problems
