"""These exports write a project's lists of possessions and predictions as tables."""

from dataclasses import replace
from pathlib import Path

from pipeline.errors import SidelineError
from pipeline.exchange.written import Written, nothing_readable
from pipeline.progress import Progress
from pipeline.reports import listings
from pipeline.store.project import Project
from pipeline.tables import write_table
from pipeline.texts import counted


def export_possessions(root: Path, out: Path, _: Progress, match_name: str | None = None) -> Written:
    with Project(root, writable=False) as project:
        wanted = None if match_name is None else project.matches.named(match_name).name
        rows = [row for row in listings.possessions(project) if wanted in (None, row["match"])]
    return write_listed(out, rows, "possession")


def export_predictions(root: Path, out: Path, _: Progress, run_id: str | None = None) -> Written:
    """Write the named run's predictions or, without a name, those that the lists show."""
    passed_over: list[str] = []
    with Project(root, writable=False) as project:
        run = project.runs.choose(run_id) if run_id else None
        rows = list(listings.predictions(project, run, passed_over))
    if passed_over and not rows:
        raise nothing_readable(passed_over)
    return replace(write_listed(out, rows, "prediction"), passed_over=passed_over)


def write_listed(out: Path, rows: list[listings.Listed], noun: str) -> Written:
    """Write rows of `list --json` as a table, with the items of a list joined by `+`."""
    if not rows:
        raise SidelineError(f"The project has no {noun}s yet")
    cells = ([("+".join(value) if isinstance(value, list) else value) for value in row.values()] for row in rows)
    write_table(out, list(rows[0]), cells)
    return Written(counted(len(rows), noun))
