"""A project's labels, possessions and predictions in other tools' formats. Each returns what it wrote, in words."""

from pathlib import Path

from pipeline import listings
from pipeline.errors import SidelineError
from pipeline.exchange import boris, label_studio
from pipeline.exchange.marks import marked_by_recording, paths_for
from pipeline.exchange.sportscode import attempt_instance, write_instances
from pipeline.exchange.sportscode_possessions import possession_instances
from pipeline.progress import Progress
from pipeline.store.project import Project
from pipeline.tables import write_table
from pipeline.texts import counted

_NOTHING = "The project has nothing to export in this format yet"


def export_sportscode(root: Path, out: Path, _: Progress) -> str:
    """A file for each recording and each match."""
    with Project(root, writable=False) as project:
        marked = marked_by_recording(project).items()
        files = [
            (Path(recording.name).stem, [attempt_instance(recording, a) for a in some]) for recording, some in marked
        ]
        files += [(match.name, possession_instances(project, match)) for match in project.matches.by_id.values()]
    if not files:
        raise SidelineError(_NOTHING)
    for path, (_name, instances) in zip(paths_for(out, [name for name, _ in files], ".xml"), files, strict=True):
        write_instances(path, instances)
    return counted(sum(len(instances) for _, instances in files), "instance")


def export_boris(root: Path, out: Path, _: Progress) -> str:
    """Each workbook is named for its recording, ending included, since nothing inside it says which."""
    with Project(root, writable=False) as project:
        if not (marked := marked_by_recording(project)):
            raise SidelineError(_NOTHING)
    for path, attempts in zip(
        paths_for(out, [recording.name for recording in marked], ".xlsx"), marked.values(), strict=True
    ):
        boris.write_events(path, attempts)
    return counted(sum(map(len, marked.values())), "attempt")


def export_label_studio(root: Path, out: Path, _: Progress) -> str:
    with Project(root, writable=False) as project:
        return (
            f"{counted(label_studio.write_tasks(project, out), 'attempt')}, and {label_studio.config_path(out).name},"
        )


def export_possessions(root: Path, out: Path, _: Progress) -> str:
    with Project(root, writable=False) as project:
        return _write(out, list(listings.possessions(project)), "possessions")


def export_predictions(root: Path, out: Path, _: Progress) -> str:
    with Project(root, writable=False) as project:
        return _write(out, list(listings.predictions(project)), "predictions")


def _write(out: Path, rows: list[listings.Listed], what: str) -> str:
    if not rows:
        raise SidelineError(f"The project has no {what} yet")
    cells = ([("+".join(value) if isinstance(value, list) else value) for value in row.values()] for row in rows)
    write_table(out, list(rows[0]), cells)
    return f"{len(rows):,} {what}"
