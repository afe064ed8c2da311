"""These exports write a project's lists of possessions and predictions as tables."""

from pathlib import Path

from pipeline.errors import SidelineError
from pipeline.exchange.written import Written, nothing_readable
from pipeline.progress import Progress
from pipeline.reports import listings
from pipeline.store.project import Project
from pipeline.tables import write_table
from pipeline.texts import counted


def export_possessions(root: Path, out: Path, _: Progress, match_name: str | None = None) -> Written:
    passed_over: list[str] = []
    with Project(root, writable=False) as project:
        among = None if match_name is None else [project.matches.named(match_name)]
        rows = list(listings.possessions(project, passed_over, among))
    return _write_listed(out, rows, "possession", passed_over)


def export_predictions(root: Path, out: Path, _: Progress, run_id: str | None = None) -> Written:
    """Write the named run's predictions or, without a name, those that the lists show."""
    passed_over: list[str] = []
    with Project(root, writable=False) as project:
        run = project.runs.choose(run_id) if run_id else None
        rows = list(listings.predictions(project, passed_over, run))
    return _write_listed(out, rows, "prediction", passed_over)


def _write_listed(out: Path, rows: list[listings.Listed], noun: str, passed_over: list[str]) -> Written:
    """Write rows of `list --json` as a table, with the items of a list joined by `+`."""
    if not rows:
        raise nothing_readable(passed_over) if passed_over else SidelineError(f"The project has no {noun}s yet")
    cells = ([("+".join(value) if isinstance(value, list) else value) for value in row.values()] for row in rows)
    write_table(out, list(rows[0]), cells)
    return Written(counted(len(rows), noun), passed_over)
