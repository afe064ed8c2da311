"""The commands on matches: importing, downloading, checking and exporting them."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

from app.author import login_name
from app.cli.console import ConsoleProgress, exit_status, run_job
from pipeline.errors import SidelineError
from pipeline.exchange.written import Written
from pipeline.soccer.arrival import on_copies
from pipeline.soccer.importing import ImportedMatch, import_match, import_matches
from pipeline.soccer.match import Pitch
from pipeline.soccer.open_matches import PAPER_DATA_URL, get_open_match, open_matches
from pipeline.soccer.quality import report_lines
from pipeline.soccer.table_units import TIME_UNITS_S, TableUnits
from pipeline.store.project import Project
from pipeline.texts import counted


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
    with Project(arguments.project, create=True) as project:
        with ConsoleProgress() as progress:
            imported = import_match(project.root, arguments.paths, units, "", progress)
        _store(project, imported)


def import_several(arguments: Namespace) -> int:
    units = _table_units(arguments)
    with Project(arguments.project, create=True) as project, ConsoleProgress(partial(_store, project)) as progress:
        return exit_status(import_matches(project.root, arguments.paths, units, progress))


def download(arguments: Namespace) -> None:
    offered = {match.id: match for match in open_matches()}
    if unknown := [id_ for id_ in arguments.ids if id_ not in offered]:
        raise SidelineError(f"There is no open match {unknown[0]}; give no ID to list them")
    if not arguments.ids:
        print(*(f"{m.id:<21}{m.title}. {m.credit}" for m in offered.values()), sep="\n")
        print(f"The soccer paper's own data is at {PAPER_DATA_URL}")
    for id_ in arguments.ids:
        with Project(arguments.project, create=True) as project:
            with ConsoleProgress() as progress:
                imported = get_open_match(project.root, offered[id_], progress)
            _store(project, imported)


def _store(project: Project, imported: ImportedMatch) -> None:
    arrival = imported.add_to(project, login_name())
    print(*report_lines(arrival.match, imported.facts), *arrival.news, sep="\n")


def quality(arguments: Namespace) -> None:
    with Project(arguments.project, writable=bool(arguments.flip)) as project:
        match = project.matches.named(arguments.match)
        if unknown := set(arguments.flip) - set(match.directions):
            raise SidelineError(f"{match.name} has no period {min(unknown)}")
        if arguments.flip:
            directions = {n: -way if n in arguments.flip else way for n, way in match.directions.items()}
            project.matches.put(match := replace(match, directions=directions))
        print(*report_lines(match, project.matches.file(match.id).facts), sep="\n")
        for line in on_copies(project, project.matches.overlaps(match.id)):
            print(line)


def _match_ids(project: Project, arguments: Namespace) -> list[str]:
    return [project.matches.named(arguments.match).id] if arguments.match else list(project.matches.by_id)


def export_metrics(project: Project, arguments: Namespace) -> Written:
    from pipeline.soccer.exporting import export_metrics

    with ConsoleProgress() as progress:
        return export_metrics(project.root, _match_ids(project, arguments), arguments.out, progress)


def export_rhythms(project: Project, arguments: Namespace) -> Written:
    from pipeline.soccer.exporting import export_rhythms

    with ConsoleProgress() as progress:
        return export_rhythms(project.root, _match_ids(project, arguments), arguments.out, progress)


def export_replay(project: Project, arguments: Namespace) -> Written:
    if not arguments.possession:
        raise SidelineError("Choose a possession with --possession; `list PROJECT possessions` shows their ids")
    return run_job("app.replay.rendering:export_replay", project.root, arguments.possession, None, arguments.out)


def export_passes(project: Project, arguments: Namespace) -> Written:
    from pipeline.soccer.networks import pass_network, write_graphml

    if arguments.possession and arguments.match:
        raise SidelineError("Give either --match or --possession, not both")
    if arguments.possession:
        if not (possession := project.matches.possession(arguments.possession)):
            raise SidelineError(f"The project has no possession with the id {arguments.possession}")
        match_id, possessions = possession.span.match, [possession]
    elif len(ids := _match_ids(project, arguments)) == 1:
        match_id, possessions = ids[0], list(project.matches.possessions(ids[0]).values())
    else:
        raise SidelineError("Choose one match with --match, or one possession with --possession")
    write_graphml(arguments.out, network := pass_network(project.matches.file(match_id), possessions))
    return Written(counted(round(network.size("passes")), "pass"))
