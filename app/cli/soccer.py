"""These commands import, download and check matches."""

from argparse import Namespace
from functools import partial

from app.cli.console import editing, exit_status, run
from app.operations import matches
from app.operations.editor import Editor
from app.operations.possessions import flip_directions
from pipeline.errors import SidelineError
from pipeline.importing.match_arrival import Arrival, on_copies
from pipeline.importing.open_matches import PAPER_DATA_URL, open_matches
from pipeline.soccer.match import Pitch
from pipeline.soccer.quality import report_lines
from pipeline.soccer.table_units import TIME_UNITS_S, TableUnits
from pipeline.store.project import Project


def _table_units(arguments: Namespace) -> TableUnits:
    return TableUnits(
        pitch=Pitch(*arguments.pitch),
        origin=arguments.origin,
        unit=arguments.unit,
        grid=arguments.grid,
        swap_axes=arguments.swap_axes,
        tick_s=1 / arguments.frame_rate if arguments.frame_rate else TIME_UNITS_S.get(arguments.time_unit),
    )


def import_files(arguments: Namespace) -> None:
    units = _table_units(arguments)
    with editing(arguments.project, create=True) as editor:
        _print_arrival(editor.project, run(matches.import_match(editor, arguments.paths, units)))


def import_several(arguments: Namespace) -> int:
    units = _table_units(arguments)
    with editing(arguments.project, create=True) as editor:
        work = matches.import_matches(editor, arguments.paths, units, partial(_print_arrival, editor.project))
        return exit_status(run(work))


def download(arguments: Namespace) -> None:
    offered = {match.id: match for match in open_matches()}
    if unknown := [id_ for id_ in arguments.ids if id_ not in offered]:
        raise SidelineError(f"There is no open match {unknown[0]}; give no ID to list them")
    if not arguments.ids:
        print(*(f"{m.id:<21}{m.title}. {m.credit}" for m in offered.values()), sep="\n")
        print(f"The soccer paper's own data is at {PAPER_DATA_URL}")
    for id_ in arguments.ids:
        with editing(arguments.project, create=True) as editor:
            _print_arrival(editor.project, run(matches.download_match(editor, offered[id_])))


def _print_arrival(project: Project, arrival: Arrival) -> None:
    print(*report_lines(arrival.match, project.matches.file(arrival.match.id).facts), *arrival.news, sep="\n")


def quality(arguments: Namespace) -> None:
    with Project(arguments.project, writable=bool(arguments.flip)) as project:
        flip_directions(Editor(project), project.matches.named(arguments.match), arguments.flip)
        match = project.matches.named(arguments.match)
        copies = on_copies(project, project.matches.overlaps(match.id))
        print(*report_lines(match, project.matches.file(match.id).facts), *copies, sep="\n")
