"""These exports write a project's labels in other tools' formats."""

from pathlib import Path

from pipeline.errors import FileError, SidelineError
from pipeline.exchange import boris, boris_project
from pipeline.exchange.label_studio import config_path
from pipeline.exchange.label_studio_tasks import write_tasks
from pipeline.exchange.marks import check_no_leftovers, marked_by_recording, paths_for, recordings_to_label
from pipeline.exchange.selection import EVERYTHING, Selection
from pipeline.exchange.sportscode import Instance, attempt_instance, write_instances
from pipeline.exchange.sportscode_possessions import possession_instances
from pipeline.exchange.written import Written, nothing_readable
from pipeline.progress import Progress
from pipeline.sheets.label_sheet import write_sheet
from pipeline.store.project import Project
from pipeline.texts import counted

_NOTHING = "There is nothing to export in this format yet: it holds only attempts that have a key frame"


def export_labels(root: Path, out: Path, _: Progress, selection: Selection = EVERYTHING) -> Written:
    with Project(root, writable=False) as project:
        attempts = selection.attempts(project)
        write_sheet(project, attempts, out)
    return Written(counted(len(attempts), "attempt"))


def export_sportscode(
    root: Path, out: Path, _: Progress, selection: Selection = EVERYTHING, match_name: str | None = None
) -> Written:
    """Write a file for each recording and each match. Once attempts or a match are chosen, only those are written."""
    files: list[tuple[str, list[Instance]]] = []
    passed_over: list[str] = []
    with Project(root, writable=False) as project:
        if match_name is None or not selection.is_everything:
            for recording, attempts in marked_by_recording(project, selection).items():
                instances = [attempt_instance(recording, attempt) for attempt in attempts]
                files.append((Path(recording.name).stem, instances))
        if match_name is not None:
            matches = [project.matches.named(match_name)]
        else:
            matches = list(project.matches.by_id.values()) if selection.is_everything else []
        for match, _possessions in project.matches.readable(passed_over, among=matches):
            files.append((match.name, possession_instances(project, match)))
    if not files:
        raise nothing_readable(passed_over) if passed_over else SidelineError(_NOTHING)
    paths = paths_for(out, [name for name, _ in files], ".xml")
    if not selection.is_everything:
        check_no_leftovers(out, paths, [".xml"])
    for path, (_name, instances) in zip(paths, files, strict=True):
        write_instances(path, instances)
    return Written(counted(sum(len(instances) for _, instances in files), "instance"), passed_over)


def export_boris(root: Path, out: Path, _: Progress, selection: Selection = EVERYTHING) -> Written:
    """Write a BORIS project, as `out` or in that folder. An `out` that ends in .xlsx takes one recording's events."""
    is_workbook = out.suffix.lower() == ".xlsx"
    with Project(root, writable=False) as project:
        attempts_of = (
            marked_by_recording(project, selection) if is_workbook else recordings_to_label(project, selection)
        )
        if not attempts_of:
            raise SidelineError(_NOTHING)
        if is_workbook and len(attempts_of) > 1:
            raise FileError(out, f"can hold one recording, and there are {len(attempts_of)}; export a .boris file")
        observations, passed_over = boris_project.observations_of(project, attempts_of)
        name, subclasses = project.root.absolute().name, project.attempts.subclasses
    if not observations:
        raise nothing_readable(passed_over)
    if is_workbook:
        [only] = observations
        boris.write_workbook(out, only.recording, only.attempts, only.times_s)
    else:
        [path] = paths_for(out, [name], boris_project.SUFFIX)
        if not selection.is_everything:
            check_no_leftovers(out, [path], [boris_project.SUFFIX, ".xlsx"])
        boris_project.write_project(path, name, observations, subclasses)
    return Written(counted(sum(len(each.attempts) for each in observations), "attempt"), passed_over)


def export_label_studio(root: Path, out: Path, _: Progress, selection: Selection = EVERYTHING) -> Written:
    with Project(root, writable=False) as project:
        if not (attempts_of := recordings_to_label(project, selection)):
            raise SidelineError(_NOTHING)
        write_tasks(project, out, attempts_of)
    return Written(f"{counted(sum(map(len, attempts_of.values())), 'attempt')}, and {config_path(out).name},")
